//! Resizes, crops or pads, normalises and lays out an image, a row at a time.

use super::pixels::{Order, image_shape};
use super::resizer::{Resizer, Tile};
use super::taps::{Axis, Resampling};
use crate::cpu::vectorised_once;
use crate::engine::{MatrixMut, Temporary};
use crate::memory::{View, ViewMut, zeroed};
use crate::types::{MAX_SIDE, Result, argument, shape};
use std::ops::Range;

const COLOURS: usize = 3;

/// Where the pixels of one axis go.
#[derive(Clone, Debug)]
pub struct Placement {
    /// The size that the whole axis is resized to.
    pub resized: usize,
    /// The resized pixels that reach the result.
    pub kept: Range<usize>,
    /// The pixels of fill before them.
    pub before: usize,
    /// Where the fill after them ends. Zeros make up the rest of the result.
    pub framed: usize,
}

/// The steps from an image to a model's input.
pub struct Preprocessing {
    /// Whose pixels the resize gives.
    pub resampling: Resampling,
    /// Along the height, and along the width.
    pub placements: [Placement; 2],
    /// The byte that pads the image.
    pub fill: u8,
    /// For each colour: a byte becomes `(byte - offset) / divisor`.
    pub offsets: [f32; COLOURS],
    /// See `offsets`.
    pub divisors: [f32; COLOURS],
}

/// Writes the result for an image of 1 or 3 channels to one `slot` of a `[count, 3, height, width]` batch.
pub fn preprocess(image: &View, steps: &Preprocessing, batch: &ViewMut, slot: usize) -> Result<()> {
    let [old_height, old_width, channels] = image_shape(image)?;
    shape::check_visits(image.dims())?;
    let [rows, columns] = &steps.placements;
    let fits = matches!(*batch.dims(), [count, COLOURS, height, width] if slot < count && rows.fits(height) && columns.fits(width));
    if !fits || !batch.dtype()?.is_float() || ![1, COLOURS].contains(&channels) {
        let (image, item, batch) = (image.dims(), batch.item(), batch.dims());
        return Err(argument(format!("an image of shape {image:?} does not fit slot {slot} of {item} {batch:?}")));
    }

    let own = Temporary::if_overlapping(image, batch)?;
    let axes = [rows.axis(old_height), columns.axis(old_width)];
    let resizer = Resizer::new(own.as_ref().map_or(*image, |own| own.view()), steps.resampling, &axes, Order::Planar)?;
    let slot_bytes = batch.len() / batch.dims()[0] * batch.item().size();
    resizer.split(slot_bytes, &|tile| steps.write_tile(&resizer, tile, batch, slot))
}

impl Placement {
    fn fits(&self, size: usize) -> bool {
        let resizes = !self.kept.is_empty() && self.kept.end <= self.resized && self.resized <= i32::MAX as usize;
        resizes && self.before.saturating_add(self.kept.len()) <= self.framed && self.framed <= size && size <= MAX_SIDE
    }

    fn axis(&self, old: usize) -> Axis {
        Axis { old, new: self.resized, kept: self.kept.clone() }
    }

    /// Where some of the kept pixels go in a result of this size, and the same with the padding that touches them.
    fn place(&self, part: &Range<usize>, size: usize) -> (Range<usize>, Range<usize>) {
        let inner = self.before + part.start..self.before + part.end;
        let start = if part.start == 0 { 0 } else { inner.start };
        let end = if part.end == self.kept.len() { size } else { inner.end };
        (inner, start..end)
    }
}

impl Preprocessing {
    /// Writes a tile, and the padding that touches it.
    fn write_tile(&self, resizer: &Resizer, tile: &Tile, batch: &ViewMut, slot: usize) -> Result<()> {
        let ([down, across], height) = (&self.placements, batch.dims()[2]);
        let (rows, padded_rows) = down.place(&tile.rows, height);
        let (columns, padded_columns) = across.place(&tile.columns, batch.dims()[3]);
        let (first, pitch) = (padded_columns.start, padded_columns.len());
        let write = |row: usize, planes: &[f32]| -> Result<()> {
            let whole = MatrixMut::of(batch, Some(1), Some(3), slot * height + row)?;
            whole.part(0..COLOURS, padded_columns.clone()).write(planes, pitch);
            Ok(())
        };

        // One row of each colour. It starts as zeros, is then filled within the frame, and then takes the pixels.
        let mut planes = zeroed::<f32>(COLOURS * pitch)?;
        (down.framed..padded_rows.end).try_for_each(|row| write(row, &planes))?;
        for (colour, plane) in planes.chunks_exact_mut(pitch).enumerate() {
            self.normalise(&[self.fill], colour, plane);
            let fill = plane[0];
            plane[..pitch.min(across.framed - first)].fill(fill);
        }
        let mut margins = (padded_rows.start..rows.start).chain(rows.end..padded_rows.end.min(down.framed));
        margins.try_for_each(|row| write(row, &planes))?;

        resizer.run(tile, &mut |row, pixels| {
            // The one channel of a grey image comes round three times.
            let channels = pixels.chunks_exact(columns.len()).cycle();
            for (colour, (plane, bytes)) in planes.chunks_exact_mut(pitch).zip(channels).enumerate() {
                self.normalise(bytes, colour, &mut plane[columns.start - first..]);
            }
            write(down.before + row, &planes)
        })
    }

    fn normalise(&self, bytes: &[u8], colour: usize, values: &mut [f32]) {
        let (offset, divisor) = (self.offsets[colour], self.divisors[colour]);
        vectorised_once(
            #[inline(always)]
            move || {
                for (value, &byte) in values.iter_mut().zip(bytes) {
                    *value = (f32::from(byte) - offset) / divisor;
                }
            },
        );
    }
}
