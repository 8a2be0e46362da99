//! An image that is painted a part of a row at a time.

use crate::cpu::vectorised_once;
use crate::engine::MatrixMut;
use crate::memory::{ViewMut, zeroed};
use crate::ops::colour::luma;
use crate::ops::image::{Order, image_shape};
use crate::types::Result;
use std::ops::Range;

/// Red, green and blue.
pub type Colour = [u8; 3];

/// A value for each of an image's first three channels, and an opacity.
#[derive(Clone, Copy, Default)]
pub struct Ink(u32);

impl Ink {
    pub const CLEAR: Self = Self(0);

    /// The same colour with an opacity from 0 to 1.
    #[inline]
    pub fn with_opacity(self, opacity: f32) -> Self {
        Self(self.0 & 0x00ff_ffff | u32::from((opacity * 255.0 + 0.5) as u8) << 24)
    }

    /// `under` after painting. The fourth channel is alpha, which tends to opaque.
    #[inline(always)]
    fn over(self, under: u8, channel: usize) -> u8 {
        let value = ((self.0 | 0xff00_0000) >> (8 * channel)) as u16 & 0xff;
        let opacity = (self.0 >> 24) as u16;
        ((value * opacity + u16::from(under) * (255 - opacity) + 127) / 255) as u8
    }
}

pub struct Canvas<'a> {
    image: ViewMut<'a>,
    pub height: usize,
    pub width: usize,
    channels: usize,
    /// Room for a row of each.
    planes: Vec<u8>,
    inks: Vec<Ink>,
}

impl<'a> Canvas<'a> {
    pub fn new(image: &ViewMut<'a>) -> Result<Self> {
        let [height, width, channels] = image_shape(image)?;
        Ok(Self { image: *image, height, width, channels, planes: zeroed(width * channels)?, inks: zeroed(width)? })
    }

    /// A size that grows with the image: so many thousandths of its mean side, and at least `least` pixels.
    pub fn scaled(&self, thousandths: usize, least: usize) -> usize {
        (((self.height + self.width) * thousandths + 1000) / 2000).max(least)
    }

    /// The thickness of a line.
    pub fn stroke(&self) -> usize {
        self.scaled(3, 2)
    }

    /// The opaque ink of a colour. An image of one or two channels is grey, without or with alpha.
    pub fn ink(&self, colour: Colour) -> Ink {
        let [first, second, third] = if self.channels < 3 { [luma(colour), 255, 255] } else { colour };
        Ink(u32::from_le_bytes([first, second, third, 255]))
    }

    /// Covers a rectangle within the image, by lines along its longer side.
    pub fn fill(&self, rows: Range<usize>, columns: Range<usize>, colour: Colour) -> Result<()> {
        let (axis, along, lines) = if rows.len() > columns.len() { (0, rows, columns) } else { (1, columns, rows) };
        let pixel = &self.ink(colour).0.to_le_bytes()[..self.channels];
        let mut pixels = zeroed::<u8>(along.len() * self.channels)?;
        pixels.chunks_exact_mut(self.channels).for_each(|it| it.copy_from_slice(pixel));
        for line in lines {
            let whole = MatrixMut::of(&self.image, Some(axis), Some(2), line)?;
            whole.part(along.clone(), 0..self.channels).write(&pixels, self.channels);
        }
        Ok(())
    }

    /// Paints some pixels of a row, each with the ink of its column.
    pub fn paint(&mut self, row: usize, columns: Range<usize>, ink_at: impl Fn(usize) -> Ink) -> Result<()> {
        for (ink, column) in self.inks.iter_mut().zip(columns.clone()) {
            *ink = ink_at(column);
        }
        self.apply_inks(row, columns)
    }

    fn apply_inks(&mut self, row: usize, columns: Range<usize>) -> Result<()> {
        if columns.is_empty() {
            return Ok(());
        }
        let (planes, inks) = (&mut self.planes[..columns.len() * self.channels], &self.inks[..columns.len()]);
        Order::Planar.read(&self.image, row, columns.clone(), planes)?;
        for (channel, plane) in planes.chunks_exact_mut(inks.len()).enumerate() {
            vectorised_once(
                #[inline(always)]
                move || {
                    for (value, ink) in plane.iter_mut().zip(inks) {
                        *value = ink.over(*value, channel);
                    }
                },
            );
        }
        Order::Planar.write(&self.image, row, columns, planes)
    }
}

/// The pixels from `start` to before `end` that an axis of this size has.
pub fn within(start: f64, end: f64, size: usize) -> Range<usize> {
    (start as usize).min(size)..(end as usize).min(size)
}
