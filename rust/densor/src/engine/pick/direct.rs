//! The commonest indices, `x[i]` and `x[i, j]` on single elements, in one loop that needs no batch of offsets.
//!
//! A loop stops at about the first position that is negative or outside, and leaves the rest to the general way.
//! As there, a position is a snapshot, and used only if that load is inside its axis.

use super::selector::load_position;
use crate::cpu::{Ptr, prefetch};
use crate::memory::snapshot_word;
use crate::tuning::{LISTS_AHEAD, PICKS_AHEAD};
use crate::types::{DType, Number, with_type};
use std::marker::PhantomData;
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
    pub exceeds_cache: bool,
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
            let copy = |picked: Ptr, place: Ptr| place.write(picked.read::<T>());
            match (self.wide, self.outer) {
                (true, None) => self.each::<T, 8, 1>([self.inner], [source, result], range, copy),
                (false, None) => self.each::<T, 4, 1>([self.inner], [source, result], range, copy),
                (true, Some(outer)) => self.each::<T, 8, 2>([self.inner, outer], [source, result], range, copy),
                (false, Some(outer)) => self.each::<T, 4, 2>([self.inner, outer], [source, result], range, copy),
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
            let add = |sum: Ptr, value: Ptr| sum.write(sum.read::<T>().plus(value.read()));
            match (self.wide, self.outer) {
                (true, None) => self.each::<T, 8, 1>([self.inner], [target, values], 0..self.len, add),
                (false, None) => self.each::<T, 4, 1>([self.inner], [target, values], 0..self.len, add),
                (_, Some(_)) => 0,
            }
        })
    }

    /// Visits the leading picks of `range`, each a `T`, with its counterpart in `other`. `lists` start with the inner one.
    #[inline(never)]
    unsafe fn each<T, const W: usize, const K: usize>(
        &self,
        lists: [List; K],
        [origin, other]: [Ptr; 2],
        Range { start, end }: Range<usize>,
        visit: impl Fn(Ptr, Ptr) + Copy,
    ) -> usize {
        let (picks, early) =
            (Picks::<T, W, K> { lists, origin, other, item: PhantomData }, self.len.saturating_sub(PICKS_AHEAD));
        // SAFETY: the caller's promise, and the loops that look ahead stop early enough.
        unsafe {
            let done = match self.exceeds_cache {
                false => start,
                true => picks.turns(start..end.min(early), |at| prefetch(picks.pick(at).0), visit),
            };
            picks.turns(done..end, |_| {}, visit)
        }
    }
}

/// `K` lists of positions of `W` bytes, which pick a `T` each from `origin`, and the contiguous `other` side.
struct Picks<T, const W: usize, const K: usize> {
    lists: [List; K],
    origin: Ptr,
    other: Ptr,
    item: PhantomData<T>,
}

impl<T, const W: usize, const K: usize> Picks<T, W, K> {
    /// The element that a pick is for, and whether it exists.
    #[inline(always)]
    unsafe fn pick(&self, number: usize) -> (Ptr, bool) {
        let lists = &self.lists;
        // SAFETY: the caller's promise that the lists have such a position.
        let positions = lists.map(|list| unsafe { load_position::<W>(list.at.skip::<[u8; W]>(number)) } as u64);
        let positions = positions.map(|position| snapshot_word(position) as usize);
        let row = (1..K).fold(self.origin, |row, k| row.step(positions[k], lists[k].step));
        (row.skip::<T>(positions[0]), (0..K).all(|k| positions[k] < lists[k].size))
    }

    /// Does whole turns from the start of `range`, and gives where it stopped. `foresee` gets a later pick's number.
    #[inline(always)]
    unsafe fn turns(&self, range: Range<usize>, foresee: impl Fn(usize), visit: impl Fn(Ptr, Ptr)) -> usize {
        let mut done = range.start;
        while done + TURN <= range.end {
            // Among so many scattered reads, the hardware falls behind on the contiguous ones.
            for list in &self.lists {
                prefetch(list.at.skip::<[u8; W]>(done + LISTS_AHEAD));
            }
            prefetch(self.other.skip::<T>(done + LISTS_AHEAD));
            // Several are loaded before any store, since a load can have to wait for an earlier store's address.
            let mut picks = [self.origin; TURN];
            for (i, picked) in picks.iter_mut().enumerate() {
                foresee(done + i + PICKS_AHEAD);
                // SAFETY: the caller's promise that the range lies in the lists.
                let (element, true) = (unsafe { self.pick(done + i) }) else { return done };
                *picked = element;
            }
            for (i, picked) in picks.into_iter().enumerate() {
                visit(picked, self.other.skip::<T>(done + i));
            }
            done += TURN;
        }
        done
    }
}
