//! Transposes for Intel's CPUs, whose stores are slow unless their cache lines are already in L1.
//!
//! A tile is written a band of a few rows at a time, from end to end. For each line that a band writes, it asks for
//! one that the next band will write, and for one that the next four will read.

use super::far;
use super::grid::Grid;
use super::nest::{covering, even_part};
use super::tile::{Extent, TileCopy};
use super::transpose::{LANE, block};
use crate::error::Result;
use crate::runtime::pool;
use crate::simd::{self, Isa, Kernel, LINE, Vector, prefetch};
use crate::tuning::{BAND_COLS, BAND_TRANSPOSE_BYTES};

/// Whether [`transpose`] should do a copy of elements of `width` bytes.
pub fn suits(grid: &Grid, width: usize) -> bool {
    simd::tuned_for_intel()
        && grid.count().saturating_mul(width) >= BAND_TRANSPOSE_BYTES
        && grid.is_plain_transpose(width)
        && grid.rows.len.min(grid.cols.len) * width >= LINE
        && !far::streams(grid, width)
}

/// # Safety
/// The grid [`suits`], and spans a target and a source that are apart.
pub unsafe fn transpose(grid: &Grid, width: usize) -> Result<()> {
    let part = |len: usize, most: usize| even_part(len, most).next_multiple_of(LINE / width);
    let cols = part(grid.cols.len, BAND_COLS);
    let tiles = grid.tiles_of(Extent { rows: part(grid.rows.len, grid.direct_capacity(width) / cols), cols }, 0);
    pool::split(tiles.count(), grid.bytes(), |range| {
        // SAFETY: tiles lie within the views.
        tiles.for_each_copy(range, |copy, next| unsafe {
            match width {
                1 => simd::dispatch(Bands::<1> { copy, next }),
                2 => simd::dispatch(Bands::<2> { copy, next }),
                4 => simd::dispatch(Bands::<4> { copy, next }),
                _ => simd::dispatch(Bands::<8> { copy, next }),
            }
        });
        Ok(())
    })
}

/// A copy of contiguous columns to contiguous rows of elements of `W` bytes, and the one that will follow it.
struct Bands<const W: usize> {
    copy: TileCopy,
    next: TileCopy,
}

impl<const W: usize> Kernel for Bands<W> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Self { copy: TileCopy { from, to, extent: Extent { rows, cols } }, next } = self;
        let (side, per_line, block_cols) = (LANE / W, LINE / W, S::Wide::LANES * LANE / W);
        if const { S::Wide::LANES == 1 } || rows < side || cols < per_line {
            // SAFETY: the caller's promise.
            return unsafe { self.copy.run(W) };
        }
        for (band, row) in covering(rows, side).enumerate() {
            // Four bands share each source line, so each of them asks for a quarter of the columns.
            let (read, written) = ((band / 4 + 1) * per_line, (band + 1) * side);
            let source = if read < rows { from.element(read, 0) } else { next.from.at }.step(band % 4 * side, from.col);
            let target = if written < rows { to.element(written, 0) } else { next.to.at };
            // A line's worth that is not aligned starts in the line where the last one ended.
            let [source, target] = [source, target].map(|start| start.skip::<u8>(LINE - 1));
            for first in covering(cols, per_line) {
                for i in 0..side {
                    prefetch(target.step(i, to.row).skip::<[u8; W]>(first));
                    prefetch(source.step(first + i, from.col));
                }
                for col in (0..per_line / block_cols).map(|number| first + number * block_cols) {
                    let (source, target) = (from.at.skip::<[u8; W]>(row), to.at.skip::<[u8; W]>(col));
                    // SAFETY: the block lies within both rectangles.
                    unsafe {
                        block::<S::Wide, W>(source.step(col, from.col), from.col, target.step(row, to.row), to.row)
                    };
                }
            }
        }
    }
}
