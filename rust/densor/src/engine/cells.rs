//! Transposes whose elements are cells: short rows that move whole, such as a pixel's channels or a token's head.

use super::caching::Caching;
use super::carrier::Block;
use super::chunk::{Chunk, copy_lines, with_chunk};
use super::grid::Grid;
use super::nest::even_part;
use super::stream;
use super::tile::{Extent, Plane, TileCopy};
use crate::error::Result;
use crate::runtime::pool;
use crate::simd::{self, Isa, Kernel, LINE, prefetch};
use crate::tuning::{CELL_COLS, CELL_ROW_BYTES, FEW_CELLS, MANY_CELLS, STREAM_BYTES, STREAM_ROW_BYTES};

/// Whether [`transpose`] should do a copy of cells of so many `bytes`.
pub fn suits(grid: &Grid, bytes: usize) -> bool {
    let Extent { rows, cols } = grid.extent();
    if rows.min(cols) * bytes <= LINE || rows <= 2 * FEW_CELLS || (cols <= FEW_CELLS && bytes <= LINE) {
        return false;
    }
    // Any other copy goes along the longer axis. It would write a short row in several passes, and in a long one
    // lose each source line from L1 before the next row came to use the rest.
    let short_rows = cols <= CELL_COLS && cols < rows;
    let long_rows = cols >= MANY_CELLS && rows > CELL_COLS && bytes <= LINE / 4;
    short_rows || long_rows || streams(grid, bytes)
}

fn streams(grid: &Grid, bytes: usize) -> bool {
    let whole_lines = grid.cols.len * bytes >= STREAM_ROW_BYTES;
    simd::STREAMS
        && grid.count().saturating_mul(bytes) >= STREAM_BYTES
        && grid.plane(0).has_runs(bytes, grid.extent(), !whole_lines)
}

/// # Safety
/// The grid is [of cells](Grid::of_cells) of so many `bytes`, and spans a target and a source that are apart.
pub unsafe fn transpose(grid: &Grid, bytes: usize) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe { if streams(grid, bytes) { streamed(grid, bytes) } else { cached(grid, bytes) } }
}

/// Goes down a few source columns at a time, so that each line that it reads stays cached until it is used up.
unsafe fn cached(grid: &Grid, bytes: usize) -> Result<()> {
    let cols = even_part(grid.cols.len, CELL_COLS.max(CELL_ROW_BYTES / bytes));
    let rows = even_part(grid.rows.len, (grid.direct_capacity(bytes) / cols).max(1));
    let tiles = grid.tiles_of(Extent { rows, cols }, 0);
    pool::split(tiles.count(), grid.bytes(), |range| {
        tiles.for_each(range, |[to, from, ..], extent| {
            // SAFETY: tiles lie within the views.
            unsafe { Cells { copy: TileCopy { from, to, extent }, coming: None, bytes }.copy() };
        });
        Ok(())
    })
}

/// Follows the source, and takes each tile through a block, whose rows can be streamed.
unsafe fn streamed(grid: &Grid, bytes: usize) -> Result<()> {
    let cols = even_part(grid.cols.len, (2 * STREAM_ROW_BYTES / bytes).max(1));
    let tiles = grid.tiles_of(Extent { rows: even_part(grid.rows.len, Block::BYTES / bytes / cols), cols }, 1);
    pool::split(tiles.count(), grid.bytes(), |range| {
        let mut block = Block::new();
        tiles.for_each_copy(range, |copy, next| {
            let staged = Plane::dense(block.address(), bytes, copy.extent);
            let runs = copy.extent.runs(copy.to.has_runs(bytes, copy.extent, true));
            // SAFETY: tiles lie within the views and fit the block, and the target's rows are contiguous.
            unsafe {
                Cells { copy: TileCopy { to: staged, ..copy }, coming: Some(next.from), bytes }.copy();
                stream::rows(TileCopy { from: staged, to: copy.to, extent: runs }, bytes, Caching::PLAIN);
            }
        });
        simd::stream_fence();
        Ok(())
    })
}

/// A copy of cells of so many `bytes`, which may prefetch a rectangle that a later one will read.
struct Cells {
    copy: TileCopy,
    coming: Option<Plane>,
    bytes: usize,
}

impl Cells {
    /// # Safety
    /// As [`TileCopy::run`].
    unsafe fn copy(self) {
        // SAFETY: the caller's promise.
        unsafe {
            match self.bytes {
                ..=LINE => with_chunk!(self.bytes, chunk => self.within_a_line(chunk)),
                _ => simd::dispatch(self),
            }
        }
    }

    #[inline(never)]
    unsafe fn within_a_line(self, chunk: impl Chunk) {
        let Self { copy: TileCopy { from, to, extent }, coming, bytes } = self;
        // Several rows share a line of each column, so each prefetches its share of the columns.
        let (share, mut first) = (extent.cols.div_ceil(LINE / bytes), 0);
        for row in 0..extent.rows {
            if let Some(coming) = coming {
                let end = extent.cols.min(first + share);
                (first..end).for_each(|col| prefetch(coming.element(row, col)));
                first = if end < extent.cols { end } else { 0 };
            }
            for col in 0..extent.cols {
                // SAFETY: a cell of each rectangle.
                unsafe { chunk.copy(from.element(row, col), to.element(row, col)) };
            }
        }
    }
}

/// For cells of more than a line.
impl Kernel for Cells {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Self { copy: TileCopy { from, to, extent }, coming, bytes } = self;
        for row in 0..extent.rows {
            for col in 0..extent.cols {
                let (from, to) = (from.element(row, col), to.element(row, col));
                // SAFETY: a cell of each rectangle.
                unsafe {
                    match coming {
                        Some(next) => copy_lines(from, to, bytes, |at| prefetch(next.element(row, col).skip::<u8>(at))),
                        None => copy_lines(from, to, bytes, |_| {}),
                    }
                }
            }
        }
    }
}
