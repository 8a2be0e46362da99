//! Copies whose stores bypass the cache. [`simd::stream_fence`] must follow before anyone reads them.

use super::nest::parts;
use super::tile::{Extent, Plane, TileCopy};
use crate::simd::{self, Isa, Kernel, LINE, prefetch, prefetch_lines};
use crate::view::Ptr;
use std::mem::MaybeUninit;

/// Bytes of each target row in a tile of a streamed transpose: only its whole cache lines can be streamed.
const ROW_BYTES: usize = 1024;
const ROWS: usize = 64;
/// A line more than a row, so that a column is spread over the cache's sets.
const PITCH: usize = ROW_BYTES + LINE;

/// Copies contiguous rows of elements of `width` bytes.
///
/// # Safety
/// As [`TileCopy::run`].
pub unsafe fn rows(copy: TileCopy, width: usize) {
    // SAFETY: the caller's promise.
    unsafe { simd::dispatch(Rows(copy, copy.extent.cols * width)) }
}

/// The largest tile that [`transpose`] takes.
pub fn transpose_tile(width: usize) -> Extent {
    Extent { rows: ROWS, cols: ROW_BYTES / width }
}

/// Copies contiguous columns to contiguous rows through a buffer, from which each row leaves in one piece.
///
/// # Safety
/// As [`TileCopy::run`].
#[inline(never)]
pub unsafe fn transpose(TileCopy { from, to, extent }: TileCopy, width: usize) {
    #[repr(align(64))]
    struct Buffer(MaybeUninit<[[u8; PITCH]; ROWS]>);
    const STRIP: usize = 32;
    assert!(extent.rows <= ROWS && extent.cols * width <= ROW_BYTES);
    let mut buffer = Buffer(MaybeUninit::uninit());
    let staged = Plane { at: Ptr(buffer.0.as_mut_ptr().cast()), row: PITCH as isize, col: width as isize };
    // SAFETY: the caller's promise, and the buffer holds the tile.
    unsafe {
        for cols in parts(0..extent.cols, STRIP) {
            // The columns are too short for the hardware to see them coming.
            for col in cols.clone() {
                prefetch_lines(from.element(0, col + STRIP), extent.rows * width / LINE + 1);
            }
            let strip = |plane: Plane| Plane { at: plane.element(0, cols.start), ..plane };
            TileCopy { from: strip(from), to: strip(staged), extent: Extent { cols: cols.len(), ..extent } }.run(width);
        }
        rows(TileCopy { from: staged, to, extent }, width);
    }
}

/// A copy, and the bytes in each of its rows.
struct Rows(TileCopy, usize);

impl Kernel for Rows {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Self(TileCopy { from, to, extent }, bytes) = self;
        for row in 0..extent.rows {
            // The part lines at each end of a row go through the cache.
            let coming = to.element(row + 4, 0);
            prefetch(coming);
            prefetch(coming.skip::<u8>(bytes - 1));

            let (from, to) = (from.element(row, 0), to.element(row, 0));
            let head = (to.0.addr().wrapping_neg() % LINE).min(bytes);
            let tail = bytes - (bytes - head) % LINE;
            // SAFETY: the three parts make up the row, and the second starts at an aligned address.
            unsafe {
                from.0.copy_to_nonoverlapping(to.0, head);
                for at in (head..tail).step_by(32) {
                    S::stream_32(from.skip::<u8>(at), to.skip::<u8>(at));
                }
                from.0.add(tail).copy_to_nonoverlapping(to.0.add(tail), bytes - tail);
            }
        }
    }
}
