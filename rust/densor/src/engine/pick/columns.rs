//! Reads the same single elements from each of many rows, as `x[:, i]` does.

use super::batch::Batch;
use crate::cpu::{Isa, LINE, Ptr, RawKernel, dispatch, prefetch_lines};
use std::marker::PhantomData;

/// Elements that are picked between two prefetches. They fill whole vectors.
const GROUP: usize = 16;

/// Does a read of elements of `size` bytes, if the batch suits, and gives whether it did.
///
/// # Safety
/// As [`Transfer::apply`](super::transfer::Transfer::apply).
pub unsafe fn read(batch: &Batch, size: usize) -> bool {
    if batch.run.len != 1 || batch.repeat.len <= 2 || batch.offsets.len() < GROUP || batch.other_step != size as isize {
        return false;
    }
    // SAFETY: the caller's promise.
    unsafe {
        match size {
            1 => dispatch(Columns::<u8, 16>(batch, PhantomData)),
            2 => dispatch(Columns::<u16, 8>(batch, PhantomData)),
            4 => dispatch(Columns::<u32, 4>(batch, PhantomData)),
            8 => dispatch(Columns::<u64, 2>(batch, PhantomData)),
            _ => return false,
        }
    }
    true
}

/// `N` elements of `T` make 16 bytes, which are stored at once.
struct Columns<'a, T, const N: usize>(&'a Batch<'a>, PhantomData<T>);

impl<T: Copy, const N: usize> RawKernel for Columns<'_, T, N> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Batch { picked, offsets, other, repeat, .. } = *self.0;
        let (groups, rest) = offsets.as_chunks::<GROUP>();
        let (low, lines) = self.0.dense_lines(groups.len());
        for turn in 0..repeat.len {
            let (row, mut to) = (picked.step(turn, repeat.steps[0]), other.step(turn, repeat.steps[1]));
            let mut coming = row.step(2, repeat.steps[0]).at(low);
            // SAFETY: the caller's promise, and the other side is contiguous.
            unsafe {
                for group in groups {
                    prefetch_lines(coming, lines);
                    coming = coming.skip::<[u8; LINE]>(lines);
                    for lanes in group.as_chunks::<N>().0 {
                        let mut elements = [row.at(lanes[0]).read::<T>(); N];
                        for lane in 1..N {
                            elements[lane] = row.at(lanes[lane]).read();
                        }
                        to.write(S::joined(Ptr::of(&elements).read()));
                        to = to.skip::<T>(N);
                    }
                }
                for (number, &offset) in rest.iter().enumerate() {
                    to.skip::<T>(number).write(row.at(offset).read::<T>());
                }
            }
        }
    }
}
