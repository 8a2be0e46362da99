//! Sums, in an order that is fast both along a line and across many.
//!
//! A block is taken 32 elements at a time, padded with zeros. Of those, four that are 8 apart are added pairwise
//! into each of 8 lanes, and at the end the lanes are added pairwise. Block totals of floats are added in f64,
//! so the error does not grow with the length.

use super::call::AxisCall;
use crate::engine::lines::{Fold, GROUP, MOST_LINES, Reader};
use crate::layout::parts;
use crate::math::{Exp, Real};
use crate::memory::{SharedSlice, Stacked};
use crate::types::{Number, Result, with_type};
use std::marker::PhantomData;
use std::ops::Range;

pub fn sum(call: &AxisCall) -> Result<()> {
    // PyTorch rounds to f16 or bf16 before it sums, but not before it averages.
    let asked = call.values.dtype()?;
    if !asked.is_float() {
        return call.reduce::<Sum<i64>>(asked, true, &|panel, sums| panel.store(0, sums));
    }
    with_type!(asked.compute(), T in [F32 F64] => call.reduce::<Sum<T>>(asked, false, &|panel, sums| panel.store(0, sums)))
}

pub fn mean(call: &AxisCall) -> Result<()> {
    let size = call.size as f64;
    with_type!(call.values.dtype()?.compute(), T in [F32 F64] => call.reduce::<Sum<T>>(T::DTYPE, false, &|panel, sums| {
        sums.iter_mut().for_each(|sum| *sum /= size);
        panel.store(0, sums);
    }))
}

pub trait Addend: Number {
    type Total: Number;
    const NO_TOTAL: Self::Total;
    const ZEROS: &[Self; MOST_LINES];
}

macro_rules! addends {
    ($($addend:ty => $total:ty),+) => {$(
        impl Addend for $addend {
            type Total = $total;
            const NO_TOTAL: $total = 0 as $total;
            const ZEROS: &[Self; MOST_LINES] = &[0 as $addend; MOST_LINES];
        }
    )+};
}

addends!(f32 => f64, f64 => f64, i64 => i64);

/// `f32` or `f64`.
pub trait Float: Addend<Total = f64> + Exp + Real {}

impl<T: Addend<Total = f64> + Exp + Real> Float for T {}

const LANES: usize = GROUP / 4;

#[inline(always)]
fn add_four<T: Number>(lane: T, element: impl Fn(usize) -> T) -> T {
    lane.plus(element(0).plus(element(1)).plus(element(2).plus(element(3))))
}

#[inline(always)]
fn add_lanes<T: Number>(lane: impl Fn(usize) -> T) -> T {
    let pair = |first: usize| lane(first).plus(lane(first + 4));
    pair(0).plus(pair(2)).plus(pair(1).plus(pair(3)))
}

pub struct Sum<T>(PhantomData<T>);

impl<T: Addend> Fold for Sum<T> {
    type Item = T;
    type Total = T::Total;
    const NOTHING: T::Total = T::NO_TOTAL;
    const EXACT: bool = !T::DTYPE.is_float();

    #[inline(always)]
    fn merge(earlier: T::Total, later: T::Total) -> T::Total {
        earlier.plus(later)
    }

    #[inline(always)]
    fn along(total: T::Total, block: SharedSlice<T>, _: usize) -> T::Total {
        let (whole, mut lanes) = (block.len() / GROUP, [T::default(); LANES]);
        let mut add = |group: [T; GROUP]| {
            for (lane, sum) in lanes.iter_mut().enumerate() {
                *sum = add_four(*sum, |i| group[lane + i * LANES]);
            }
        };
        for group in 0..whole {
            add(block.load(group * GROUP));
        }
        let (rest, mut padded) = (block.slice(whole * GROUP..block.len()), [T::default(); GROUP]);
        if rest.len() > 0 {
            padded[..rest.len()].iter_mut().enumerate().for_each(|(i, x)| *x = rest.get(i));
            add(padded);
        }
        // A trip through memory keeps the pairwise order below from shaping the vectors above.
        let lanes = std::hint::black_box(lanes);
        total.plus(add_lanes(|lane| lanes[lane]).cast())
    }

    #[inline(always)]
    fn across(totals: &mut [T::Total], reader: &mut Reader<T>, block: Range<usize>) {
        let (count, len, zeros) = (totals.len(), block.len(), SharedSlice::from(&T::ZEROS[..]));
        let (mut room, mut lanes) = (Stacked::<T, { LANES * MOST_LINES }>::empty(), [zeros; LANES]);
        if len <= LANES {
            // Each lane would hold one element. Adding zeros to it changes only the sign of a zero, which a total loses.
            let rows = reader.fetch(block.clone());
            (0..len).for_each(|lane| lanes[lane] = rows.row(lane));
        } else {
            let sums = room.fill(LANES * count, |_| T::default());
            for group in parts(block, GROUP) {
                let rows = reader.fetch(group.clone());
                for lane in 0..group.len().min(LANES) {
                    let row = |row: usize| if row < group.len() { rows.row(row) } else { zeros }.slice(0..count);
                    let four = [row(lane), row(lane + LANES), row(lane + 2 * LANES), row(lane + 3 * LANES)];
                    for (line, sum) in sums[lane * count..][..count].iter_mut().enumerate() {
                        *sum = add_four(*sum, |i| four[i].get(line));
                    }
                }
            }
            for (lane, row) in lanes.iter_mut().enumerate() {
                *row = room[lane * count..].into();
            }
        }
        lanes.iter_mut().for_each(|lane| *lane = lane.slice(0..count));
        match len {
            ..=2 => add_to(
                totals,
                #[inline(always)]
                |line| lanes[0].get(line).plus(lanes[1].get(line)),
            ),
            3 | 4 => add_to(
                totals,
                #[inline(always)]
                |line| {
                    let pair = |first: usize| lanes[first].get(line).plus(lanes[first + 2].get(line));
                    pair(0).plus(pair(1))
                },
            ),
            _ => add_to(
                totals,
                #[inline(always)]
                |line| add_lanes(|lane| lanes[lane].get(line)),
            ),
        }
    }
}

/// Adds each line's sum of one block to its total.
#[inline(always)]
fn add_to<T: Addend>(totals: &mut [T::Total], sum: impl Fn(usize) -> T) {
    for (line, total) in totals.iter_mut().enumerate() {
        *total = total.plus(sum(line).cast());
    }
}
