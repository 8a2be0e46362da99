//! Transfers a contiguous row at each offset, asking for each a little early: the hardware cannot guess where it is.

use super::batch::{ALL, Batch, Transfer};
use crate::cpu::{Isa, LINE, Ptr, RawKernel, dispatch, prefetch, prefetch_lines};
use crate::engine::chunk::{copy_bytes, copy_lines};
use crate::tuning::{AHEAD_BYTES, BATCH, SHORT_ROW_BYTES};
use crate::types::{Number, with_type};
use std::marker::PhantomData;
use std::mem::MaybeUninit;

/// A row's start on the picked side, then on the other.
type Sides = [Ptr; 2];

/// # Safety
/// As [`Transfer::apply`], for a batch that [has long rows](Transfer::has_long_rows) of so many `bytes`.
#[inline(never)]
pub unsafe fn transfer(transfer: Transfer, batch: &Batch, bytes: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        match transfer {
            Transfer::Add(dtype) => with_type!(dtype, T => dispatch(AddRows::<T>(batch, PhantomData))),
            _ if bytes <= SHORT_ROW_BYTES => dispatch(ShortRows(transfer, batch, bytes)),
            _ => each_row(batch, 2, |sides, coming| {
                coming.into_iter().for_each(|row| prefetch_lines(row, 8));
                let [from, to] = from_and_to(transfer, sides);
                copy_bytes(from, to, bytes);
            }),
        }
    }
}

#[inline(always)]
fn from_and_to(transfer: Transfer, [picked, other]: Sides) -> [Ptr; 2] {
    if transfer == Transfer::Read { [picked, other] } else { [other, picked] }
}

/// Visits each owned row, with the one so many `ahead`, or else the last.
#[inline(always)]
fn each_row(batch: &Batch, ahead: usize, visit: impl Fn(Sides, Sides)) {
    let Batch { offsets, owned, repeat, other_step, .. } = *batch;
    // Rows that start in the same 16 KiB have one owner, so that threads seldom write to one cache line.
    let hash = |offset: isize| (((offset >> 14) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
    let mut numbers = [MaybeUninit::<usize>::uninit(); BATCH];
    let numbers = (owned != ALL).then(|| {
        let mut count = 0;
        for (number, &offset) in offsets.iter().enumerate() {
            numbers[count].write(number);
            count += usize::from((owned.0..=owned.1).contains(&hash(offset)));
        }
        // SAFETY: the first `count` are written.
        unsafe { numbers[..count].assume_init_ref() }
    });
    let count = numbers.map_or(offsets.len(), <[usize]>::len);
    for turn in 0..repeat.len {
        let (picked, other) = (batch.picked.step(turn, repeat.steps[0]), batch.other.step(turn, repeat.steps[1]));
        let row = |at: usize| {
            let number = numbers.map_or(at, |numbers| numbers[at]);
            [picked.at(offsets[number]), other.step(number, other_step)]
        };
        for at in 0..count {
            visit(row(at), row((at + ahead).min(count - 1)));
        }
    }
}

/// Copies rows of more than a cache line, and with each line asks for one of a later pair.
struct ShortRows<'a>(Transfer, &'a Batch<'a>, usize);

impl RawKernel for ShortRows<'_> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Self(transfer, batch, bytes) = self;
        each_row(
            batch,
            AHEAD_BYTES.div_ceil(bytes),
            #[inline(always)]
            |sides, coming| {
                let [from, to] = from_and_to(transfer, sides);
                prefetch(coming[0]);
                // SAFETY: the caller's promise.
                unsafe {
                    copy_lines(from, to, bytes, |at| coming.into_iter().for_each(|row| prefetch(row.skip::<u8>(at))))
                };
            },
        );
    }
}

/// Adds rows of more than a cache line to the picked ones, and with each line asks for one of a later pair.
struct AddRows<'a, T>(&'a Batch<'a>, PhantomData<T>);

impl<T: Number> RawKernel for AddRows<'_, T> {
    type Output = ();
    const WIDEST: bool = true;

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let (size, bytes) = (size_of::<T>(), self.0.run.len * size_of::<T>());
        each_row(
            self.0,
            if bytes <= SHORT_ROW_BYTES { 2 } else { 0 },
            #[inline(always)]
            // SAFETY: bytes within the rows. The `asm!` is no instruction: it keeps each line's sums one block.
            |[sums, values], coming| unsafe {
                let line = std::convert::identity(
                    #[inline(always)]
                    |at: usize| {
                        coming.into_iter().for_each(|row| prefetch(row.skip::<u8>(at)));
                        let (mut line, [sums, values]) = ([0u8; LINE], [sums, values].map(|row| row.skip::<u8>(at)));
                        for i in 0..LINE / size {
                            let sum = sums.skip::<T>(i).read::<T>().plus(values.skip::<T>(i).read());
                            Ptr(line.as_mut_ptr()).skip::<T>(i).write(sum);
                        }
                        line
                    },
                );
                // The aligned lines overlap the first and the last, which are therefore computed before and stored after.
                let (first, last) = (line(0), line(bytes - LINE));
                let mut at = sums.0.addr().wrapping_neg() % LINE / size * size;
                while at + LINE <= bytes {
                    sums.skip::<u8>(at).write(line(at));
                    std::arch::asm!("", options(nostack, preserves_flags));
                    at += LINE;
                }
                sums.write(first);
                sums.skip::<u8>(bytes - LINE).write(last);
            },
        );
    }
}
