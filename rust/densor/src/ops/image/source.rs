//! Reads the rows of an image into memory of our own, whichever way up it lies.

use super::alpha::Alpha;
use super::pixels::Order;
use crate::cpu::vectorised_once;
use crate::cpu::words::LINE;
use crate::engine::{Lookahead, Matrix};
use crate::memory::{View, zeroed};
use crate::types::Result;
use std::ops::Range;

/// An image, and the form that its rows are wanted in.
pub struct Source<'a> {
    image: View<'a>,
    alpha: Alpha,
    order: Order,
    /// For an image that is turned by a quarter: a row for each of its columns, with their bytes as they lie.
    turned: Option<Matrix<'a>>,
}

impl<'a> Source<'a> {
    /// The order is planar, unless alpha is ignored.
    pub fn new(image: View<'a>, alpha: Alpha, order: Order) -> Result<Self> {
        assert!(alpha == Alpha::Ignored || order == Order::Planar);
        let turned = if order == Order::Planar { Matrix::of_runs(&image, 1, 0, 2)? } else { None };
        Ok(Self { image, alpha, order, turned })
    }

    /// The channels of a row that has been read.
    pub fn channels(&self) -> usize {
        self.alpha.channels(&self.image)
    }

    /// The room that so many pixels need while they are read.
    pub fn bytes_for(&self, pixels: usize) -> usize {
        pixels * self.image.dims()[2]
    }

    /// What [`Source::read`] needs for rows of so many pixels.
    pub fn scratch(&self, pixels: usize) -> Result<Vec<u8>> {
        zeroed(if self.turned.is_some() { LINE.min(self.image.dims()[0]) * self.bytes_for(pixels) } else { 0 })
    }

    /// What asks early for some columns of these rising rows, if none between them is skipped.
    pub fn lookahead(&self, rows: &[usize], columns: &Range<usize>) -> Result<Lookahead> {
        match *rows {
            [first, .., last] if last - first + 1 == rows.len() => {
                Ok(Lookahead::of(Matrix::of(&self.image, Some(0), Some(1), 0)?.part(first..last + 1, columns.clone())))
            }
            _ => Ok(Lookahead::NONE),
        }
    }

    /// Stores some columns of these rising rows, `pitch` apart.
    pub fn read(
        &self,
        rows: &[usize],
        columns: &Range<usize>,
        to: &mut [u8],
        pitch: usize,
        scratch: &mut [u8],
    ) -> Result<()> {
        let bytes = self.bytes_for(columns.len());
        let mut held = 0..0;
        for (&row, to) in rows.iter().zip(to.chunks_mut(pitch)) {
            let to = &mut to[..bytes];
            if let Some(turned) = self.turned {
                if !held.contains(&row) {
                    held = row..(row + LINE).min(rows[rows.len() - 1] + 1);
                    self.read_turned(turned, &held, columns, scratch);
                }
                let place = if self.image.stride(0) < 0 { held.end - 1 - row } else { row - held.start };
                to.copy_from_slice(&scratch[place * bytes..][..bytes]);
            } else if self.order == Order::Planar && self.image.stride(1) < 0 {
                self.read_mirrored(row, columns, to)?;
            } else {
                self.order.read(&self.image, row, columns.clone(), to)?;
            }
            self.alpha.apply(to, columns.len());
        }
        Ok(())
    }

    /// One transpose gives the planes of several rows, in the order of memory. A row alone would take a cache line for each pixel.
    fn read_turned(&self, turned: Matrix, rows: &Range<usize>, columns: &Range<usize>, planes: &mut [u8]) {
        let (height, channels) = (self.image.dims()[0], self.image.dims()[2]);
        let first = if self.image.stride(0) < 0 { height - rows.end } else { rows.start };
        let bytes = first * channels..(first + rows.len()) * channels;
        turned.part(columns.clone(), bytes).transposed().read(planes, columns.len());
    }

    /// Channels come apart in registers only when their pixels are read forwards.
    fn read_mirrored(&self, row: usize, columns: &Range<usize>, planes: &mut [u8]) -> Result<()> {
        let pixels = Matrix::of(&self.image, Some(1), Some(2), row)?.part(columns.clone(), 0..self.image.dims()[2]);
        pixels.upside_down().transposed().read(planes, columns.len());
        let width = columns.len();
        vectorised_once(
            #[inline(always)]
            move || {
                for plane in planes.chunks_exact_mut(width) {
                    plane.reverse();
                }
            },
        );
        Ok(())
    }
}
