//! Transposes in registers, by one identity.
//!
//! A perfect shuffle of `m` elements moves the one at `i` to `2i mod (m - 1)`, so `r` shuffles transpose
//! any matrix that has `2^r` rows. That covers square blocks, splitting interleaved channels into planes
//! and, run backwards, weaving planes together, for every element width and channel count.

use crate::cpu::{Isa, Ptr, Vector};
use crate::layout::{Extent, covering};
use crate::memory::Plane;
use crate::tuning::CROWDING_BYTES;

/// Bytes in a lane.
pub const LANE: usize = 16;

/// Calls `$function` for the `$count` channels that a square block is too large for, or gives false.
macro_rules! for_channels {
    ($function:ident::<$V:ty, $W:ident>$arguments:tt, $count:expr) => {
        for_channels!(@each $function, $V, $W, $arguments, $count; 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    (@each $function:ident, $V:ty, $W:ident, $arguments:tt, $count:expr; $($K:literal)+) => {
        match $count {
            $($K if const { $K * $W <= LANE } => $function::<$V, $W, $K>$arguments,)+
            _ => false,
        }
    };
}

/// Does a copy into contiguous rows of elements of `W` bytes, if its layout suits. Gives whether it did.
///
/// # Safety
/// Both planes are valid for the extent, and apart, on a CPU with `S`.
#[inline(always)]
pub unsafe fn in_registers<S: Isa, const W: usize>(mut from: Plane, mut to: Plane, extent: Extent) -> bool {
    let (step, side, Extent { rows, cols }) = (W as isize, LANE / W, extent);
    if from.row == -step {
        (from, to) = (from.upside_down(rows), to.upside_down(rows));
    }
    let columns_run = from.row == step;
    let channels = if from.col % step == 0 { from.col / step } else { 0 };
    let dense = to.row == step * cols as isize;
    // SAFETY: the caller's promise, and each function's own conditions as tested here.
    unsafe {
        if columns_run && rows >= side && cols >= side * S::Wide::LANES {
            // Target rows that crowd each other out of the cache get several lines at a time, unless the source's do too.
            match [to.row, from.col].map(|step| step % CROWDING_BYTES as isize == 0) {
                [false, _] => squares::<S::Wide, W>(from, to, extent, 1),
                [true, crowded] => squares::<S::Wide, W>(from, to, extent, if crowded { 2 } else { 8 }),
            }
        } else if columns_run && rows >= side && cols >= side {
            squares::<S::Narrow, W>(from, to, extent, 1)
        } else if columns_run && dense && cols < side && rows > cols {
            for_channels!(weave::<S::Wide, W>(from, to, extent), cols)
        } else if (columns_run || rows == 1) && rows as isize <= channels && (from.solid || rows as isize == channels) {
            for_channels!(split::<S::Wide, W>(from, to, extent), channels)
        } else {
            false
        }
    }
}

/// Shuffles `2K` vectors `rounds` times.
#[inline(always)]
unsafe fn shuffle<V: Vector, const W: usize, const K: usize>(mut halves: [[V; K]; 2], rounds: u32) -> [[V; K]; 2] {
    for _ in 0..rounds {
        let [first, second] = halves;
        let next = halves.as_flattened_mut();
        for i in 0..K {
            // SAFETY: whoever holds a `V` has its instructions.
            (next[2 * i], next[2 * i + 1]) = unsafe { first[i].zip::<W>(second[i]) };
        }
    }
    halves
}

/// Undoes [`shuffle`].
#[inline(always)]
unsafe fn unshuffle<V: Vector, const W: usize, const K: usize>(mut halves: [[V; K]; 2], rounds: u32) -> [[V; K]; 2] {
    for _ in 0..rounds {
        let before = halves;
        let before = before.as_flattened();
        for i in 0..K {
            // SAFETY: whoever holds a `V` has its instructions.
            (halves[0][i], halves[1][i]) = unsafe { before[2 * i].unzip::<W>(before[2 * i + 1]) };
        }
    }
    halves
}

/// Goes down the rows with so many blocks `abreast`. Needs contiguous source columns, and at least one block.
#[inline(always)]
unsafe fn squares<V: Vector, const W: usize>(from: Plane, to: Plane, extent: Extent, abreast: usize) -> bool {
    let (side, block_cols) = (LANE / W, V::LANES * LANE / W);
    let abreast = abreast.min(extent.cols / block_cols).max(1);
    for first in covering(extent.cols, abreast * block_cols) {
        for row in covering(extent.rows, side) {
            for col in (0..abreast).map(|block| first + block * block_cols) {
                let (source, target) = (from.element(row, col), to.element(row, col));
                // SAFETY: the block lies within both rectangles.
                unsafe {
                    match W {
                        1 => block::<V, W, 8>(source, from.col, target, to.row),
                        2 => block::<V, W, 4>(source, from.col, target, to.row),
                        4 => block::<V, W, 2>(source, from.col, target, to.row),
                        _ => block::<V, W, 1>(source, from.col, target, to.row),
                    }
                }
            }
        }
    }
    true
}

/// Transposes a square of `2K` elements for each lane of `V`. The steps are between source columns and target rows.
#[inline(always)]
unsafe fn block<V: Vector, const W: usize, const K: usize>(from: Ptr, col_step: isize, to: Ptr, row_step: isize) {
    let side = 2 * K;
    let lane_step = side as isize * col_step;
    // SAFETY: the caller's promise that the squares lie within both rectangles.
    unsafe {
        let mut block = [[V::load_lanes(from, lane_step); K]; 2];
        for i in 1..side {
            block[i / K][i % K] = V::load_lanes(from.step(i, col_step), lane_step);
        }
        let block = shuffle::<V, W, K>(block, side.ilog2());
        for i in 0..side {
            to.step(i, row_step).write(block[i / K][i % K]);
        }
    }
}

/// Takes the first `rows` of `K` interleaved channels apart. It reads the other channels too, which needs a
/// [solid](Plane::solid) source, but not those of the last group, which may lie past the end of the memory.
#[inline(always)]
unsafe fn split<V: Vector, const W: usize, const K: usize>(from: Plane, to: Plane, extent: Extent) -> bool {
    let (per_vector, lane_step) = (V::LANES * LANE / W, (K * LANE) as isize);
    let whole = extent.cols - usize::from(extent.rows < K);
    if whole < 2 * per_vector {
        return false;
    }
    // SAFETY: reads lie between the source's first and last elements; writes lie within the target.
    unsafe {
        for col in covering(whole, 2 * per_vector) {
            let source = from.element(0, col);
            let mut block = [[V::load_lanes(source, lane_step); K]; 2];
            for i in 1..2 * K {
                let at = source.skip::<V>(i / K * K).skip::<u8>(i % K * LANE);
                block[i / K][i % K] = V::load_lanes(at, lane_step);
            }
            let block = shuffle::<V, W, K>(block, (2 * LANE / W).ilog2());
            let planes = block.as_flattened();
            for row in 0..K {
                if row < extent.rows {
                    to.element(row, col).write(planes[2 * row]);
                    to.element(row, col + per_vector).write(planes[2 * row + 1]);
                }
            }
        }
        for col in whole..extent.cols {
            for row in 0..extent.rows {
                to.element(row, col).write(from.element(row, col).read::<[u8; W]>());
            }
        }
    }
    true
}

/// Interleaves `K` contiguous source columns into a dense target.
#[inline(always)]
unsafe fn weave<V: Vector, const W: usize, const K: usize>(from: Plane, to: Plane, extent: Extent) -> bool {
    let (per_vector, lane_step) = (V::LANES * LANE / W, (K * LANE) as isize);
    if extent.rows < 2 * per_vector {
        return false;
    }
    for row in covering(extent.rows, 2 * per_vector) {
        // SAFETY: the block lies within both rectangles.
        unsafe {
            let mut block = [[from.element(row, 0).read::<V>(); K]; 2];
            for i in 1..2 * K {
                block[i / K][i % K] = from.element(row, i / 2).skip::<V>(i % 2).read();
            }
            let block = match K.is_power_of_two() {
                true => shuffle::<V, W, K>(block, K.ilog2()),
                false => unshuffle::<V, W, K>(block, (2 * LANE / W).ilog2()),
            };
            for i in 0..2 * K {
                let at = to.element(row, 0).skip::<V>(i / K * K).skip::<u8>(i % K * LANE);
                block[i / K][i % K].store_lanes(at, lane_step);
            }
        }
    }
    true
}
