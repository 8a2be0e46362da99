//! SSE2 and AVX2. One `pmaddwd` multiplies two lines by their weights and adds them.
#![allow(clippy::undocumented_unsafe_blocks, reason = "each block relies on the contract of `Register` alone")]

use super::register::Register;
use std::arch::x86_64::*;
use std::mem::transmute;

/// The methods that the two widths spell alike.
macro_rules! arithmetic {
    ($load:ident $store:ident $splat:ident $zip_low:ident $zip_high:ident $madd:ident $add:ident $left:ident
     $right:ident $pack_32:ident $pack_16:ident) => {
        const BYTES: usize = size_of::<Self>();
        type Sums = [Self; 4];

        #[inline(always)]
        unsafe fn load(from: *const u8) -> Self {
            unsafe { $load(from.cast()) }
        }

        #[inline(always)]
        unsafe fn store(self, to: *mut u8) {
            unsafe { $store(to.cast(), self) }
        }

        #[inline(always)]
        unsafe fn zip(self, other: Self) -> [Self; 2] {
            unsafe { [$zip_low(self, other), $zip_high(self, other)] }
        }

        #[inline(always)]
        unsafe fn sums(value: i32) -> [Self; 4] {
            [unsafe { $splat(value) }; 4]
        }

        #[inline(always)]
        unsafe fn add_products(sums: [Self; 4], bytes: [Self; 2], weights: [i16; 2]) -> [Self; 4] {
            unsafe {
                let (zero, weights) = ($splat(0), $splat(transmute::<[i16; 2], i32>(weights)));
                let [low, high] = bytes[0].zip(bytes[1]);
                let ([a, b], [c, d]) = (low.zip(zero), high.zip(zero));
                let (a, b, c, d) = ($madd(a, weights), $madd(b, weights), $madd(c, weights), $madd(d, weights));
                [$add(sums[0], a), $add(sums[1], b), $add(sums[2], c), $add(sums[3], d)]
            }
        }

        #[inline(always)]
        unsafe fn join(mut low: [Self; 4], high: [Self; 4]) -> [Self; 4] {
            for i in 0..4 {
                low[i] = unsafe { $add(low[i], $left::<16>(high[i])) };
            }
            low
        }

        #[inline(always)]
        unsafe fn narrow([a, b, c, d]: [Self; 4], bits: u32) -> Self {
            unsafe {
                let bits = _mm_cvtsi32_si128(bits as i32);
                $pack_16($pack_32($right(a, bits), $right(b, bits)), $pack_32($right(c, bits), $right(d, bits)))
            }
        }
    };
}

impl Register for __m128i {
    arithmetic!(
        _mm_loadu_si128 _mm_storeu_si128 _mm_set1_epi32 _mm_unpacklo_epi8 _mm_unpackhi_epi8 _mm_madd_epi16
        _mm_add_epi32 _mm_slli_epi32 _mm_sra_epi32 _mm_packs_epi32 _mm_packus_epi16
    );
}

impl Register for __m256i {
    arithmetic!(
        _mm256_loadu_si256 _mm256_storeu_si256 _mm256_set1_epi32 _mm256_unpacklo_epi8 _mm256_unpackhi_epi8
        _mm256_madd_epi16 _mm256_add_epi32 _mm256_slli_epi32 _mm256_sra_epi32 _mm256_packs_epi32 _mm256_packus_epi16
    );

    #[inline(always)]
    unsafe fn load_lanes(from: *const u8, step: usize) -> Self {
        unsafe { _mm256_loadu2_m128i(from.add(step).cast(), from.cast()) }
    }

    #[inline(always)]
    unsafe fn store_lanes(self, to: *mut u8, step: usize) {
        unsafe { _mm256_storeu2_m128i(to.add(step).cast(), to.cast(), self) }
    }
}
