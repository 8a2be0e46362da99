//! The commonest indices, `x[i]` and `x[i, j]` on single elements, in one loop that needs no batch of offsets.
//!
//! A loop stops at about the first position that is negative or outside, and leaves the rest to the general way.
//! As there, a position is loaded once, and used only if that load is inside its axis.

use super::positions::load;
use crate::dtype::{DType, with_type};
use crate::number::Number;
use crate::simd::prefetch;
use crate::tuning::FAR_PICKS_AHEAD;
use crate::view::Ptr;
use std::ops::Range;

/// Elements in a turn of a loop.
const TURN: usize = 4;

/// Contiguous positions into an axis of `size`, whose elements are `step` bytes apart.
#[derive(Clone, Copy)]
pub struct List {
    pub at: Ptr,
    pub size: usize,
    pub step: isize,
}

/// Lists of `len` positions each.
#[derive(Clone, Copy)]
pub struct Direct {
    pub outer: Option<List>,
    /// The list into a contiguous axis.
    pub inner: List,
    pub len: usize,
    /// Whether the positions are i64, and not i32.
    pub wide: bool,
    /// Whether the picked elements are unlikely to be in a core's own caches.
    pub far: bool,
}

impl Direct {
    /// Copies the leading picks of `range` to their places in `result`, and gives where it stopped.
    ///
    /// # Safety
    /// `source` is the origin of the indexed axes. `result` is apart from it, with room for `len` elements.
    pub unsafe fn read(&self, source: Ptr, result: Ptr, range: Range<usize>) -> usize {
        // SAFETY: the caller's promise, and the step is the elements' size.
        unsafe {
            match self.inner.step {
                1 => self.read_as::<u8>(source, result, range),
                2 => self.read_as::<u16>(source, result, range),
                4 => self.read_as::<u32>(source, result, range),
                8 => self.read_as::<u64>(source, result, range),
                _ => range.start,
            }
        }
    }

    unsafe fn read_as<T: Copy>(&self, source: Ptr, result: Ptr, range: Range<usize>) -> usize {
        // SAFETY: the caller's promise.
        unsafe {
            let copy = move |picked: Ptr, number: usize| result.skip::<T>(number).write(picked.read::<T>());
            match (self.wide, self.outer) {
                (true, None) => self.each::<T, 8, 1>([self.inner], source, range, copy),
                (false, None) => self.each::<T, 4, 1>([self.inner], source, range, copy),
                (true, Some(outer)) => self.each::<T, 8, 2>([self.inner, outer], source, range, copy),
                (false, Some(outer)) => self.each::<T, 4, 2>([self.inner, outer], source, range, copy),
            }
        }
    }

    /// Adds the leading `values` to what a lone list picks, in order, and gives how many it added.
    ///
    /// # Safety
    /// `target` is the writable origin of the indexed axis, and `values` holds `len` elements. Both are of `dtype`.
    pub unsafe fn add(&self, target: Ptr, values: Ptr, dtype: DType) -> usize {
        // SAFETY: the caller's promise.
        with_type!(dtype, T => unsafe {
            let add = move |sum: Ptr, number: usize| sum.write(sum.read::<T>().plus(values.skip::<T>(number).read()));
            match (self.wide, self.outer) {
                (true, None) => self.each::<T, 8, 1>([self.inner], target, 0..self.len, add),
                (false, None) => self.each::<T, 4, 1>([self.inner], target, 0..self.len, add),
                (_, Some(_)) => 0,
            }
        })
    }

    /// Visits the leading picks of `range`, each a `T`, with its number. `lists` start with the inner one.
    #[inline(never)]
    unsafe fn each<T, const W: usize, const K: usize>(
        &self,
        lists: [List; K],
        origin: Ptr,
        Range { start: mut done, end }: Range<usize>,
        visit: impl Fn(Ptr, usize),
    ) -> usize {
        // The element that a pick is for, and whether it exists.
        let pick = |number: usize| {
            // SAFETY: every `number` below is less than `len`.
            let positions = lists.map(|list| unsafe { load::<W>(list.at.skip::<[u8; W]>(number)) } as usize);
            let row = (1..K).fold(origin, |row, k| row.at((positions[k] as isize).wrapping_mul(lists[k].step)));
            (row.at(positions[0].wrapping_mul(size_of::<T>()) as isize), (0..K).all(|k| positions[k] < lists[k].size))
        };
        let mut turns = |end: usize, prefetches: bool| {
            while done + TURN <= end {
                // Several are loaded before any store, since a load can have to wait for an earlier store's address.
                let mut picks = [origin; TURN];
                for (i, picked) in picks.iter_mut().enumerate() {
                    if prefetches {
                        prefetch(pick(done + i + FAR_PICKS_AHEAD).0);
                    }
                    let (element, true) = pick(done + i) else { return };
                    *picked = element;
                }
                for picked in picks {
                    visit(picked, done);
                    done += 1;
                }
            }
        };
        if self.far {
            turns(end.min(self.len.saturating_sub(FAR_PICKS_AHEAD)), true);
        }
        turns(end, false);
        done
    }
}
