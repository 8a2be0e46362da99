//! The tiles of a transpose that is too large for a core's own caches.
//!
//! Their lines lie in too many short runs for the hardware to follow, so each tile asks for those of the next. It does
//! so a strip at a time: a burst for the whole tile would leave the core waiting, and then memory idle.

use super::rectangle::RectangleCopy;
use super::stream;
use crate::cpu::prefetch_far;
use crate::layout::{Extent, parts};
use crate::memory::{Block, Plane};
use crate::tuning::TRANSPOSE_STRIP_COLS;

/// Copies contiguous source columns to contiguous target rows, past the cache if it `streams`.
///
/// # Safety
/// As [`RectangleCopy::run`], and the tile fits a [`Block`]. `next` is only prefetched.
pub unsafe fn copy_tile(tile: RectangleCopy, next: RectangleCopy, width: usize, streams: bool) {
    let mut block = Block::new();
    let rows = if streams { Plane::dense(block.address(), width, tile.extent) } else { tile.to };
    let Extent { rows: height, cols } = tile.extent;
    // The last strip takes the remainder too, so that none is narrower than a vector.
    let last = (cols / TRANSPOSE_STRIP_COLS).saturating_sub(1) * TRANSPOSE_STRIP_COLS;
    for strip in parts(0..last, TRANSPOSE_STRIP_COLS).chain(std::iter::once(last..cols)) {
        for col in strip.clone() {
            prefetch_far(next.from.element(0, col), next.extent.rows * width);
        }
        for row in (0..next.extent.rows).filter(|_| !streams) {
            prefetch_far(next.to.element(row, strip.start), strip.len() * width);
        }
        let (from, to) = (tile.from.from(0, strip.start), rows.from(0, strip.start));
        // SAFETY: a part of the tile, and of its target or the block.
        unsafe { RectangleCopy { from, to, extent: Extent { rows: height, cols: strip.len() } }.run(width) };
    }
    if streams {
        // SAFETY: the block now holds the tile's rows.
        unsafe { stream::rows(RectangleCopy { from: rows, ..tile }, width) };
    }
}
