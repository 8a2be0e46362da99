//! What an image is, and how the rows that we hold of one lie.

use crate::engine::{Matrix, MatrixMut};
use crate::memory::{Item, View, ViewMut};
use crate::types::{DType, MAX_SIDE, Result, argument};
use std::ops::Range;

/// The height, width and channels of an image.
pub fn image_shape(image: &View) -> Result<[usize; 3]> {
    match (image.item(), image.dims()) {
        (Item::Number(DType::U8), &[height @ 1..=MAX_SIDE, width @ 1..=MAX_SIDE, channels @ 1..=4]) => {
            Ok([height, width, channels])
        }
        (item, dims) => Err(argument(format!(
            "an image is u8 [height, width, 1 to 4 channels] with sides from 1 to {MAX_SIDE}, not {item} {dims:?}"
        ))),
    }
}

/// How the channels of a row lie in memory of our own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Pixel after pixel.
    Interleaved,
    /// Channel after channel.
    Planar,
}

impl Order {
    /// The one that is cheapest to copy to or from an image. Planes also suit BGR, and RGB that leaves alpha out.
    pub fn of(image: &View) -> Self {
        let channels = image.dims()[2] as isize;
        if (image.stride(1), image.stride(2)) == (channels, 1) { Self::Interleaved } else { Self::Planar }
    }

    /// The values from one pixel to the next, and from one channel to the next.
    #[inline(always)]
    pub fn steps(self, pixels: usize, channels: usize) -> (usize, usize) {
        match self {
            Self::Interleaved => (channels, 1),
            Self::Planar => (1, pixels),
        }
    }

    pub fn read(self, image: &View, row: usize, columns: Range<usize>, own: &mut [u8]) -> Result<()> {
        let (pixels, channels) = (columns.len(), image.dims()[2]);
        let part = Matrix::of(image, Some(1), Some(2), row)?.part(columns, 0..channels);
        match self {
            Self::Interleaved => part.read(own, channels),
            Self::Planar => part.transposed().read(own, pixels),
        }
        Ok(())
    }

    pub fn write(self, image: &ViewMut, row: usize, columns: Range<usize>, own: &[u8]) -> Result<()> {
        let (pixels, channels) = (columns.len(), image.dims()[2]);
        let part = MatrixMut::of(image, Some(1), Some(2), row)?.part(columns, 0..channels);
        match self {
            Self::Interleaved => part.write(own, channels),
            Self::Planar => part.transposed().write(own, pixels),
        }
        Ok(())
    }
}
