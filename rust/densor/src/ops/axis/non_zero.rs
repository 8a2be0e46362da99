//! Counts and lists the elements that are not zero.
//!
//! One pass counts those of each piece, which tells every thread of the next where its results go. The elements may
//! change between the two, so the second never writes more than was counted, and fails on fewer.

use crate::cpu::{Isa, Vectorised, pool, vectorised};
use crate::engine::lines::Flat;
use crate::engine::{MatrixMut, write_apart};
use crate::memory::{Output, SharedSlice, Stacked, View};
use crate::tuning::BATCH;
use crate::types::{Bool, DType, Fault, Result, shape};
use arrayvec::ArrayVec;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The least elements in a piece.
const LEAST_PIECE: usize = 16 << 10;

/// The pieces that are counted apart, so that threads can share them.
const PIECES: usize = 128;

/// The elements of a piece.
fn piece(number: usize, len: usize) -> Range<usize> {
    let size = len.div_ceil(PIECES).next_multiple_of(LEAST_PIECE);
    len.min(number * size)..len.min((number + 1) * size)
}

/// The count of each piece that can have elements.
fn tally(flat: &Flat, input: &View) -> Result<ArrayVec<usize, PIECES>> {
    let pieces = PIECES.min(input.len().div_ceil(LEAST_PIECE));
    let counts: ArrayVec<_, PIECES> = (0..pieces).map(|_| AtomicUsize::new(0)).collect();
    pool::split(pieces, flat.bytes(), |mut numbers| {
        numbers.try_for_each(|number| {
            flat.runs(piece(number, input.len()), &mut |run, _| {
                counts[number].fetch_add(vectorised(Count(run)), Relaxed);
            })
        })
    })?;
    Ok(counts.into_iter().map(AtomicUsize::into_inner).collect())
}

/// The number of elements that are not zero.
pub fn count_non_zero(input: View) -> Result<usize> {
    shape::check_visits(input.dims())?;
    Ok(tally(&Flat::new(input, true), &input)?.iter().sum())
}

/// Gives the index of each element that is not zero as a row, in row-major order.
pub fn non_zero(input: View, output: Output) -> Result<()> {
    shape::check_visits(input.dims())?;
    let flat = Flat::new(input, false);
    let tally = tally(&flat, &input)?;
    let before = |number: usize| tally[..number].iter().sum::<usize>();
    let destination = &output.place(DType::I64, &[before(tally.len()), input.rank()])?;
    if destination.len() == 0 {
        return Ok(());
    }
    write_apart([input], destination, |destination| {
        let rows = MatrixMut::of(destination, Some(0), Some(1), 0)?;
        pool::split(tally.len(), flat.bytes().saturating_add(8 * destination.len()), |numbers| {
            let (next, end) = (before(numbers.start), before(numbers.end));
            let mut list = List { dims: input.dims(), rows, next, end, batch: [0; BATCH + 64], filled: 0 };
            for number in numbers.filter(|&number| tally[number] > 0) {
                flat.runs(piece(number, input.len()), &mut |run, first| vectorised(Find(run, first, &mut list)))?;
            }
            list.flush();
            if list.next == end { Ok(()) } else { Err(Fault::IndexChanged.into()) }
        })
    })
}

struct Count<'a>(SharedSlice<'a, Bool>);

impl Vectorised for Count<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) -> usize {
        let mut count = 0;
        for word in 0..self.0.len().div_ceil(64) {
            count += self.0.truths(isa, 64 * word).count_ones() as usize;
        }
        count
    }
}

/// Row-major positions on their way to the rows from `next` to `end`.
struct List<'a> {
    dims: &'a [usize],
    rows: MatrixMut<'a>,
    next: usize,
    end: usize,
    batch: [usize; BATCH + 64],
    filled: usize,
}

impl List<'_> {
    #[inline(never)]
    fn flush(&mut self) {
        let count = std::mem::take(&mut self.filled);
        let rows = self.next..self.next + count;
        self.next = rows.end;
        if rows.end > self.end {
            return;
        }
        for (axis, &size) in self.dims.iter().enumerate().rev() {
            let mut room = Stacked::<i64, { BATCH + 64 }>::empty();
            let indices = room.fill(count, |i| self.batch[i] as i64);
            // What is left at the first axis is its index.
            for (i, index) in indices.iter_mut().enumerate().filter(|_| axis > 0) {
                (*index, self.batch[i]) = ((self.batch[i] % size) as i64, self.batch[i] / size);
            }
            self.rows.part(rows.clone(), axis..axis + 1).transposed().write(indices, count);
        }
    }
}

/// Adds to a list the true elements of a run, given the position of its first.
struct Find<'a, 'l>(SharedSlice<'a, Bool>, usize, &'a mut List<'l>);

impl Vectorised for Find<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) {
        let Self(run, first, list) = self;
        for word in 0..run.len().div_ceil(64) {
            let mut bits = run.truths(isa, 64 * word);
            let (room, count) = (&mut list.batch[list.filled..][..64], bits.count_ones() as usize);
            // Four at a time, wanted or not, since a branch for each bit cannot be predicted.
            for four in room.as_chunks_mut::<4>().0 {
                for position in four {
                    *position = first + 64 * word + bits.trailing_zeros() as usize;
                    bits &= bits.wrapping_sub(1);
                }
                if bits == 0 {
                    break;
                }
            }
            list.filled += count;
            if list.filled >= BATCH {
                list.flush();
            }
        }
    }
}
