//! The one shape that every format's decoder is given.

use super::samples::Samples;
use crate::Result;

/// Fills a buffer with the next rows. Each starts on a byte, and none is padded beyond that.
pub type ReadRows<'a> = dyn FnMut(&mut [u8]) -> Result<()> + 'a;

/// Whether the JPEG decoder may use AVX2 or NEON. Its pixels are the same without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Simd {
    /// Where the CPU has it.
    Allowed,
    /// As on a CPU that has neither.
    Forbidden,
}

/// Gives an image's samples as they are stored, from the top row down.
pub struct Decoder<'a> {
    pub samples: Samples,
    /// Each read but the last must be of a multiple of so many rows. It is the height where rows cannot be streamed.
    pub band_rows: usize,
    pub read: Box<ReadRows<'a>>,
}
