//! NEON, which every AArch64 CPU has.
#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "each block is an intrinsic under the contract of `Isa` or `Vector`"
)]

use super::isa::{Isa, Level, Vector};
use super::ptr::Ptr;
use crate::math::Fma;
use half::f16;
use std::arch::aarch64::*;
use std::arch::asm;
use std::mem::transmute;

pub const BASELINE_NAME: &str = "neon";

/// Whether [`Isa::stream_32`] is more than a plain store.
pub const STREAMS: bool = false;

pub fn best_level() -> Level {
    Level::Baseline
}

#[derive(Clone, Copy)]
pub struct Baseline;

unsafe impl Isa for Baseline {
    const LEVEL: Level = Level::Baseline;
    const FMA: Fma = Fma::NATIVE;
    const SHUFFLES: bool = true;
    type Wide = uint8x16_t;
    type Narrow = uint8x16_t;
    type F32s = float32x4_t;
    type F64s = float64x2_t;

    #[inline(always)]
    unsafe fn token() -> Self {
        Self
    }

    #[inline(always)]
    unsafe fn nonzero_bits(bytes: Ptr) -> u64 {
        unsafe {
            // Give each true byte its own bit, then add neighbours until eight bytes have become one.
            let weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
            let [a, b, c, d] = bytes.read::<[uint8x16_t; 4]>().map(|part| vandq_u8(vtstq_u8(part, part), weights));
            let fours = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
            vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)))
        }
    }

    #[inline(always)]
    unsafe fn shuffle(bytes: [u8; 16], order: [u8; 16]) -> [u8; 16] {
        unsafe { transmute(vqtbl1q_u8(vld1q_u8(bytes.as_ptr()), vld1q_u8(order.as_ptr()))) }
    }

    #[inline(always)]
    unsafe fn widen_f16(halves: [f16; 8]) -> [f32; 8] {
        let (low, high): (float32x4_t, float32x4_t);
        unsafe {
            asm!(
                "fcvtl {low:v}.4s, {halves:v}.4h",
                "fcvtl2 {high:v}.4s, {halves:v}.8h",
                halves = in(vreg) transmute::<[f16; 8], uint16x8_t>(halves),
                low = out(vreg) low,
                high = lateout(vreg) high,
                options(pure, nomem, nostack),
            );
            transmute([low, high])
        }
    }

    #[inline(always)]
    unsafe fn narrow_f16(floats: [f32; 8]) -> [f16; 8] {
        let halves: uint16x8_t;
        unsafe {
            let [low, high] = transmute::<[f32; 8], [float32x4_t; 2]>(floats);
            asm!(
                "fcvtn {halves:v}.4h, {low:v}.4s",
                "fcvtn2 {halves:v}.8h, {high:v}.4s",
                low = in(vreg) low,
                high = in(vreg) high,
                halves = out(vreg) halves,
                options(pure, nomem, nostack),
            );
            transmute(halves)
        }
    }
}

/// Applies the two intrinsics for width `W` to `$a` and `$b`, seen as elements of that width.
macro_rules! by_width {
    ($a:ident, $b:ident; $($width:literal $lanes:ident $first:ident $second:ident),+) => {
        match W {
            $($width => unsafe {
                let [a, b] = transmute::<[Self; 2], [$lanes; 2]>([$a, $b]);
                transmute::<[$lanes; 2], [Self; 2]>([$first(a, b), $second(a, b)]).into()
            },)+
            _ => unreachable!(),
        }
    };
}

impl Vector for uint8x16_t {
    const LANES: usize = 1;

    #[inline(always)]
    unsafe fn load_lanes(from: Ptr, _: isize) -> Self {
        unsafe { from.read() }
    }

    #[inline(always)]
    unsafe fn store_lanes(self, to: Ptr, _: isize) {
        unsafe { to.write(self) }
    }

    #[inline(always)]
    unsafe fn zip<const W: usize>(self, other: Self) -> (Self, Self) {
        by_width!(self, other;
            1 int8x16_t vzip1q_s8 vzip2q_s8, 2 uint16x8_t vzip1q_u16 vzip2q_u16,
            4 uint32x4_t vzip1q_u32 vzip2q_u32, 8 uint64x2_t vzip1q_u64 vzip2q_u64)
    }

    #[inline(always)]
    unsafe fn unzip<const W: usize>(self, other: Self) -> (Self, Self) {
        by_width!(self, other;
            1 int8x16_t vuzp1q_s8 vuzp2q_s8, 2 uint16x8_t vuzp1q_u16 vuzp2q_u16,
            4 uint32x4_t vuzp1q_u32 vuzp2q_u32, 8 uint64x2_t vuzp1q_u64 vuzp2q_u64)
    }
}

/// Asks for the cache line at `address`, which need not be valid.
#[inline(always)]
pub fn prefetch(address: Ptr) {
    unsafe { asm!("prfm pldl1keep, [{}]", in(reg) address.0, options(nostack, readonly, preserves_flags)) }
}

/// [`prefetch`], but not into the innermost cache.
#[inline(always)]
pub fn prefetch_outer(address: Ptr) {
    unsafe { asm!("prfm pldl2keep, [{}]", in(reg) address.0, options(nostack, readonly, preserves_flags)) }
}

/// Nothing to do: Arm cores detect streaming writes themselves, so ours are plain stores.
pub fn stream_fence() {}
