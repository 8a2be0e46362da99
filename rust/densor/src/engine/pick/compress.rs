//! Packs the elements or short rows that a contiguous mask picks.

use super::selector::truths;
use crate::cpu::{Isa, LINE, Ptr, RawKernel, dispatch, prefetch_lines};
use crate::engine::chunk::{Chunk, Exact, with_chunk};
use crate::tuning::{AHEAD_BYTES, DENSE_MASK};

/// `len` mask bytes, and beside each `width` bytes of the source, `step` apart. The result has `room` for so many.
#[derive(Clone, Copy)]
pub struct Packing {
    pub mask: Ptr,
    pub from: Ptr,
    pub step: isize,
    pub len: usize,
    pub width: usize,
    pub to: Ptr,
    pub room: usize,
}

impl Packing {
    /// Copies the picked ones and gives their number, unless it is above `room`.
    ///
    /// # Safety
    /// The addresses are valid as the type describes, and all of the room may be overwritten.
    pub unsafe fn run(self) -> Option<usize> {
        // SAFETY: the caller's promise.
        unsafe {
            match (self.width, self.step) {
                (1, 1) => dispatch(Compress::<1>(self)),
                (2, 2) => dispatch(Compress::<2>(self)),
                (4, 4) => dispatch(Compress::<4>(self)),
                (8, 8) => dispatch(Compress::<8>(self)),
                _ => with_chunk!(self.width, chunk => dispatch(Pick(self, chunk))),
            }
        }
    }

    /// Has `pack` copy from each 64 in turn, given their mask bits, the number of the first, and how many came before.
    #[inline(always)]
    unsafe fn each_word<S: Isa>(self, pack: impl Fn(u64, usize, usize)) -> Option<usize> {
        let mut written = 0;
        for start in (0..self.len).step_by(64) {
            // SAFETY: bytes of the mask.
            let bits = unsafe { truths::<S>(self.mask.skip::<u8>(start), 1, (self.len - start).min(64)) };
            let count = bits.count_ones() as usize;
            if written + count > self.room {
                return None;
            }
            pack(bits, start, written);
            written += count;
        }
        Some(written)
    }

    #[inline(always)]
    unsafe fn bit_by_bit(self, chunk: impl Chunk, mut bits: u64, start: usize, written: usize) {
        let (from, mut to) = (self.from.step(start, self.step), self.to.skip::<u8>(written * self.width));
        while bits != 0 {
            // SAFETY: the caller's promise that the bits are of elements, for which there is room.
            unsafe { chunk.copy(from.step(bits.trailing_zeros() as usize, self.step), to) };
            to = to.skip::<u8>(self.width);
            bits &= bits - 1;
        }
    }
}

/// Packs chunks of any width.
struct Pick<C>(Packing, C);

impl<C: Chunk> RawKernel for Pick<C> {
    type Output = Option<usize>;

    #[inline(always)]
    unsafe fn run<S: Isa>(self) -> Option<usize> {
        let Self(packing, chunk) = self;
        // SAFETY: the caller's promise.
        unsafe {
            packing.each_word::<S>(
                #[inline(always)]
                |bits, start, written| packing.bit_by_bit(chunk, bits, start, written),
            )
        }
    }
}

/// Packs contiguous elements of `W` bytes, several at a time where enough are picked.
struct Compress<const W: usize>(Packing);

impl<const W: usize> Compress<W> {
    const BYTE_ORDERS: &[[u8; 16]; 256] = &orders(W);
    const WORD_ORDERS: &[[u8; 8]; 256] = &orders(W.div_ceil(4));
}

/// For each pattern of up to 8 mask bits, the order of `N` places that brings the picked elements to the front.
const fn orders<const N: usize>(places_each: usize) -> [[u8; N]; 256] {
    let mut orders = [[0; N]; 256];
    let mut pattern = 0;
    while pattern < 256 {
        let (mut place, mut kept) = (0, 0);
        while place < N {
            if pattern >> (place / places_each) & 1 == 1 {
                orders[pattern][kept] = place as u8;
                kept += 1;
            }
            place += 1;
        }
        pattern += 1;
    }
    orders
}

impl<const W: usize> RawKernel for Compress<W> {
    type Output = Option<usize>;

    #[inline(always)]
    unsafe fn run<S: Isa>(self) -> Option<usize> {
        let packing = Packing { width: W, step: W as isize, ..self.0 };
        let by_words = S::PERMUTES && W >= 4;
        // The elements that one shuffle packs.
        let group = (if by_words { 32 / W } else { 16 / W }).min(8);
        // SAFETY: a shuffle, which reads and writes a whole vector, runs only where 16 elements more would fit.
        unsafe {
            packing.each_word::<S>(
                #[inline(always)]
                |bits, start, written| {
                    let count = bits.count_ones() as usize;
                    let fits = start + 64 + 16 <= packing.len && written + count + 16 <= packing.room;
                    if !(S::SHUFFLES && count * group >= DENSE_MASK && fits) {
                        return packing.bit_by_bit(Exact::<[u8; W]>::new(), bits, start, written);
                    }
                    let (from, mut to) = (packing.from.skip::<[u8; W]>(start), packing.to.skip::<[u8; W]>(written));
                    for side in [from, to] {
                        prefetch_lines(side.skip::<u8>(AHEAD_BYTES), 64 * W / LINE);
                    }
                    for number in 0..64 / group {
                        let pattern = (bits >> (number * group)) as usize % (1 << group);
                        let from = from.skip::<[u8; W]>(number * group);
                        match by_words {
                            true => to.write(S::permute(from.read(), Self::WORD_ORDERS[pattern])),
                            false => to.write(S::shuffle(from.read(), Self::BYTE_ORDERS[pattern])),
                        }
                        to = to.skip::<[u8; W]>(pattern.count_ones() as usize);
                    }
                },
            )
        }
    }
}
