//! Powers of floats, as `2^(y log2 |x|)`.
//!
//! The exponential magnifies the logarithm's error by up to a thousand, so that needs more digits than the result has.
//! `f32` gets them from `f64`, and `f64` from pairs whose first member is so short that its products are exact.

use super::exp::exp_tail;
use super::fma::Fma;
use super::polynomial::polynomial;
use super::real::{Real, leading, scale};
use super::round::round;
use std::f64::consts::LN_2;

/// `x` to the power `y`, within 1 ulp, with C's special cases.
///
/// Powers of two are exact, and so are the powers of whole numbers that the type can hold. For `y` of 2 and -1 the
/// result has the bits of `x * x` and `1 / x`, and for 0.5 and a positive `x` those of its square root.
#[inline(always)]
pub fn pow<T: Real>(x: T, y: T) -> T {
    let base = x.abs();
    let magnitude = T::of(if T::SINGLE { single(base, y.widen()) } else { double(base.widen(), y.widen()) });
    let magnitude = if y == T::of(0.5) { base.sqrt() } else { magnitude };

    let (zero, infinite) = (base == T::ZERO, base == T::INFINITY);
    let limit = if zero == (y < T::ZERO) { T::INFINITY } else { T::ZERO };
    let magnitude = if zero | infinite { limit } else { magnitude };

    let half = y * T::of(0.5);
    let (whole, even) = (round(y) == y, round(half) == half);
    let result = if whole & !even { magnitude.copysign(x) } else { magnitude };
    let undefined = (x < T::ZERO) & !infinite & !whole;
    let result = if undefined | x.is_nan() | y.is_nan() { T::NAN } else { result };

    let result = if y == T::of(2.0) { x * x } else { result };
    let result = if y == -T::ONE { T::ONE / x } else { result };
    if (y == T::ZERO) | (x == T::ONE) { T::ONE } else { result }
}

/// All the work is in `f64`, which no CPU fuses.
const UNFUSED: Fma = Fma::EMULATED;

/// Beyond this every base but 1 overflows or vanishes. Bounding `y` keeps infinity from meeting a logarithm of 0.
const HUGE_EXPONENT: f64 = 1e21;

/// The power of a positive, finite `f32`, to 32 bits.
#[inline(always)]
fn single<T: Real>(x: T, y: f64) -> f64 {
    // 2 atanh(s) / (s ln 2), in s²; and (2^r - 1) / r.
    const LOG2: [f64; 5] =
        [2.885390081790048, 0.9617966733682309, 0.5770835830070087, 0.41167268734376855, 0.3407329932424559];
    const EXP2: [f64; 7] = [
        LN_2,
        0.24022650922288757,
        0.055504108839096185,
        0.009618056678524637,
        0.001333350238616277,
        0.0001546144469856913,
        1.5297323760701075e-5,
    ];

    let (m, k) = x.split_exponent();
    let s = (m.widen() - 1.0) / (m.widen() + 1.0);
    let t = bound(bound(y, HUGE_EXPONENT) * (k.widen() + s * polynomial(s * s, LOG2, UNFUSED)), 200.0);
    let rounded = t + f64::ROUNDER;
    let r = t - (rounded - f64::ROUNDER);
    (1.0 + r * polynomial(r, EXP2, UNFUSED)) * rounded.two_to_rounded()
}

/// The power of a positive, finite `f64`.
#[inline(always)]
fn double(x: f64, y: f64) -> f64 {
    const SATURATED: f64 = 1100.0;

    let (log_high, log_low) = log2_pair(x);
    let y = bound(y, HUGE_EXPONENT);
    let y_high = leading(y, 26);
    let (high, low) = (y_high * log_high, (y - y_high) * log_high + y * log_low);
    exp2_pair(bound(high, SATURATED), if high.abs() < SATURATED { low } else { 0.0 })
}

/// `log2 x` to 63 bits, as a sum whose first term has 26.
#[inline(always)]
fn log2_pair(x: f64) -> (f64, f64) {
    // (3 atanh(s) - 3s - s³) / s⁵, in s².
    const TAIL: [f64; 8] = [
        0.6,
        0.4285714285714406,
        0.3333333333247915,
        0.2727272750414977,
        0.2307689233051077,
        0.20002213198218508,
        0.17559189696845096,
        0.1758649059127012,
    ];
    const TWO_THIRDS_OF_LOG2_E: [f64; 2] = [0.9617966860532761, 7.872699542894897e-9];

    // ln m = 2 atanh(f / (f + 2)) = 2 atanh(s) + 2 atanh(u), where s is so short that its cube is exact, and u is tiny.
    let (m, k) = x.split_exponent();
    let f = m - 1.0;
    let (s, f_high) = (leading(f / (f + 2.0), 17), leading(f, 26));
    let u = (((f - 2.0 * s) - s * f_high) - s * (f - f_high)) / ((f + 2.0) - s * f);
    let (square, cube) = (s * s, s * s * s);
    let tail = cube * square * polynomial(square, TAIL, UNFUSED) + u * (3.0 + u * u);
    let (high, low) = sum_as_pair(3.0 * s, cube, tail);
    let (high, low) = times(high, low, TWO_THIRDS_OF_LOG2_E);
    sum_as_pair(k, high, low)
}

/// `2^(high + low)`, with an error of about a quarter of an ulp before its last rounding.
#[inline(always)]
fn exp2_pair(high: f64, low: f64) -> f64 {
    const LN_2_PAIR: [f64; 2] = [0.6931471675634384, 1.2996506893889889e-8];

    let n = ((high + low) + f64::ROUNDER) - f64::ROUNDER;
    let r = leading((high - n) + low, 26);
    let (high, low) = times(r, ((high - n) - r) + low, LN_2_PAIR);
    let sum = 1.0 + high;
    let lost = (1.0 - sum) + high;
    let r = high + low;
    scale(sum + ((lost + low) + r * r * exp_tail(r, UNFUSED)), n)
}

/// The sum of three falling terms, as a pair whose first member has 26 bits.
#[inline(always)]
fn sum_as_pair(a: f64, b: f64, c: f64) -> (f64, f64) {
    let high = leading(a + b + c, 26);
    (high, ((a - high) + b) + c)
}

/// The product of two pairs whose first members have 26 bits.
#[inline(always)]
fn times(high: f64, low: f64, factor: [f64; 2]) -> (f64, f64) {
    (high * factor[0], high * factor[1] + low * (factor[0] + factor[1]))
}

#[inline(always)]
fn bound(x: f64, limit: f64) -> f64 {
    let lowered = if x < limit { x } else { limit };
    if lowered > -limit { lowered } else { -limit }
}
