//! Streams an image through both passes, in strips of columns whose rows stay in cache.

use super::alpha::Alpha;
use super::passes::{Across, Down};
use super::pixels::Order;
use super::source::Source;
use super::taps::{Axis, Resampling, Taps};
use crate::cpu::words::LINE;
use crate::cpu::{LINE as CACHE_LINE, pool, vectorised};
use crate::engine::Lookahead;
use crate::layout::parts;
use crate::memory::{View, zeroed};
use crate::tuning::{RESIZE_COST, STRIP_BYTES, STRIP_COLUMNS, TILES_PER_THREAD, WINDOW_BYTES};
use crate::types::Result;
use std::ops::Range;

/// Takes a resized row of a tile, and its number.
pub type Emit<'a> = dyn FnMut(usize, &[u8]) -> Result<()> + 'a;

/// A rectangle of the kept pixels.
pub struct Tile {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

/// Each pass rounds, so their order is part of the result.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Passes {
    AcrossThenDown,
    DownThenAcross,
    DownOnly,
}

pub struct Resizer<'a> {
    source: Source<'a>,
    /// Its windows count in `source_rows`.
    down: Taps,
    across: Taps,
    source_rows: Vec<usize>,
    channels: usize,
    /// That of the rows that are read, and that of the resized ones.
    orders: (Order, Order),
    passes: Passes,
}

impl<'a> Resizer<'a> {
    /// Plans to resize an image along its height and its width, which each keep a pixel or more, to rows of this order.
    /// That is planar, unless alpha is ignored.
    pub fn new(image: View<'a>, alpha: Alpha, resampling: Resampling, axes: &[Axis; 2], order: Order) -> Result<Self> {
        let (mut down, across) = Taps::both(resampling, axes)?;
        let [rows_lost, columns_lost] = axes.each_ref().map(|axis| axis.old as i64 - axis.new as i64);
        let down_first = match resampling {
            Resampling::Pillow(_) => rows_lost > 2 * columns_lost,
            // A single column is only repeated, which rounds nothing. So the cheaper order gives the same pixels.
            Resampling::Torch(_) => axes[1].old == 1,
            Resampling::Nearest | Resampling::OpenCvLinear => false,
        };
        let passes = if columns_lost == 0 && across.value_bytes() == 1 {
            Passes::DownOnly
        } else if down_first && rows_lost > 0 {
            Passes::DownThenAcross
        } else {
            Passes::AcrossThenDown
        };
        let read_as_written = passes == Passes::DownOnly || alpha != Alpha::Ignored;
        let orders = (if read_as_written { order } else { Order::of(&image) }, order);
        let source = Source::new(image, alpha, orders.0)?;
        Ok(Self { channels: source.channels(), source, source_rows: down.skip_unused()?, down, across, orders, passes })
    }

    /// Shares tiles that cover the kept pixels among threads. `task` writes so many bytes in all.
    pub fn split(&self, written_bytes: usize, task: &(dyn Fn(&Tile) -> Result<()> + Sync)) -> Result<()> {
        let (height, width) = (self.down.windows.len(), self.across.windows.len());
        let source_width = self.across.span(&(0..width)).len();
        let row_bytes = source_width.max(width * self.across.value_bytes()) * self.channels;
        let strip_bytes = STRIP_BYTES.min(WINDOW_BYTES.div_ceil(2 * self.down.pairs));
        let mut strips = row_bytes.div_ceil(strip_bytes).min(width.div_ceil(STRIP_COLUMNS));
        if self.passes == Passes::DownThenAcross {
            // Each strip visits every source row, so a narrow image that is made wide would take quadratic time.
            strips = strips.min(source_width + (height * width).div_ceil(self.source_rows.len()));
        }

        let cost = self.source_rows.len() * row_bytes * RESIZE_COST + written_bytes;
        let most_bands = height.min(self.source_rows.len().max(height).div_ceil(LINE));
        let bands = match pool::threads_for(cost) {
            1 => 1,
            threads => (threads * TILES_PER_THREAD).div_ceil(strips).min(most_bands),
        };
        let part = |number: usize, parts: usize, size: usize| size * number / parts..size * (number + 1) / parts;
        pool::split(strips * bands, cost, |mut tiles| {
            tiles.try_for_each(|tile| {
                task(&Tile { rows: part(tile / strips, bands, height), columns: part(tile % strips, strips, width) })
            })
        })
    }

