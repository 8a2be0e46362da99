//! Copies whose stores bypass the cache. [`simd::stream_fence`] must follow before anyone reads them.

use super::caching::Caching;
use super::tile::{Plane, TileCopy};
use crate::simd::{self, Isa, Kernel, LINE, prefetch};
use crate::tuning::AHEAD_BYTES;
use crate::view::Ptr;
use std::ops::Range;

/// Copies contiguous rows of elements of `width` bytes.
///
/// # Safety
/// As [`TileCopy::run`].
pub unsafe fn rows(TileCopy { from, to, extent }: TileCopy, width: usize, caching: Caching) {
    let bytes = extent.cols * width;
    let whole = |row: usize| {
        // The part lines at each end of a row go through the cache.
        let coming = to.element(row + 4, 0);
        prefetch(coming);
        prefetch(coming.skip::<u8>(bytes - 1));
        0..bytes
    };
    // SAFETY: the caller's promise.
    unsafe { spans(from, to, extent.rows, caching, whole) }
}

/// Copies the `span` of bytes that each of so many `rows` has.
///
/// # Safety
/// Both planes are valid for those bytes, and apart.
pub unsafe fn spans(from: Plane, to: Plane, rows: usize, caching: Caching, span: impl Fn(usize) -> Range<usize>) {
    // SAFETY: the caller's promise.
    unsafe { simd::dispatch(Spans(from, to, rows, caching, span)) }
}

struct Spans<Span>(Plane, Plane, usize, Caching, Span);

impl<Span: Fn(usize) -> Range<usize>> Kernel for Spans<Span> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Self(from, to, rows, caching, span) = self;
        for row in 0..rows {
            let (from, to, Range { start, end }) = (from.element(row, 0), to.element(row, 0), span(row));
            let head = end.min(start + to.skip::<u8>(start).0.addr().wrapping_neg() % LINE);
            let tail = end - (end - head) % LINE;
            // SAFETY: the three parts make up the span, and the second starts at an aligned address.
            unsafe {
                let strands = caching.strands((tail - head) / LINE, LINE);
                strands.for_each(
                    (tail - head) / LINE,
                    #[inline(always)]
                    |line| {
                        let at = head + line * LINE;
                        prefetch(from.skip::<u8>(at + AHEAD_BYTES / strands.count));
                        // A load between the stores to one line can look as if it depends on the first, and halve the speed.
                        let line: [[u8; 32]; 2] = from.skip::<u8>(at).read();
                        S::stream_32(Ptr::of(&line[0]), to.skip::<u8>(at));
                        S::stream_32(Ptr::of(&line[1]), to.skip::<u8>(at + 32));
                    },
                );
                for part in [start..head, tail..end].into_iter().filter(|part| !part.is_empty()) {
                    from.skip::<u8>(part.start).0.copy_to_nonoverlapping(to.skip::<u8>(part.start).0, part.len());
                }
            }
        }
    }
}
