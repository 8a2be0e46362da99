//! The greatest or least element, and where it first occurs. As in PyTorch, the first NaN beats everything.

use super::call::AxisCall;
use crate::engine::lines::{Fold, GROUP, MOST_LINES, PerLine, Reader};
use crate::layout::parts;
use crate::memory::{SharedSlice, snapshot_word};
use crate::types::{Bool, Number, Result, with_type};
use std::hint::select_unpredictable;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Gives each line's best value, or its position if it `LOCATES`.
pub fn extreme<const GREATEST: bool, const LOCATES: bool>(call: &AxisCall) -> Result<()> {
    with_type!(call.input.dtype()?, T => find::<T, GREATEST>(call, LOCATES)).map(drop)
}

/// Whether `ANY` element is true, or else all are: the greatest bool, or the least.
pub fn truth<const ANY: bool>(call: &AxisCall) -> Result<()> {
    find::<Bool, ANY>(call, false).map(drop)
}

/// Gives each line's best value and its position, and tells whether any value is NaN.
pub fn best<const GREATEST: bool>(call: &AxisCall) -> Result<bool> {
    with_type!(call.input.dtype()?, T => find::<T, GREATEST>(call, false))
}

fn find<T: Number, const GREATEST: bool>(call: &AxisCall, only_locates: bool) -> Result<bool> {
    // Of a float's two zeros, the first wins.
    let (any_order, has_nan) = (!only_locates && !T::DTYPE.is_float(), AtomicBool::new(false));
    call.reduce::<Extreme<T, GREATEST>>(T::DTYPE, any_order, &|panel, best| {
        if only_locates || call.positions.is_some() {
            panel.store(
                usize::from(!only_locates),
                PerLine::empty().fill(best.len(), |line| best[line].position as i64),
            );
        }
        if !only_locates {
            let mut values = PerLine::empty();
            panel.store(0, values.fill(best.len(), |line| best[line].value));
            if values.iter().fold(false, |any, value| any | value.is_nan()) {
                has_nan.store(true, Relaxed);
            }
        }
    })?;
    Ok(has_nan.into_inner())
}

/// Elements that are compared at a time along a line.
const LANES: usize = 16;

#[derive(Clone, Copy)]
pub struct Best<T> {
    pub value: T,
    pub position: usize,
}

/// Unless it `LOCATES`, it may give any position, and either of two zeros.
pub struct Extreme<T, const GREATEST: bool, const LOCATES: bool = true>(PhantomData<T>);

impl<T: Number, const GREATEST: bool, const LOCATES: bool> Extreme<T, GREATEST, LOCATES> {
    #[inline(always)]
    fn beats(x: T, best: T) -> bool {
        let no_better = if GREATEST { x.less_or_equal(best) } else { best.less_or_equal(x) };
        !(no_better | best.is_nan())
    }

    /// A value that ties with the better of the two.
    #[inline(always)]
    fn better(a: T, b: T) -> T {
        let b_wins = if GREATEST { a.less(b) } else { b.less(a) };
        (if b_wins { b } else { a }).nan_if(b.is_nan())
    }

    #[inline(always)]
    fn halve<const N: usize>(lanes: &[T]) -> [T; N] {
        let mut halved = [T::default(); N];
        for (lane, best) in halved.iter_mut().enumerate() {
            *best = Self::better(lanes[lane], lanes[lane + N]);
        }
        halved
    }
}

impl<T: Number, const GREATEST: bool, const LOCATES: bool> Fold for Extreme<T, GREATEST, LOCATES> {
    type Item = T;
    type Total = Best<T>;
    const NOTHING: Best<T> = Best { value: if GREATEST { T::LEAST } else { T::GREATEST }, position: 0 };
    const EXACT: bool = true;

    #[inline(always)]
    fn is_settled(total: Best<T>) -> bool {
        !T::DTYPE.is_float() && total.value.equal(if GREATEST { T::GREATEST } else { T::LEAST })
    }

    #[inline(always)]
    fn merge(earlier: Best<T>, later: Best<T>) -> Best<T> {
        select_unpredictable(Self::beats(later.value, earlier.value), later, earlier)
    }

    /// Finds the block's best value first, and looks for its position only if it beats the total.
    #[inline(always)]
    fn along(total: Best<T>, block: SharedSlice<T>, start: usize) -> Best<T> {
        let (len, mut best) = (block.len(), total.value);
        if len >= LANES {
            let mut lanes = block.load::<LANES>(len - LANES);
            for group in 0..len / LANES {
                let next = block.load::<LANES>(group * LANES);
                for lane in 0..LANES {
                    lanes[lane] = Self::better(lanes[lane], next[lane]);
                }
            }
            // As in `Sum::along`, the trip through memory keeps the loop above in whole vectors.
            let lanes = std::hint::black_box(lanes);
            best = Self::halve::<1>(&Self::halve::<2>(&Self::halve::<4>(&Self::halve::<8>(&lanes))))[0];
        } else {
            (0..len).for_each(|i| best = Self::better(best, block.get(i)));
        }
        if !Self::beats(best, total.value) {
            return total;
        } else if !LOCATES {
            return Best { value: best, ..total };
        }
        let mut first = u32::MAX;
        for i in 0..len {
            first = first.min(i as u32 | u32::from(Self::beats(best, block.get(i))).wrapping_neg());
        }
        // There is none only if another thread has changed the line.
        let first = (snapshot_word(first.into()) as usize).min(len - 1);
        Best { value: block.get(first).canonical(), position: start + first }
    }

    #[inline(always)]
    fn across(totals: &mut [Best<T>], reader: &mut Reader<T>, block: Range<usize>) {
        let count = totals.len().min(MOST_LINES);
        let (mut values, mut places) = ([Self::NOTHING.value; MOST_LINES], [0u32; MOST_LINES]);
        for group in parts(block.clone(), GROUP) {
            let rows = reader.fetch(group.clone());
            // Four rows at a time, in registers. Past the end the last row repeats, and cannot beat itself.
            for first in (0..group.len()).step_by(4) {
                let row = |i: usize| {
                    let row = (first + i).min(group.len() - 1);
                    (rows.row(row).slice(0..count), (group.start + row - block.start) as u32)
                };
                let four = [row(0), row(1), row(2), row(3)];
                for line in 0..count {
                    let (mut value, mut place) = (values[line], places[line]);
                    for &(row, number) in &four {
                        let x = row.get(line);
                        let beats = Self::beats(x, value);
                        (value, place) =
                            (select_unpredictable(beats, x, value), select_unpredictable(beats, number, place));
                    }
                    values[line] = value;
                    if LOCATES {
                        places[line] = place;
                    }
                }
            }
        }
        for (line, total) in totals[..count].iter_mut().enumerate() {
            let best = Best { value: values[line].canonical(), position: block.start + places[line] as usize };
            *total = if block.start == 0 { best } else { Self::merge(*total, best) };
        }
    }
}
