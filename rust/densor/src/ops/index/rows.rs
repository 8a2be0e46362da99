//! Transfers a contiguous row at each offset, asking for each a little early: the hardware cannot guess where it is.

use super::transfer::{ALL, Batch, Transfer};
use crate::engine::lanes::Run;
use crate::ops::map::arithmetic::add_kernel;
use crate::simd::{self, Isa, Kernel, LINE, prefetch, prefetch_lines};
use crate::tuning::{AHEAD_BYTES, BATCH, SHORT_ROW_BYTES};
use crate::view::Ptr;
use std::mem::MaybeUninit;

/// A row's start on the picked side, then on the other.
type Sides = [Ptr; 2];

/// # Safety
/// As [`Transfer::apply`], for a batch that [has long rows](Transfer::has_long_rows) of so many `bytes`.
#[inline(never)]
pub unsafe fn transfer(transfer: Transfer, batch: &Batch, bytes: usize) {
    let start = |coming: Sides| coming.map(|row| prefetch_lines(row, bytes.min(512).div_ceil(LINE)));
    // SAFETY: the caller's promise.
    unsafe {
        match transfer {
            Transfer::Add(dtype) => {
                let (add, len) = (add_kernel(dtype), batch.run.len);
                each_row(batch, 2, |[output, other], coming| {
                    start(coming);
                    add(&Run { output, inputs: [output, other, Ptr::NULL], len, uniform: false, streams: false });
                });
            }
            _ if bytes <= SHORT_ROW_BYTES => simd::dispatch(ShortRows(transfer, batch, bytes)),
            _ => each_row(batch, 2, |sides, coming| {
                start(coming);
                let [from, to] = from_and_to(transfer, sides);
                from.0.copy_to_nonoverlapping(to.0, bytes);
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
    // Rows that start in the same 4 KiB have one owner, so that threads seldom write to one cache line.
    let hash = |offset: isize| (((offset >> 12) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
    let (mut numbers, mut count) = ([MaybeUninit::<usize>::uninit(); BATCH], 0);
    for (number, &offset) in offsets.iter().enumerate() {
        numbers[count].write(number);
        count += usize::from(owned == ALL || (owned.0..=owned.1).contains(&hash(offset)));
    }
    // SAFETY: the first `count` are written.
    let numbers = unsafe { numbers[..count].assume_init_ref() };
    for turn in 0..repeat.len {
        let (picked, other) = (batch.picked.step(turn, repeat.steps[0]), batch.other.step(turn, repeat.steps[1]));
        let row = |at: usize| [picked.at(offsets[numbers[at]]), other.step(numbers[at], other_step)];
        for at in 0..count {
            visit(row(at), row((at + ahead).min(count - 1)));
        }
    }
}

/// Copies rows of more than a cache line, and with each line asks for that of a later row.
struct ShortRows<'a>(Transfer, &'a Batch<'a>, usize);

impl Kernel for ShortRows<'_> {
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
                let line = |at: usize| {
                    prefetch(coming[0].skip::<u8>(at));
                    prefetch(coming[1].skip::<u8>(at));
                    // SAFETY: a line's bytes within the row.
                    unsafe { to.skip::<u8>(at).write(from.skip::<u8>(at).read::<[u8; LINE]>()) };
                };
                // The last overlaps the one before instead of ending short.
                (0..bytes - LINE).step_by(LINE).for_each(line);
                line(bytes - LINE);
            },
        );
    }
}
