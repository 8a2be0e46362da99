//! Contiguous elements that are only ever read by value, since they may be unaligned and raced on.

use super::snapshot::snapshot_word;
use crate::cpu::{Isa, Ptr};
use crate::types::{Bool, Number};
use std::marker::PhantomData;
use std::ops::Range;

/// Elements to read. They are not [snapshots](super::snapshot): a value from here never chooses an address.
#[derive(Clone, Copy)]
pub struct SharedSlice<'a, T> {
    at: Ptr,
    len: usize,
    elements: PhantomData<&'a T>,
}

impl<'a, T: Number> From<&'a [T]> for SharedSlice<'a, T> {
    #[inline(always)]
    fn from(own: &'a [T]) -> Self {
        Self { at: Ptr::of(own.as_ptr()), len: own.len(), elements: PhantomData }
    }
}

impl<'a, T: Number> SharedSlice<'a, T> {
    /// # Safety
    /// So many elements stay readable for `'a`.
    #[inline(always)]
    pub unsafe fn new(at: Ptr, len: usize) -> Self {
        Self { at, len, elements: PhantomData }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn slice(self, range: Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= self.len);
        Self { at: self.at.skip::<T>(range.start), len: range.end - range.start, ..self }
    }

    /// The `N` elements from number `first` on.
    #[inline(always)]
    pub fn load<const N: usize>(self, first: usize) -> [T; N] {
        assert!(N <= self.len && first <= self.len - N);
        // SAFETY: just checked, and every bit pattern is a number.
        unsafe { self.at.skip::<T>(first).read() }
    }

    #[inline(always)]
    pub fn get(self, number: usize) -> T {
        self.load::<1>(number)[0]
    }
}

impl SharedSlice<'_, Bool> {
    /// A [snapshot](snapshot_word) of one bit for each of the 64 elements from number `first` on, or of those there are.
    #[inline(always)]
    pub fn truths<S: Isa>(self, _: S, first: usize) -> u64 {
        let rest = self.slice(first..self.len);
        snapshot_word(match rest.len {
            // SAFETY: the value proves that the CPU has `S`, and there are 64 elements.
            64.. => unsafe { S::nonzero_bits(rest.at) },
            len => (0..len).fold(0, |bits, i| bits | u64::from(rest.get(i).get()) << i),
        })
    }
}
