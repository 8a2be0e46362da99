//! Sums. Within a block, element `i` is added to lane `i % 16`, and the lanes are then added pairwise.
//! Block totals of floats are added in f64, so that the error does not grow with the length.

use super::fold::{Fetch, Fold};
use super::lines::{GROUP, MOST_LINES};
use crate::engine::nest::parts;
use crate::number::Number;
use crate::view::Ptr;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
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
        let add = |lanes: [T; GROUP], next: [T; GROUP]| std::array::from_fn(|lane| lanes[lane].plus(next[lane]));
        let (whole, mut lanes) = (block.len() / GROUP, [T::default(); GROUP]);
        // SAFETY: elements of the block.
        unsafe {
            for group in 0..whole {
                lanes = add(lanes, elements.skip::<[T; GROUP]>(group).read());
            }
            // Passing the lanes through memory keeps the pairwise order below from shaping the vectors above.
            let lanes = std::hint::black_box(&mut lanes);
            for (lane, sum) in lanes.iter_mut().enumerate().take(block.len() % GROUP) {
                *sum = sum.plus(elements.skip::<T>(whole * GROUP + lane).read());
            }
        }
        for half in [8, 4, 2, 1] {
            for lane in 0..half {
                lanes[lane] = lanes[lane].plus(lanes[lane + half]);
            }
        }
        total.plus(lanes[0].cast())
    }

    #[inline(always)]
    unsafe fn across(totals: &mut [T::Total], fetch: &mut Fetch, block: Range<usize>) {
        // A lane that no element reaches would hold zero, so leaving it out changes nothing.
        let (count, used) = (totals.len().min(MOST_LINES), block.len().min(GROUP));
        let mut lanes = MaybeUninit::<[[T; MOST_LINES]; GROUP]>::uninit();
        let lanes = Ptr(lanes.as_mut_ptr().cast());
        let lane = |number: usize| lanes.skip::<[T; MOST_LINES]>(number);
        // SAFETY: the first group writes the `used` lanes, and rows have `count` elements.
        unsafe {
            for group in parts(block.clone(), GROUP) {
                let rows = fetch(group.clone());
                for number in 0..group.len() {
                    match group.start == block.start {
                        true => {
                            rows.element(number, 0).0.copy_to_nonoverlapping(lane(number).0, count * size_of::<T>())
                        }
                        false => add_row::<T>(lane(number), rows.element(number, 0), count),
                    }
                }
            }
            for half in [8, 4, 2, 1] {
                for number in (0..half).take_while(|number| number + half < used) {
                    add_row::<T>(lane(number), lane(number + half), count);
                }
            }
            for (line, total) in totals[..count].iter_mut().enumerate() {
                *total = total.plus(lanes.skip::<T>(line).read::<T>().cast());
            }
        }
    }
}

#[inline(always)]
unsafe fn add_row<T: Number>(sums: Ptr, row: Ptr, count: usize) {
    for i in 0..count {
        // SAFETY: the caller's promise.
        unsafe { sums.skip::<T>(i).write(sums.skip::<T>(i).read::<T>().plus(row.skip::<T>(i).read())) };
    }
}
