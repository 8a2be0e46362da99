//! Sums, in an order that is fast both along a line and across many.
//!
//! A block is taken 32 elements at a time, padded with zeros. Of those, four that are 8 apart are added pairwise
//! into each of 8 lanes, and at the end the lanes are added pairwise. Block totals of floats are added in f64,
//! so the error does not grow with the length.

use super::fold::{Fetch, Fold};
use super::lines::{GROUP, MOST_LINES};
use crate::cpu::Ptr;
use crate::layout::parts;
use crate::memory::Room;
use crate::types::Number;
use std::marker::PhantomData;
use std::ops::Range;

pub trait Addend: Number + Default {
    type Total: Number;
    const ZERO: Self::Total;
}

impl Addend for f32 {
    type Total = f64;
    const ZERO: f64 = 0.0;
}

impl Addend for f64 {
    type Total = f64;
    const ZERO: f64 = 0.0;
}

impl Addend for i64 {
    type Total = i64;
    const ZERO: i64 = 0;
}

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
    type Total = T::Total;
    const NOTHING: T::Total = T::ZERO;

    #[inline(always)]
    fn merge(earlier: T::Total, later: T::Total) -> T::Total {
        earlier.plus(later)
    }

    #[inline(always)]
    unsafe fn along(total: T::Total, elements: Ptr, block: Range<usize>) -> T::Total {
        let (whole, mut lanes) = (block.len() / GROUP, [T::default(); LANES]);
        // SAFETY: elements of the block, or of the padded copy of its end.
        unsafe {
            let mut add = |group: Ptr| {
                lanes = std::array::from_fn(|lane| add_four(lanes[lane], |i| group.skip::<T>(lane + i * LANES).read()));
            };
            for group in 0..whole {
                add(elements.skip::<[T; GROUP]>(group));
            }
            let (rest, mut padded) = (block.len() % GROUP, [T::default(); GROUP]);
            if rest > 0 {
                elements
                    .skip::<[T; GROUP]>(whole)
                    .0
                    .copy_to_nonoverlapping(padded.as_mut_ptr().cast(), rest * size_of::<T>());
                add(Ptr::of(&padded));
            }
        }
        // A trip through memory keeps the pairwise order below from shaping the vectors above.
        let lanes = std::hint::black_box(lanes);
        total.plus(add_lanes(|lane| lanes[lane]).cast())
    }

    #[inline(always)]
    unsafe fn across(totals: &mut [T::Total], fetch: &mut Fetch, block: Range<usize>) {
        static ZEROS: [u64; MOST_LINES] = [0; MOST_LINES];
        let (count, zeros) = (totals.len().min(MOST_LINES), Ptr::of(&ZEROS));
        let mut room = Room::<[[T; MOST_LINES]; LANES]>::new();
        let room = room.address();
        let mut lanes = [zeros; LANES];
        // SAFETY: rows and lanes have `count` elements, and a lane is `zeros` until it has been written.
        unsafe {
            for group in parts(block, GROUP) {
                let rows = fetch(group.clone());
                for (lane, sums) in lanes.iter_mut().enumerate().take(group.len()) {
                    let four = [0, 1, 2, 3]
                        .map(|i| lane + i * LANES)
                        .map(|row| if row < group.len() { rows.element(row, 0) } else { zeros });
                    let own = room.skip::<T>(lane * count);
                    if *sums == zeros {
                        own.0.write_bytes(0, count * size_of::<T>());
                        *sums = own;
                    }
                    for line in 0..count {
                        own.skip::<T>(line)
                            .write(add_four(own.skip::<T>(line).read::<T>(), |i| four[i].skip::<T>(line).read()));
                    }
                }
            }
            for (line, total) in totals[..count].iter_mut().enumerate() {
                *total = total.plus(add_lanes(|lane| lanes[lane].skip::<T>(line).read::<T>()).cast());
            }
        }
    }
}
