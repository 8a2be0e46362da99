//! Copies whose stores bypass the cache. [`stream_fence`](crate::cpu::stream_fence) must follow before anyone reads them.

use super::rectangle::RectangleCopy;
use crate::cpu::{Isa, LINE, Ptr, RawKernel, dispatch, prefetch};
use crate::tuning::AHEAD_BYTES;

/// Copies contiguous rows of elements of `width` bytes.
///
/// # Safety
/// As [`RectangleCopy::run`].
pub unsafe fn rows(copy: RectangleCopy, width: usize) {
    let flat = copy.from.has_runs(width, copy.extent, true) && copy.to.has_runs(width, copy.extent, true);
    // SAFETY: the caller's promise.
    unsafe { dispatch(Streamed(RectangleCopy { extent: copy.extent.runs(flat), ..copy }, width)) }
}

struct Streamed(RectangleCopy, usize);

impl RawKernel for Streamed {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Self(RectangleCopy { from, to, extent }, width) = self;
        let bytes = extent.cols * width;
        for row in 0..extent.rows {
            // The part lines at each end of a row go through the cache.
            let coming = to.element(row + 4, 0);
            for end in [coming, coming.skip::<u8>(bytes)].into_iter().filter(|end| end.0.addr() % LINE != 0) {
                prefetch(end);
            }
            let (from, to) = (from.element(row, 0), to.element(row, 0));
            let head = bytes.min(to.0.addr().wrapping_neg() % LINE);
            let tail = bytes - (bytes - head) % LINE;
            // SAFETY: the three parts make up the row, and the second starts at an aligned address.
            unsafe {
                for at in (head..tail).step_by(LINE) {
                    prefetch(from.skip::<u8>(at + AHEAD_BYTES));
                    // A load between the stores to one line can look as if it depends on the first, and halve the speed.
                    let line: [[u8; 32]; 2] = from.skip::<u8>(at).read();
                    S::stream_32(Ptr::of(&line[0]), to.skip::<u8>(at));
                    S::stream_32(Ptr::of(&line[1]), to.skip::<u8>(at + 32));
                }
                for part in [0..head, tail..bytes].into_iter().filter(|part| !part.is_empty()) {
                    from.skip::<u8>(part.start).0.copy_to_nonoverlapping(to.skip::<u8>(part.start).0, part.len());
                }
            }
        }
    }
}
