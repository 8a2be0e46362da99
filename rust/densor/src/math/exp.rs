//! The exponential, within 2 ulp.
//!
//! `exp(x) = 2^n exp(r)`, with `|r|` at most half of ln 2. Finding `n` and `r` is one phase and the rest another. A loop
//! is faster if it takes a block through each in turn, since one long chain of dependent steps leaves the CPU idle.

use super::fma::Fma;
use super::polynomial::polynomial;
use super::real::Real;

pub trait Exp: Real {
    /// `r`, and a float whose low bits hold `n` plus twice the bias. NaN passes through `r`.
    fn exp_reduce(self, fma: Fma) -> [Self; 2];
    /// The exponential of what was reduced.
    fn exp_expand(reduced: [Self; 2], fma: Fma) -> Self;

    /// The two phases of `1 / (1 + exp(-x))`.
    #[inline(always)]
    fn sigmoid_reduce(self, fma: Fma) -> [Self; 2] {
        (-self).exp_reduce(fma)
    }

    #[inline(always)]
    fn sigmoid_expand(reduced: [Self; 2], fma: Fma) -> Self {
        Self::ONE / (Self::ONE + Self::exp_expand(reduced, fma))
    }
}

/// `(exp(r) - 1 - r) / r²`, for `|r|` up to half of ln 2.
#[inline(always)]
pub(super) fn exp_tail<T: Real>(r: T, fma: Fma) -> T {
    const SINGLE: [f64; 5] = [0.5, 0.16666576, 0.041666552, 0.008363233, 0.001392625];
    const DOUBLE: [f64; 11] = [
        0.5,
        0.1666666666666667,
        0.04166666666666667,
        0.008333333333326084,
        0.0013888888888883711,
        0.0001984126987500228,
        2.480158732567746e-5,
        2.755725517000089e-6,
        2.755727347871858e-7,
        2.5105312729622103e-8,
        2.09147553258932e-9,
    ];

    if T::SINGLE { polynomial(r, SINGLE, fma) } else { polynomial(r, DOUBLE, fma) }
}

macro_rules! float {
    ($float:ty, range: $low:literal..$high:literal, ln2_bits: $bits:literal) => {
        impl Exp for $float {
            #[inline(always)]
            fn exp_reduce(self, fma: Fma) -> [Self; 2] {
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
                let scale = fma.mul_add(x, std::f64::consts::LOG2_E as $float, ROUNDER);
                let n = scale - ROUNDER;
                [fma.mul_add(n, -LN2_LOW, fma.mul_add(n, -LN2_HIGH, x)), scale]
            }

            #[inline(always)]
            fn exp_expand([r, scale]: [Self; 2], fma: Fma) -> Self {
                const FRACTION: u32 = <$float>::MANTISSA_DIGITS - 1;

                // The first two terms go last, for accuracy.
                let near_one = 1.0 + fma.mul_add(exp_tail(r, fma), r * r, r);
                // 2^n in two factors, since it may be outside the range of a normal float.
                let first = scale.to_bits() >> 1 << FRACTION;
                let second = (scale.to_bits() << FRACTION).wrapping_sub(first);
                near_one * <$float>::from_bits(first) * <$float>::from_bits(second)
            }
        }
    };
}

float!(f32, range: -104.0..89.0, ln2_bits: 15);
float!(f64, range: -746.0..710.0, ln2_bits: 40);
