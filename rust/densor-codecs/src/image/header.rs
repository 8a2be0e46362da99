//! What is known of an image before any pixel is read.

use super::format::Format;
use super::orientation::Orientation;
use crate::{Error, File, Result};

/// An image's format, size and orientation.
#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub(super) format: Format,
    /// As stored.
    pub(super) height: usize,
    /// As stored.
    pub(super) width: usize,
    pub(super) orientation: Orientation,
}

impl Header {
    /// Takes EXIF's number for the orientation, if the file has one.
    pub(super) fn new(format: Format, height: u64, width: u64, orientation: Option<u64>) -> Result<Self> {
        let sides = 1..=i32::MAX as u64;
        if !sides.contains(&height) || !sides.contains(&width) {
            return Err(format.damaged(format_args!("it claims {width} x {height} pixels")));
        }
        let orientation = Orientation::from_exif(orientation.unwrap_or(1));
        Ok(Self { format, height: height as usize, width: width as usize, orientation })
    }

    /// The height and width of the upright image.
    pub fn size(&self) -> [usize; 2] {
        self.orientation.turned([self.height, self.width])
    }

    /// The number of pixels.
    pub fn pixels(&self) -> u64 {
        self.height as u64 * self.width as u64
    }

    /// The header that reads the image as it is stored.
    pub fn unturned(self) -> Self {
        Self { orientation: Orientation::default(), ..self }
    }

    /// Where the upright image's first pixel lies in the stored one, and its strides there, all in pixels.
    pub fn upright_view(&self) -> (isize, [isize; 2]) {
        self.orientation.view([self.height, self.width])
    }

    /// Refuses a file that is too short for its pixels, before memory is spent on them.
    pub(super) fn check_length(&self, file: &dyn File, least_bytes: u64) -> Result<()> {
        /// So few cost next to nothing, whatever the file holds.
        const CHEAP_PIXELS: u64 = 1 << 20;
        if self.pixels() <= CHEAP_PIXELS || file.has(least_bytes) { Ok(()) } else { Err(self.too_short()) }
    }

    pub(super) fn too_short(&self) -> Error {
        self.format.damaged(format_args!("it is too short for the {} pixels that it claims", self.sides()))
    }

    /// Refuses an image of more pixels.
    pub fn within(self, max_pixels: u64) -> Result<Self> {
        if self.pixels() <= max_pixels {
            return Ok(self);
        }
        let (sides, pixels) = (self.sides(), self.pixels());
        Err(Error::InvalidData(format!("the image has {sides} = {pixels} pixels, and maxPixels is {max_pixels}")))
    }

    /// Holds a decoder's own reading of the size to this one, by which the buffers are made.
    pub(super) fn check_size(&self, (width, height): (u32, u32)) -> Result<()> {
        if (width as usize, height as usize) == (self.width, self.height) {
            return Ok(());
        }
        Err(self.format.damaged(format_args!("it claims both {} and {width} x {height} pixels", self.sides())))
    }

    fn sides(&self) -> String {
        format!("{} x {}", self.width, self.height)
    }
}
