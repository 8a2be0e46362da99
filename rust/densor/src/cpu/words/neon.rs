//! NEON. `smlal` multiplies four widened bytes by a weight and adds them.
#![allow(clippy::undocumented_unsafe_blocks, reason = "each block relies on the contract of `Register` alone")]

use super::register::Register;
use std::arch::aarch64::*;

impl Register for uint8x16_t {
    const BYTES: usize = 16;
    type Sums = [int32x4_t; 4];

    #[inline(always)]
    unsafe fn load(from: *const u8) -> Self {
        unsafe { vld1q_u8(from) }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u8) {
        unsafe { vst1q_u8(to, self) }
    }

    #[inline(always)]
    unsafe fn zip(self, other: Self) -> [Self; 2] {
        unsafe { [vzip1q_u8(self, other), vzip2q_u8(self, other)] }
    }

    #[inline(always)]
    unsafe fn sums(value: i32) -> Self::Sums {
        [unsafe { vdupq_n_s32(value) }; 4]
    }

    #[inline(always)]
    unsafe fn add_products(mut sums: Self::Sums, bytes: [Self; 2], weights: [i16; 2]) -> Self::Sums {
        for line in 0..2 {
            let (bytes, weight) = (bytes[line], weights[line]);
            sums = unsafe {
                let low = vreinterpretq_s16_u16(vmovl_u8(vget_low_u8(bytes)));
                let high = vreinterpretq_s16_u16(vmovl_high_u8(bytes));
                [
                    vmlal_n_s16(sums[0], vget_low_s16(low), weight),
                    vmlal_high_n_s16(sums[1], low, weight),
                    vmlal_n_s16(sums[2], vget_low_s16(high), weight),
                    vmlal_high_n_s16(sums[3], high, weight),
                ]
            };
        }
        sums
    }

    #[inline(always)]
    unsafe fn join(mut low: Self::Sums, high: Self::Sums) -> Self::Sums {
        for i in 0..4 {
            low[i] = unsafe { vaddq_s32(low[i], vshlq_n_s32::<16>(high[i])) };
        }
        low
    }

    #[inline(always)]
    unsafe fn narrow([a, b, c, d]: Self::Sums, bits: u32) -> Self {
        unsafe {
            let right = vdupq_n_s32(-(bits as i32));
            let low = vqmovn_high_s32(vqmovn_s32(vshlq_s32(a, right)), vshlq_s32(b, right));
            let high = vqmovn_high_s32(vqmovn_s32(vshlq_s32(c, right)), vshlq_s32(d, right));
            vqmovun_high_s16(vqmovun_s16(low), high)
        }
    }
}
