//! A running total along each line, strictly from its first element to its last.

use super::map::{Map, Piece};
use super::panels::PerLine;
use crate::cpu::{Isa, Ptr, RawKernel, dispatch};
use crate::memory::{Plane, snapshot};
use crate::types::Number;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// The totals so far of a panel's lines, and the step from one to the next. Pieces must come in order.
pub struct Running<'a, A, Step>(pub Mutex<PerLine<A>>, pub &'a Step);

impl<T: Number, A: Number, Step: Fn(A, T) -> A + Sync> Map<T> for Running<'_, A, Step> {
    unsafe fn run(&self, piece: Piece) {
        let mut totals = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        assert_eq!(totals.len(), if piece.across { piece.extent.cols } else { piece.extent.rows });
        // SAFETY: the caller's promise, and there is a total for each line.
        unsafe { dispatch(Scan { piece, totals: &mut totals, step: self.1, item: PhantomData }) }
    }
}

struct Scan<'a, T, A, Step> {
    piece: Piece,
    totals: &'a mut [A],
    step: &'a Step,
    item: PhantomData<T>,
}

impl<T: Number, A: Number, Step: Fn(A, T) -> A> RawKernel for Scan<'_, T, A, Step> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(mut self) {
        let (Piece { from, to, extent, across, .. }, lines) = (self.piece, self.totals.len());
        // SAFETY: each call is for lines of the piece.
        unsafe {
            if across {
                for row in 0..extent.rows {
                    let column =
                        |plane: Plane| Plane { at: plane.element(row, 0), row: size_of::<T>() as isize, ..plane };
                    let done = self.advance::<8>(0..lines, column(from), column(to), 1);
                    self.advance::<1>(done..lines, column(from), column(to), 1);
                }
            } else {
                // Several lines at a time, since each step waits for the one before.
                let done = self.advance::<4>(0..lines, from, to, extent.cols);
                let done = self.advance::<2>(done..lines, from, to, extent.cols);
                self.advance::<1>(done..lines, from, to, extent.cols);
            }
        }
    }
}

impl<T: Number, A: Number, Step: Fn(A, T) -> A> Scan<'_, T, A, Step> {
    /// Goes through `len` contiguous elements of each row, `N` rows at a time. Gives the first row that is left.
    #[inline(always)]
    unsafe fn advance<const N: usize>(&mut self, lines: Range<usize>, from: Plane, to: Plane, len: usize) -> usize {
        let (groups, left) = self.totals[lines.clone()].as_chunks_mut::<N>();
        for (number, group) in groups.iter_mut().enumerate() {
            let at = |plane: Plane, lane: usize, i| plane.element(lines.start + number * N + lane, 0).skip::<T>(i);
            let mut totals = *group;
            for i in 0..len {
                // SAFETY: the caller's promise. All are read before any is written, so they may be in place.
                unsafe {
                    for (lane, total) in totals.iter_mut().enumerate() {
                        *total = (self.step)(*total, at(from, lane, i).read());
                    }
                    for (lane, total) in totals.iter().enumerate() {
                        at(to, lane, i).write(total.cast::<T>());
                    }
                }
            }
            *group = totals;
            // This keeps the compiler from vectorising a second time, across the groups.
            snapshot(Ptr::NULL);
        }
        lines.end - left.len()
    }
}
