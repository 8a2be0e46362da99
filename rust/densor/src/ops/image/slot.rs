//! Resizes, crops or pads, normalises and lays out one image of a batch, a row at a time.

use super::alpha::Alpha;
use super::float_resizer::FloatResizer;
use super::pixels::{Order, image_shape};
use super::placement::Placement;
use super::plan::{COLOURS, Padding, Plan};
use super::resizer::{Resizer, Tile};
use super::taps::Resampling;
use crate::cpu::vectorised_once;
use crate::engine::MatrixMut;
use crate::memory::{View, ViewMut, zeroed};
use crate::types::{Result, argument};
use std::ops::Range;

/// Writes the result for one image to a slot of a `[count, channels, height, width]` batch, which lies apart from it.
///
/// [`Plan::batch_size`] has checked its size. Alpha is laid on white, and a grey image is repeated for each channel.
pub fn preprocess_slot(plan: &Plan, image: &View, batch: &ViewMut, number: usize) -> Result<()> {
    let [height, width, _] = image_shape(image)?;
    let alpha = Alpha::OnWhite.if_in(image);
    let placements = plan.place([height, width])?;
    let fits = matches!(*batch.dims(), [count, channels @ (1 | COLOURS), rows, columns]
        if number < count && alpha.channels(image) <= channels && placements[0].size <= rows && placements[1].size <= columns);
    if !fits {
        let (image, batch) = (image.dims(), batch.dims());
        return Err(argument(format!("an image of shape {image:?} does not fit slot {number} of {batch:?}")));
    }

    let axes = placements.each_ref().map(Placement::axis);
    let slot = Slot { plan, placements, batch, number };
    let bytes = batch.len() / batch.dims()[0] * batch.item().size();
    match plan.resampling {
        Resampling::Torch(filter) if plan.resizes_floats => {
            let resizer = FloatResizer::new(*image, alpha, filter, &axes)?;
            resizer.split(bytes, &|tile| {
                let mut writer = TileWriter::with_padding(&slot, tile)?;
                resizer.run(tile, &mut |row, pixels| writer.write_pixels(row, pixels))
            })?;
        }
        resampling
        @ (Resampling::Nearest | Resampling::Torch(_) | Resampling::Pillow(_) | Resampling::OpenCvLinear) => {
            let resizer = Resizer::new(*image, alpha, resampling, &axes, Order::Planar)?;
            resizer.split(bytes, &|tile| {
                let mut writer = TileWriter::with_padding(&slot, tile)?;
                resizer.run(tile, &mut |row, pixels| writer.write_pixels(row, pixels))
            })?;
        }
    }
    if plan.padding == Padding::MirroredPastMultiple { slot.mirror() } else { Ok(()) }
}

struct Slot<'a> {
    plan: &'a Plan,
    placements: [Placement; 2],
    batch: &'a ViewMut<'a>,
    number: usize,
}

impl Slot<'_> {
    /// Replaces the zeros after the frame by its mirror image, which begins with the frame's last pixel.
    fn mirror(&self) -> Result<()> {
        let (channels, height, width) = (self.batch.dims()[1], self.batch.dims()[2], self.batch.dims()[3]);
        let mut line = zeroed::<f32>(height.max(width))?;
        for channel in 0..channels {
            let plane = MatrixMut::of(self.batch, Some(2), Some(3), self.number * channels + channel)?;
            for (lines, placement) in [plane, plane.transposed()].into_iter().zip(&self.placements) {
                let (framed, extent) = (placement.frame.end, lines.written().extent());
                for to in framed..extent.rows {
                    let phase = to % (2 * framed);
                    let from = phase.min(2 * framed - 1 - phase);
                    lines.written().part(from..from + 1, 0..extent.cols).read(&mut line, extent.cols);
                    lines.part(to..to + 1, 0..extent.cols).write(&line, extent.cols);
                }
            }
        }
        Ok(())
    }

    fn normalise<T: Copy + Into<f32>>(&self, pixels: &[T], channel: usize, values: &mut [f32]) {
        let (offset, divisor) = (self.plan.offsets[channel], self.plan.divisors[channel]);
        vectorised_once(
            #[inline(always)]
            move || {
                for (value, &pixel) in values.iter_mut().zip(pixels) {
                    *value = (pixel.into() - offset) / divisor;
                }
            },
        );
    }
}

/// Writes a tile of the kept pixels, and the padding that touches it.
struct TileWriter<'a> {
    slot: &'a Slot<'a>,
    /// The columns of the batch that it writes.
    columns: Range<usize>,
    /// Which of them take pixels, counted from the first.
    pixels: Range<usize>,
    /// One row of each channel. It starts as zeros, is then filled within the frame, and then takes the pixels.
    planes: Vec<f32>,
}

impl<'a> TileWriter<'a> {
    /// Writes the rows above and below the tile that hold no pixel.
    fn with_padding(slot: &'a Slot<'a>, tile: &Tile) -> Result<Self> {
        let ([down, across], dims) = (&slot.placements, slot.batch.dims());
        let (rows, padded_rows) = with_margins(down, &tile.rows, dims[2]);
        let (pixels, columns) = with_margins(across, &tile.columns, dims[3]);
        let (first, pitch) = (columns.start, columns.len());
        let pixels = pixels.start - first..pixels.end - first;
        let mut writer = Self { slot, columns, pixels, planes: zeroed(dims[1] * pitch)? };

        let margins = (padded_rows.start..rows.start).chain(rows.end..padded_rows.end);
        margins.clone().filter(|row| !down.frame.contains(row)).try_for_each(|row| writer.write(row))?;
        let framed = across.frame.start.saturating_sub(first)..pitch.min(across.frame.end - first);
        for (channel, plane) in writer.planes.chunks_exact_mut(pitch).enumerate() {
            let mut fill = [0.0];
            slot.normalise(&[slot.plan.fill[channel]], channel, &mut fill);
            plane[framed.clone()].fill(fill[0]);
        }
        margins.filter(|row| down.frame.contains(row)).try_for_each(|row| writer.write(row))?;
        Ok(writer)
    }

    /// Writes a row of the tile from its planes, of which a grey image has one.
    fn write_pixels<T: Copy + Into<f32>>(&mut self, row: usize, planes: &[T]) -> Result<()> {
        let width = self.pixels.len();
        let last = planes.len() / width - 1;
        for (channel, values) in self.planes.chunks_exact_mut(self.columns.len()).enumerate() {
            let colour = if self.slot.plan.bgr { COLOURS - 1 - channel } else { channel };
            let pixels = &planes[colour.min(last) * width..][..width];
            self.slot.normalise(pixels, channel, &mut values[self.pixels.clone()]);
        }
        self.write(self.slot.placements[0].before + row)
    }

    fn write(&self, row: usize) -> Result<()> {
        let Slot { batch, number, .. } = *self.slot;
        let whole = MatrixMut::of(batch, Some(1), Some(3), number * batch.dims()[2] + row)?;
        whole.part(0..batch.dims()[1], self.columns.clone()).write(&self.planes, self.columns.len());
        Ok(())
    }
}

/// Where some of the kept pixels go in a result of this size, and the same with the padding that touches them.
fn with_margins(placement: &Placement, part: &Range<usize>, size: usize) -> (Range<usize>, Range<usize>) {
    let inner = placement.before + part.start..placement.before + part.end;
    let start = if part.start == 0 { 0 } else { inner.start };
    let end = if part.end == placement.kept.len() { size } else { inner.end };
    (inner, start..end)
}
