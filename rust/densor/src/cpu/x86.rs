//! SSE2, which every x86-64 CPU has, AVX2 and AVX-512.
#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "each block is an intrinsic under the contract of `Isa` or `Vector`"
)]

use super::isa::{Isa, Level, RawKernel, Vector};
use super::ptr::Ptr;
use crate::math::Fma;
use half::f16;
use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::transmute;

pub const BASELINE_NAME: &str = "sse2";

/// Whether [`Isa::stream_32`] is more than a plain store.
pub const STREAMS: bool = true;

pub fn best_level() -> Level {
    let avx2 = is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("f16c")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("popcnt");
    let avx512 = is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl");
    match (avx2, avx512) {
        (true, true) => Level::Avx512,
        (true, false) => Level::Avx2,
        (false, _) => Level::Baseline,
    }
}

#[target_feature(enable = "avx2,fma,f16c,bmi1,popcnt")]
pub unsafe fn with_avx2<K: RawKernel>(kernel: K) -> K::Output {
    unsafe { kernel.run::<Avx<false>>() }
}

/// The compiler widens a kernel's plain loops. [`Isa::Wide`] stays as it is.
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,popcnt")]
pub unsafe fn with_avx512<K: RawKernel>(kernel: K) -> K::Output {
    unsafe { kernel.run::<Avx<true>>() }
}

#[derive(Clone, Copy)]
pub struct Baseline;

unsafe impl Isa for Baseline {
    const LEVEL: Level = Level::Baseline;
    type Wide = __m128i;
    type Narrow = __m128i;
    type F32s = __m128;
    type F64s = __m128d;

    #[inline(always)]
    unsafe fn token() -> Self {
        Self
    }

    #[inline(always)]
    unsafe fn nonzero_bits(bytes: Ptr) -> u64 {
        let mut zeros = 0;
        for part in 0..4 {
            let equal = unsafe { _mm_cmpeq_epi8(bytes.at(16 * part).read(), _mm_setzero_si128()) };
            zeros |= (unsafe { _mm_movemask_epi8(equal) } as u64) << (16 * part);
        }
        !zeros
    }

    #[inline(always)]
    unsafe fn stream_32(from: Ptr, to: Ptr) {
        for half in [0, 16] {
            unsafe { _mm_stream_si128(to.at(half).0.cast(), from.at(half).read()) };
        }
    }
}

/// AVX2, with AVX-512 if `WIDEST`.
#[derive(Clone, Copy)]
struct Avx<const WIDEST: bool>;

unsafe impl<const WIDEST: bool> Isa for Avx<WIDEST> {
    const SHUFFLES: bool = true;
    const PERMUTES: bool = true;
    const FMA: Fma = Fma::NATIVE;
    const LEVEL: Level = if WIDEST { Level::Avx512 } else { Level::Avx2 };
    type Wide = __m256i;
    type Narrow = __m128i;
    type F32s = __m256;
    type F64s = __m256d;

    #[inline(always)]
    unsafe fn token() -> Self {
        Self
    }

    #[inline(always)]
    unsafe fn nonzero_bits(bytes: Ptr) -> u64 {
        unsafe {
            let zero = _mm256_setzero_si256();
            let low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes.read(), zero)) as u32;
            let high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes.at(32).read(), zero)) as u32;
            !(u64::from(high) << 32 | u64::from(low))
        }
    }

    #[inline(always)]
    unsafe fn shuffle(bytes: [u8; 16], order: [u8; 16]) -> [u8; 16] {
        unsafe {
            let [bytes, order] = transmute::<[[u8; 16]; 2], [__m128i; 2]>([bytes, order]);
            transmute(_mm_shuffle_epi8(bytes, order))
        }
    }

    #[inline(always)]
    unsafe fn permute(words: [u32; 8], order: [u8; 8]) -> [u32; 8] {
        unsafe {
            let order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(order)));
            transmute(_mm256_permutevar8x32_epi32(transmute::<[u32; 8], __m256i>(words), order))
        }
    }

    #[inline(always)]
    unsafe fn joined(bytes: [u8; 16]) -> [u8; 16] {
        unsafe { transmute(in_register(transmute::<[u8; 16], __m128i>(bytes))) }
    }

    #[inline(always)]
    unsafe fn stream_32(from: Ptr, to: Ptr) {
        unsafe { _mm256_stream_si256(to.0.cast(), from.read()) }
    }

    #[inline(always)]
    unsafe fn widen_f16(halves: [f16; 8]) -> [f32; 8] {
        unsafe { transmute(_mm256_cvtph_ps(transmute::<[f16; 8], __m128i>(halves))) }
    }

    #[inline(always)]
    unsafe fn narrow_f16(floats: [f32; 8]) -> [f16; 8] {
        unsafe {
            let floats = transmute::<[f32; 8], __m256>(floats);
            // The form that converts into memory is slow on AMD.
            transmute(in_register(_mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(floats)))
        }
    }
}