    /// Resizes a tile, from its top row down.
    pub fn run(&self, tile: &Tile, emit: &mut Emit) -> Result<()> {
        let source_columns = self.across.span(&tile.columns);
        let (source_bytes, bytes) = (source_columns.len() * self.channels, tile.columns.len() * self.channels);
        let source_pitch = pitch_for(self.source.bytes_for(source_columns.len()));
        let pitch = pitch_for(bytes * self.across.value_bytes());
        let mut scratch = self.source.scratch(source_columns.len())?;
        let mut read = |rows: Range<usize>, to: &mut [u8]| {
            self.source.read(&self.source_rows[rows], &source_columns, to, source_pitch, &mut scratch)
        };
        let across_rows = if self.passes == Passes::DownOnly { 0 } else { LINE };
        let (window_pitch, resized_rows) = match self.passes {
            Passes::AcrossThenDown => (pitch, 1),
            Passes::DownThenAcross => (source_pitch, LINE),
            Passes::DownOnly => (source_pitch, 1),
        };
        let overshoot = 2 * self.across.pairs * self.channels;
        let mut memory = Vec::new();
        let [window, resized, rows, source_lines, lines] = cut(
            &mut memory,
            [
                Window::capacity(&self.down) * window_pitch,
                resized_rows * pitch,
                across_rows * source_pitch,
                across_rows * (source_pitch + overshoot),
                across_rows * pitch,
            ],
        )?;
        let mut window = Window::new(&self.down, &tile.rows, window, window_pitch);
        let mut across = |from: &[u8], to: &mut [u8], next: Lookahead| {
            vectorised(Across {
                taps: &self.across,
                columns: tile.columns.clone(),
                channels: self.channels,
                orders: self.orders,
                from,
                to,
                pitches: (source_pitch, pitch),
                source: source_lines.as_chunks_mut().0,
                resized: lines.as_chunks_mut().0,
                next,
            });
        };

        let end_row = window.end;
        match self.passes {
            Passes::AcrossThenDown => tile.rows.clone().try_for_each(|row| {
                window.resize(row, resized, bytes, &mut |wanted, to| {
                    let next = &self.source_rows[wanted.end..end_row.min(wanted.end + LINE)];
                    let next = self.source.lookahead(next, &source_columns)?;
                    read(wanted, rows).map(|()| across(rows, to, next))
                })?;
                emit(row, &resized[..bytes])
            }),
            Passes::DownThenAcross => parts(tile.rows.clone(), LINE).try_for_each(|band| {
                for (row, to) in band.clone().zip(rows.chunks_mut(source_pitch)) {
                    window.resize(row, to, source_bytes, &mut read)?;
                }
                across(rows, resized, Lookahead::NONE);
                band.zip(resized.chunks(pitch)).try_for_each(|(row, resized)| emit(row, &resized[..bytes]))
            }),
            Passes::DownOnly => tile.rows.clone().try_for_each(|row| {
                window.resize(row, resized, bytes, &mut read)?;
                emit(row, &resized[..bytes])
            }),
        }
    }
}

/// An odd number of cache lines, so that the bytes of a column fall in different sets of the cache.
fn pitch_for(bytes: usize) -> usize {
    (bytes.div_ceil(CACHE_LINE) | 1) * CACHE_LINE
}

/// Scratch of these sizes, each from the start of a cache line. It is one allocation, because glibc gives several
/// back to the system when they are freed, and every tile then faults their pages in again.
fn cut<const N: usize>(memory: &mut Vec<u8>, sizes: [usize; N]) -> Result<[&mut [u8]; N]> {
    let sizes = sizes.map(|bytes| bytes.next_multiple_of(CACHE_LINE));
    *memory = zeroed(sizes.iter().sum::<usize>() + CACHE_LINE)?;
    let start = memory.as_ptr().addr().wrapping_neg() % CACHE_LINE;
    let mut rest = &mut memory[start..];
    Ok(sizes.map(|bytes| rest.split_off_mut(..bytes).expect("the memory was sized for all")))
}

/// Stores the rows that it is asked for, where there is room for [`LINE`].
type Fetch<'a> = dyn FnMut(Range<usize>, &mut [u8]) -> Result<()> + 'a;

/// The rows that the pass along the height is using. They arrive [`LINE`] at a time.
struct Window<'a> {
    taps: &'a Taps,
    rows: &'a mut [u8],
    pitch: usize,
    held: Range<usize>,
    /// Where the rows of the tile's last window end.
    end: usize,
}

impl<'a> Window<'a> {
    /// The most rows that are held or read.
    fn capacity(taps: &Taps) -> usize {
        2 * taps.pairs + LINE + 1
    }

    fn new(taps: &'a Taps, tile_rows: &Range<usize>, rows: &'a mut [u8], pitch: usize) -> Self {
        let Range { start, end } = taps.span(tile_rows);
        Self { taps, rows, pitch, held: start..start, end }
    }

    /// Makes so many bytes, rounded up to a line, of a row below those made so far.
    fn resize(&mut self, row: usize, to: &mut [u8], bytes: usize, fetch: &mut Fetch) -> Result<()> {
        let (wanted, held, rows, pitch) = (&self.taps.windows[row], &mut self.held, &mut *self.rows, self.pitch);
        let to = &mut to.as_chunks_mut().0[..bytes.div_ceil(LINE)];
        if held.end < wanted.end && held.start < wanted.start {
            rows.copy_within((wanted.start - held.start) * pitch..held.len() * pitch, 0);
            held.start = wanted.start;
        }
        while held.end < wanted.end {
            let end = self.end.min(held.end + LINE);
            fetch(held.end..end, &mut rows[held.len() * pitch..])?;
            held.end = end;
        }
        vectorised(Down { taps: self.taps, row, from: &rows[(wanted.start - held.start) * pitch..], pitch, to });
        Ok(())
    }
}
