//! Hands the rows of an image of any layout to an encoder.

use super::pixels::{Order, image_shape};
use crate::memory::View;
use crate::types::Result;

/// A checked image.
pub struct ImageRows<'a> {
    image: View<'a>,
    shape: [usize; 3],
}

impl<'a> ImageRows<'a> {
    /// Refuses what is no image.
    pub fn of(image: View<'a>) -> Result<Self> {
        Ok(Self { shape: image_shape(&image)?, image })
    }

    /// The height, the width and the channels.
    pub fn shape(&self) -> [usize; 3] {
        self.shape
    }

    /// Copies a row, pixel after pixel.
    pub fn read(&self, row: usize, own: &mut [u8]) {
        Order::Interleaved.read(&self.image, row, 0..self.shape[1], own).expect("an image holds bytes");
    }
}
