//! Packs the elements that a contiguous mask picks from a contiguous source.

use super::mask::truths;
use crate::simd::{self, Isa, Kernel};
use crate::tuning::DENSE_MASK;
use crate::view::Ptr;

/// Copies the picked ones among `len` elements of `width` bytes, and gives their number, unless it is above `room`.
///
/// # Safety
/// `mask` and `from` are valid for `len` elements, and `to` for `room`, any of which may be overwritten.
pub unsafe fn compress(mask: Ptr, from: Ptr, len: usize, to: Ptr, room: usize, width: usize) -> Option<usize> {
    // SAFETY: the caller's promise.
    unsafe {
        match width {
            1 => simd::dispatch(Compress::<1> { mask, from, len, to, room }),
            2 => simd::dispatch(Compress::<2> { mask, from, len, to, room }),
            4 => simd::dispatch(Compress::<4> { mask, from, len, to, room }),
            _ => simd::dispatch(Compress::<8> { mask, from, len, to, room }),
        }
    }
}

struct Compress<const W: usize> {
    mask: Ptr,
    from: Ptr,
    len: usize,
    to: Ptr,
    room: usize,
}

impl<const W: usize> Compress<W> {
    /// Elements that one shuffle packs.
    const GROUP: usize = if W == 1 { 8 } else { 16 / W };

    /// For each pattern of a group's mask bits, the byte order that brings the picked elements to the front.
    const ORDERS: &[[u8; 16]; 256] = &{
        let mut orders = [[0; 16]; 256];
        let mut pattern = 0;
        while pattern < 1 << Self::GROUP {
            let (mut byte, mut kept) = (0, 0);
            while byte < Self::GROUP * W {
                if pattern >> (byte / W) & 1 == 1 {
                    orders[pattern][kept] = byte as u8;
                    kept += 1;
                }
                byte += 1;
            }
            pattern += 1;
        }
        orders
    };
}

impl<const W: usize> Kernel for Compress<W> {
    type Output = Option<usize>;

    #[inline(always)]
    unsafe fn run<S: Isa>(self) -> Option<usize> {
        let mut written = 0;
        for start in (0..self.len).step_by(64) {
            let left = self.len - start;
            let (from, mut to) = (self.from.skip::<[u8; W]>(start), self.to.skip::<[u8; W]>(written));
            // SAFETY: reads stay below `len`, and writes below `room`: a shuffle, which reads and writes a
            // whole vector, runs only where 16 elements more would fit.
            unsafe {
                let mut bits = truths::<S>(self.mask.skip::<u8>(start), 1, left.min(64));
                let count = bits.count_ones() as usize;
                written += count;
                if written > self.room {
                    return None;
                } else if S::SHUFFLES && count >= DENSE_MASK && left >= 64 + 16 && written + 16 <= self.room {
                    for group in 0..64 / Self::GROUP {
                        let pattern = (bits >> (group * Self::GROUP)) as usize % (1 << Self::GROUP);
                        to.write(S::shuffle(from.skip::<[u8; W]>(group * Self::GROUP).read(), Self::ORDERS[pattern]));
                        to = to.skip::<[u8; W]>(pattern.count_ones() as usize);
                    }
                } else {
                    while bits != 0 {
                        to.write(from.skip::<[u8; W]>(bits.trailing_zeros() as usize).read::<[u8; W]>());
                        to = to.skip::<[u8; W]>(1);
                        bits &= bits - 1;
                    }
                }
            }
        }
        Some(written)
    }
}
