//! What the readers of all containers have in common.

use crate::{Error, Result};
use std::fmt::Display;

/// The most channels, as in libsndfile.
pub const MAX_CHANNELS: u64 = 1024;
/// The highest rate in Hz, as for resampling.
pub const MAX_RATE: u64 = 1_000_000;
/// The most chunks, blocks or boxes that are looked through. A file of zeros would have millions.
pub const MOST_HEADERS: usize = 4096;

/// A rate and a number of channels that are within the limits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Spec {
    pub rate: u32,
    pub channels: usize,
}

impl Spec {
    pub fn new(rate: u64, channels: u64) -> Result<Self> {
        if !(1..=MAX_RATE).contains(&rate) {
            return Err(invalid(format!("its rate is {rate} Hz, not from 1 to {MAX_RATE}")));
        }
        if !(1..=MAX_CHANNELS).contains(&channels) {
            return Err(invalid(format!("it has {channels} channels, not from 1 to {MAX_CHANNELS}")));
        }
        Ok(Self { rate: rate as u32, channels: channels as usize })
    }
}

/// A sound that is decoded a block at a time.
pub trait Blocks {
    fn spec(&self) -> Spec;

    /// Replaces each channel's samples with the next ones, of which there may be none. False at the end.
    fn read(&mut self, channels: &mut [Vec<f32>]) -> Result<bool>;
}

/// A sound whose header has been read.
pub type Opened<'a> = Result<Box<dyn Blocks + 'a>>;

pub fn invalid(cause: impl Display) -> Error {
    Error::InvalidData(format!("the file is no usable sound: {cause}"))
}

pub fn cut_short() -> Error {
    invalid("it is cut short")
}

pub fn unsupported(format: &str) -> Error {
    Error::Unsupported(format!("the file holds {format}, which is not supported; convert it to FLAC or WAV first"))
}