/// No instruction: it makes the compiler hold the whole vector in a register.
#[inline(always)]
fn in_register(mut vector: __m128i) -> __m128i {
    unsafe { asm!("/* {} */", inout(xmm_reg) vector, options(pure, nomem, nostack, preserves_flags)) };
    vector
}

/// `zip` and `unzip` from the intrinsics of one vector width.
macro_rules! lane_moves {
    (
        zip: $($width:literal $low:ident $high:ident),+;
        $left16:ident $right16:ident $pack16:ident, $left32:ident $right32:ident $pack32:ident,
        $shuffle:ident $to_floats:ident $from_floats:ident
    ) => {
        #[inline(always)]
        unsafe fn zip<const W: usize>(self, other: Self) -> (Self, Self) {
            match W {
                $($width => unsafe { ($low(self, other), $high(self, other)) },)+
                _ => unreachable!(),
            }
        }

        #[inline(always)]
        unsafe fn unzip<const W: usize>(self, other: Self) -> (Self, Self) {
            let (a, b) = (self, other);
            unsafe {
                match W {
                    1 => (
                        $pack16($right16::<8>($left16::<8>(a)), $right16::<8>($left16::<8>(b))),
                        $pack16($right16::<8>(a), $right16::<8>(b)),
                    ),
                    2 => (
                        $pack32($right32::<16>($left32::<16>(a)), $right32::<16>($left32::<16>(b))),
                        $pack32($right32::<16>(a), $right32::<16>(b)),
                    ),
                    4 => (
                        $from_floats($shuffle::<0b10_00_10_00>($to_floats(a), $to_floats(b))),
                        $from_floats($shuffle::<0b11_01_11_01>($to_floats(a), $to_floats(b))),
                    ),
                    _ => a.zip::<8>(b),
                }
            }
        }
    };
}

impl Vector for __m128i {
    const LANES: usize = 1;

    #[inline(always)]
    unsafe fn load_lanes(from: Ptr, _: isize) -> Self {
        unsafe { from.read() }
    }

    #[inline(always)]
    unsafe fn store_lanes(self, to: Ptr, _: isize) {
        unsafe { to.write(self) }
    }

    lane_moves!(
        zip: 1 _mm_unpacklo_epi8 _mm_unpackhi_epi8, 2 _mm_unpacklo_epi16 _mm_unpackhi_epi16,
            4 _mm_unpacklo_epi32 _mm_unpackhi_epi32, 8 _mm_unpacklo_epi64 _mm_unpackhi_epi64;
        _mm_slli_epi16 _mm_srli_epi16 _mm_packus_epi16, _mm_slli_epi32 _mm_srai_epi32 _mm_packs_epi32,
        _mm_shuffle_ps _mm_castsi128_ps _mm_castps_si128
    );
}

impl Vector for __m256i {
    const LANES: usize = 2;

    #[inline(always)]
    unsafe fn load_lanes(from: Ptr, lane_step: isize) -> Self {
        unsafe { _mm256_set_m128i(from.at(lane_step).read(), from.read()) }
    }

    #[inline(always)]
    unsafe fn store_lanes(self, to: Ptr, lane_step: isize) {
        unsafe {
            to.write(_mm256_castsi256_si128(self));
            to.at(lane_step).write(_mm256_extracti128_si256::<1>(self));
        }
    }

    lane_moves!(
        zip: 1 _mm256_unpacklo_epi8 _mm256_unpackhi_epi8, 2 _mm256_unpacklo_epi16 _mm256_unpackhi_epi16,
            4 _mm256_unpacklo_epi32 _mm256_unpackhi_epi32, 8 _mm256_unpacklo_epi64 _mm256_unpackhi_epi64;
        _mm256_slli_epi16 _mm256_srli_epi16 _mm256_packus_epi16,
        _mm256_slli_epi32 _mm256_srai_epi32 _mm256_packs_epi32,
        _mm256_shuffle_ps _mm256_castsi256_ps _mm256_castps_si256
    );
}

/// Asks for the cache line at `address`, which need not be valid.
#[inline(always)]
pub fn prefetch(address: Ptr) {
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.0.cast()) }
}

/// [`prefetch`], but not into the innermost cache.
#[inline(always)]
pub fn prefetch_outer(address: Ptr) {
    unsafe { _mm_prefetch::<_MM_HINT_T1>(address.0.cast()) }
}

pub fn stream_fence() {
    unsafe { _mm_sfence() }
}
