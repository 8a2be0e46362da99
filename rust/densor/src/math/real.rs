//! What the functions here need of `f32` and `f64`: only steps that every vector unit has, and rounds alike.
//!
//! `floor` and `%` are left out, since with SSE2 each is a call into the platform's library.

use std::ops::{Add, Div, Mul, Neg, Sub};

/// `f32` or `f64`.
pub trait Real:
    Copy
    + PartialOrd
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    /// Whether this is `f32`.
    const SINGLE: bool;
    /// Bits in the significand, with the implicit one.
    const DIGITS: u32;
    const ZERO: Self;
    const ONE: Self;
    const MAX: Self;
    const INFINITY: Self;
    const NAN: Self;
    /// Every value from here up is a whole number.
    const WHOLE: Self;
    /// Adding this rounds a small value to a whole number, and leaves that in the sum's low bits.
    const ROUNDER: Self;

    /// The nearest value.
    fn of(value: f64) -> Self;
    fn widen(self) -> f64;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    /// For [`Fma`](super::Fma) alone.
    fn native_mul_add(self, factor: Self, addend: Self) -> Self;
    fn is_nan(self) -> bool;
    fn copysign(self, sign: Self) -> Self;
    /// Negated if `other` has its sign bit set.
    fn times_sign_of(self, other: Self) -> Self;
    /// `(m, k)` with `self = m * 2^k`, and `m` within a factor of √2 of 1. For a positive, finite value.
    fn split_exponent(self) -> (Self, Self);
    /// `2^n`, given `n + ROUNDER`. It must be a normal number.
    fn two_to_rounded(self) -> Self;
    /// Bit `bit` of `n`, as the sign bit of the result, given `n + ROUNDER`.
    fn rounded_bit_as_sign(self, bit: u32) -> Self;
    /// Whether `n` is odd, given `n + ROUNDER`.
    fn rounded_is_odd(self) -> bool;
}

macro_rules! real {
    ($float:ident, $bits:ty) => {
        impl Real for $float {
            const SINGLE: bool = <$bits>::BITS == 32;
            const DIGITS: u32 = $float::MANTISSA_DIGITS;
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const MAX: Self = $float::MAX;
            const INFINITY: Self = $float::INFINITY;
            const NAN: Self = $float::NAN;
            const WHOLE: Self = 1.0 / $float::EPSILON;
            const ROUNDER: Self = 1.5 / $float::EPSILON;

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as $float
            }

            #[inline(always)]
            fn widen(self) -> f64 {
                self.into()
            }

            #[inline(always)]
            fn abs(self) -> Self {
                $float::abs(self)
            }

            #[inline(always)]
            fn sqrt(self) -> Self {
                $float::sqrt(self)
            }

            #[inline(always)]
            fn native_mul_add(self, factor: Self, addend: Self) -> Self {
                $float::mul_add(self, factor, addend)
            }

            #[inline(always)]
            fn is_nan(self) -> bool {
                $float::is_nan(self)
            }

            #[inline(always)]
            fn copysign(self, sign: Self) -> Self {
                $float::copysign(self, sign)
            }

            #[inline(always)]
            fn times_sign_of(self, other: Self) -> Self {
                $float::from_bits(self.to_bits() ^ (other.to_bits() & $float::to_bits(-0.0)))
            }

            #[inline(always)]
            fn split_exponent(self) -> (Self, Self) {
                const FRACTION: u32 = $float::MANTISSA_DIGITS - 1;
                const LOWEST: $bits = std::$float::consts::FRAC_1_SQRT_2.to_bits();
                const BIAS: $float = $float::WHOLE + ($float::MAX_EXP - 1) as $float;

                let subnormal = self < $float::MIN_POSITIVE;
                let normal = self * if subnormal { Self::WHOLE } else { 1.0 };
                // This carries into the exponent when the significand is √2 or more.
                let bits = normal.to_bits().wrapping_add($float::to_bits(1.0) - LOWEST);
                // Before AVX-512, no instruction converts 64-bit integers to floats.
                let exponent = $float::from_bits(Self::WHOLE.to_bits() | (bits >> FRACTION)) - BIAS;
                let significand = $float::from_bits((bits & ((1 << FRACTION) - 1)) + LOWEST);
                (significand, exponent - if subnormal { FRACTION as $float } else { 0.0 })
            }

            #[inline(always)]
            fn two_to_rounded(self) -> Self {
                $float::from_bits((self.to_bits() << ($float::MANTISSA_DIGITS - 1)).wrapping_add($float::to_bits(1.0)))
            }

            #[inline(always)]
            fn rounded_bit_as_sign(self, bit: u32) -> Self {
                $float::from_bits(self.to_bits() << (<$bits>::BITS - 1 - bit))
            }

            #[inline(always)]
            fn rounded_is_odd(self) -> bool {
                self.to_bits() & 1 != 0
            }
        }
    };
}

real!(f32, u32);
real!(f64, u64);

/// `(m, e)` with `x = m * 2^e`, and the top bit of `m` set. For a positive, finite value.
pub(super) fn as_integers(x: f64) -> (u64, i32) {
    let (fraction, biased) = (x.to_bits() & ((1 << 52) - 1), (x.to_bits() >> 52) as i32);
    let significand = if biased == 0 { fraction } else { fraction | 1 << 52 };
    (significand << significand.leading_zeros(), biased.max(1) - 1075 - significand.leading_zeros() as i32)
}

/// `x * 2^n`, in two steps, since `2^n` may be outside the range of a normal float. `|n|` is at most 2044.
#[inline(always)]
pub(super) fn scale(x: f64, n: f64) -> f64 {
    let half = 0.5 * n + f64::ROUNDER;
    x * half.two_to_rounded() * ((n - (half - f64::ROUNDER)) + f64::ROUNDER).two_to_rounded()
}

/// The first so many bits of `x`.
#[inline(always)]
pub(super) fn leading(x: f64, bits: u32) -> f64 {
    f64::from_bits(x.to_bits() & (u64::MAX << (f64::MANTISSA_DIGITS - bits)))
}
