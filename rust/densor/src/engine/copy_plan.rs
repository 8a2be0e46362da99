//! Chooses the tiles of a copy, and goes through them.

use super::staging::Staging;
use crate::cpu::{LINE, STREAMS, pool, prefetch_far};
use crate::layout::{Axis, Extent, Loops, Tiling, even_part};
use crate::memory::{Block, Plane, View, ViewMut};
use crate::tuning::{
    DIRECT_BYTES, PREFETCH_TRANSPOSE_BYTES, STAGE_BYTES, STREAM_ROW_BYTES, STREAM_TRANSPOSE_BYTES, TRANSPOSE_BYTES,
    WIDE_COLS,
};
use crate::types::Result;

/// How a copy goes.
struct Plan {
    /// It knows the elements' width, and whether to stream.
    staging: Staging,
    tile: Extent,
    /// The operand whose memory the tiles follow: 0 for the destination, or 1 for the source.
    leader: usize,
    /// Whether each tile asks for the lines of the next, which lie in too many short runs for the hardware to follow.
    prefetches: bool,
}

/// # Safety
/// `source` broadcasts to `destination` and is apart from it, and `staging` is [for their items](Staging::storing).
pub unsafe fn copy_apart(source: &View, destination: &ViewMut, mut staging: Staging) -> Result<()> {
    if destination.len() == 0 {
        return Ok(());
    }
    let steps = |axis| [destination.step(axis), source.broadcast_step(axis, destination.rank())];
    let (mut loops, (from_width, to_width)) = (Loops::new(destination.dims(), steps), staging.widths());
    loops.push_outer(Axis { len: destination.item().size() / to_width, steps: [to_width as isize; 2] });
    let mut tiling = Tiling::new(loops, [to_width, from_width]);
    // A pixel's channels, or a token's head, move whole.
    if let Some(wide) = staging.is_identity().then(|| tiling.of_wide_elements()).flatten() {
        (staging, tiling) = (Staging::of_width(wide.width()), wide);
    }
    let planes = |offsets: [isize; 2]| {
        let plane = |view: &View, i: usize| view.plane(offsets[i], tiling.rows.steps[i], tiling.cols.steps[i]);
        [plane(destination, 0), plane(source, 1)]
    };
    let Plan { staging, tile, leader, prefetches } = Plan::new(&tiling, planes([0; 2]), staging);
    let tiles = tiling.tiles(tile, leader);
    pool::split(tiles.count(), tiling.bytes(), |range| {
        for number in range.clone() {
            let (offsets, extent) = tiles.get(number);
            let [to, from] = planes(offsets);
            if prefetches && number + 1 < range.end {
                let (offsets, Extent { rows, cols }) = tiles.get(number + 1);
                let [to, from] = planes(offsets);
                (0..cols).for_each(|col| prefetch_far(from.element(0, col), rows * tiling.width()));
                if !staging.streams {
                    (0..rows).for_each(|row| prefetch_far(to.element(row, 0), cols * tiling.width()));
                }
            }
            // SAFETY: tiles lie within the views, and fit a block wherever one is needed.
            unsafe { staging.carry(from, to, extent) };
        }
        staging.fence();
        Ok(())
    })
}

impl Plan {
    fn new(tiling: &Tiling<2>, [to, from]: [Plane; 2], mut staging: Staging) -> Self {
        let (width, widest, extent) = (tiling.width(), staging.widest(), tiling.extent());
        let (bytes, row_bytes) = (tiling.count().saturating_mul(width), extent.cols * width);
        let plain_transpose = tiling.transposes && staging.is_identity() && [to.col, from.row] == [width as isize; 2];
        if plain_transpose && bytes >= PREFETCH_TRANSPOSE_BYTES && extent.rows.min(extent.cols / 4) * width >= LINE {
            // Follow the source, and take whole lines from each of its columns.
            staging.streams = STREAMS && bytes >= STREAM_TRANSPOSE_BYTES && row_bytes >= STREAM_ROW_BYTES && width >= 4;
            let cols = even_part(extent.cols, (STREAM_ROW_BYTES / width.max(4)).max(1));
            let tile = Extent { rows: Block::BYTES / width / cols, cols };
            return Self { staging, tile, leader: 1, prefetches: true };
        }
        staging.streams = STREAMS && staging.is_identity() && tiling.suits_streaming();
        let tile = match staging.staged_width(from, to, extent) {
            Some(width) => tiling.fitting((if tiling.transposes { Block::BYTES } else { STAGE_BYTES }) / width),
            None if !tiling.transposes => tiling.fitting(pool::direct_tile_bytes(bytes, DIRECT_BYTES.start) / widest),
            // Go down a few source columns at a time, so that each line stays cached until it is used up.
            None if !matches!(width, 1 | 2 | 4 | 8) => {
                let cols = even_part(extent.cols, WIDE_COLS.max(512 / width));
                Extent { rows: (DIRECT_BYTES.start / width / cols).max(1), cols }
            }
            // Short rows that follow each other are written best a few at a time.
            None if row_bytes <= 512 && to.has_runs(width, extent, true) => tiling.fitting(Block::BYTES / width),
            None => tiling.fitting((bytes / 8).clamp(Block::BYTES, TRANSPOSE_BYTES) / width),
        };
        Self { staging, tile, leader: 0, prefetches: false }
    }
}
