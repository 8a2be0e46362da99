//! Transposes that are too large for a core's own caches.
//!
//! The hardware cannot follow so many short runs, so the tiles follow the source, and each asks for the lines of a
//! later one as it goes.

use super::caching::Caching;
use super::carrier::Room;
use super::grid::Grid;
use super::nest::covering;
use super::stream;
use super::tile::{Extent, Plane, TileCopy};
use super::transpose::{LANE, squares};
use crate::error::Result;
use crate::runtime::pool;
use crate::simd::{self, Isa, Kernel, LINE, Vector, prefetch_far};
use crate::tuning::{CROWDING_BYTES, FAR_TRANSPOSE_BYTES, STREAM_TRANSPOSE_BYTES};

/// Bytes of each target row in a tile.
const ROW_BYTES: usize = 1024;

/// Whether [`transpose`] should do a copy of elements of `width` bytes.
pub fn suits(grid: &Grid, width: usize) -> bool {
    grid.count().saturating_mul(width) >= FAR_TRANSPOSE_BYTES
        && grid.is_plain_transpose(width)
        && grid.rows.len * width >= LINE
        && grid.cols.len * width >= ROW_BYTES / 4
}

/// Whether [`transpose`] would bypass the cache.
pub fn streams(grid: &Grid, width: usize) -> bool {
    simd::STREAMS && grid.count().saturating_mul(width) >= STREAM_TRANSPOSE_BYTES && grid.cols.len * width >= ROW_BYTES
}

/// # Safety
/// The grid [`suits`], and spans a target and a source that are apart.
pub unsafe fn transpose(grid: &Grid, width: usize) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe { if streams(grid, width) { streamed(grid, width) } else { cached(grid, width) } }
}

unsafe fn cached(grid: &Grid, width: usize) -> Result<()> {
    let side = ROW_BYTES / width.max(4);
    let tiles = grid.tiles_of(Extent { rows: side, cols: side }, 1);
    pool::split(tiles.count(), grid.bytes(), |range| {
        // SAFETY: tiles lie within the views.
        tiles.for_each_copy(range, |copy, next| unsafe {
            Strips { copy, next_source: next.from, next_target: Some(next.to) }.run(width);
        });
        Ok(())
    })
}

/// Takes a line from each source column through a buffer. Only whole lines can be streamed, so each row of a tile
/// starts and ends at the first line that starts in or after its nominal place.
unsafe fn streamed(grid: &Grid, width: usize) -> Result<()> {
    /// Room for the line beyond, and an odd number of lines, so that a column is spread over the cache's sets.
    const PITCH: usize = ROW_BYTES + LINE;

    // Intel's CPUs do better with few source columns at a time, above all if those crowd each other (`reverse-2048`).
    let few = width >= 4 || grid.plane(1).col % CROWDING_BYTES as isize == 0;
    let (row_bytes, lines_ahead) = match simd::tuned_for_intel() {
        true => (if few { 64 * width.max(4) } else { ROW_BYTES }, 2),
        false => (ROW_BYTES, 3),
    };
    let tiles = grid.tiles_of(Extent { rows: LINE / width, cols: row_bytes / width }, 1);
    pool::split(tiles.count(), grid.bytes(), |range| {
        let mut buffer = Room::<[[u8; PITCH]; LINE]>::new();
        let staged = Plane { at: buffer.address(), row: PITCH as isize, col: width as isize };
        tiles.for_each_at(range, |[to, from, ..], extent, first| {
            let left = grid.cols.len - first;
            // The bytes from the tile's nominal start to where a row passes from one tile to the next.
            let edge = |row: usize, col: usize| match first + col {
                0 => 0,
                _ => (col * width + to.element(row, col).0.addr().wrapping_neg() % LINE).min(left * width),
            };
            let cols = match to.row % LINE as isize {
                0 => edge(0, 0) / width..edge(0, extent.cols).div_ceil(width),
                _ => 0..left.min(extent.cols + LINE / width),
            };
            if cols.is_empty() {
                return;
            }
            let [from, into] = [from, staged].map(|plane| Plane { at: plane.element(0, cols.start), ..plane });
            let copy = TileCopy { from, to: into, extent: Extent { cols: cols.len(), ..extent } };
            // SAFETY: the columns lie within the views and the buffer, and cover each span. No two tiles' spans meet.
            unsafe {
                Strips { copy, next_source: from.moved(lines_ahead * LINE as isize), next_target: None }.run(width);
                stream::spans(staged, to, extent.rows, Caching::PLAIN, |row| edge(row, 0)..edge(row, extent.cols));
            }
        });
        simd::stream_fence();
        Ok(())
    })
}

/// A copy of contiguous columns to contiguous rows, and where a later one of that extent will read and write.
struct Strips {
    copy: TileCopy,
    next_source: Plane,
    next_target: Option<Plane>,
}

impl Strips {
    unsafe fn run(self, width: usize) {
        // SAFETY: the caller's promise, as for `TileCopy::run`.
        unsafe {
            match width {
                1 => simd::dispatch(OfWidth::<1>(self)),
                2 => simd::dispatch(OfWidth::<2>(self)),
                4 => simd::dispatch(OfWidth::<4>(self)),
                _ => simd::dispatch(OfWidth::<8>(self)),
            }
        }
    }
}

struct OfWidth<const W: usize>(Strips);

impl<const W: usize> Kernel for OfWidth<W> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Strips { copy, next_source, next_target } = self.0;
        let (Extent { rows, cols }, strip) = (copy.extent, S::Wide::LANES * LANE / W);
        if !S::VECTORS || cols < strip || rows < LANE / W {
            // SAFETY: the caller's promise.
            return unsafe { copy.run(W) };
        }
        let share = rows.div_ceil(cols.div_ceil(strip));
        for (number, first) in covering(cols, strip).enumerate() {
            for col in first..first + strip {
                prefetch_far(next_source.element(0, col), rows * W);
            }
            if let Some(target) = next_target {
                for row in number * share..rows.min((number + 1) * share) {
                    prefetch_far(target.element(row, 0), cols * W);
                }
            }
            let [from, to] = [copy.from, copy.to].map(|plane| Plane { at: plane.element(0, first), ..plane });
            // SAFETY: a part of the copy, with at least one block.
            unsafe { squares::<S::Wide, W>(TileCopy { from, to, extent: Extent { rows, cols: strip } }, 1) };
        }
    }
}
