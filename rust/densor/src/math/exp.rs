//! The exponential, within 2 ulp.
//!
//! `exp(x) = 2^n exp(r)`, with `|r|` at most half of ln 2. Finding `n` and `r` is one phase and the rest another. A loop
//! is faster if it takes a block through each in turn, since one long chain of dependent steps leaves the CPU idle.

use crate::types::Number;
use std::ops::{Div, Neg};

pub trait Exp: Number + Neg<Output = Self> + Div<Output = Self> {
    /// `r`, and a float whose low bits hold `n` plus twice the bias. NaN passes through `r`.
    fn exp_reduce(self) -> [Self; 2];
    /// The exponential of what was reduced.
    fn exp_expand(reduced: [Self; 2]) -> Self;

    /// The two phases of `1 / (1 + exp(-x))`.
    #[inline(always)]
    fn sigmoid_reduce(self) -> [Self; 2] {
        (-self).exp_reduce()
    }

    #[inline(always)]
    fn sigmoid_expand(reduced: [Self; 2]) -> Self {
        Self::from_i64(1) / Self::from_i64(1).plus(Self::exp_expand(reduced))
    }
}

macro_rules! float {
    ($float:ty, terms: $terms:literal, range: $low:literal..$high:literal, ln2_bits: $bits:literal) => {
        impl Exp for $float {
            #[inline(always)]
            fn exp_reduce(self) -> [Self; 2] {
                // Adding this rounds to a whole number.
                const ROUNDER: $float =
                    ((3u64 << (<$float>::MANTISSA_DIGITS - 2)) + 2 * (<$float>::MAX_EXP as u64 - 1)) as $float;
                // ln 2 in two parts. The first is so short that its product with `n` is exact.
                const LN2_BITS: u128 = 0xb172_17f7_d1cf_79ab_c9e3_b398_03f2_f6af;
                const LN2_HIGH: $float = (LN2_BITS >> (128 - $bits)) as $float / (1u64 << $bits) as $float;
                const LN2_LOW: $float = ((LN2_BITS << $bits >> $bits) as f64 / u128::MAX as f64) as $float;

                // Here both factors of 2^n are zero. Underflowing to that result is slow on some CPUs.
                const VANISHING: $float = -2.0 * (<$float>::MAX_EXP - 1) as $float * std::f64::consts::LN_2 as $float;

                let x = if self > $high { $high } else { self };
                let x = if self < $low { VANISHING } else { x };
                let scale = x * std::f64::consts::LOG2_E as $float + ROUNDER;
                let n = scale - ROUNDER;
                [(x - n * LN2_HIGH) - n * LN2_LOW, scale]
            }

            #[inline(always)]
            fn exp_expand([r, scale]: [Self; 2]) -> Self {
                const FRACTION: u32 = <$float>::MANTISSA_DIGITS - 1;
                const TAYLOR: [$float; $terms] = {
                    let (mut terms, mut k, mut factorial) = ([1.0; $terms], 1, 1.0f64);
                    while k < $terms {
                        factorial *= k as f64;
                        terms[k] = (1.0 / factorial) as $float;
                        k += 1;
                    }
                    terms
                };

                // Terms go in pairs, which halves the chain of dependent steps. The first two go last, for accuracy.
                let square = r * r;
                let mut tail = TAYLOR[$terms - 2] + TAYLOR[$terms - 1] * r;
                for pair in (1..$terms / 2 - 1).rev() {
                    tail = tail * square + (TAYLOR[2 * pair] + TAYLOR[2 * pair + 1] * r);
                }
                // 2^n in two factors, since it may be outside the range of a normal float.
                let first = scale.to_bits() >> 1 << FRACTION;
                let second = (scale.to_bits() << FRACTION).wrapping_sub(first);
                (1.0 + (r + tail * square)) * <$float>::from_bits(first) * <$float>::from_bits(second)
            }
        }
    };
}

float!(f32, terms: 8, range: -104.0..89.0, ln2_bits: 15);
float!(f64, terms: 14, range: -746.0..710.0, ln2_bits: 40);
