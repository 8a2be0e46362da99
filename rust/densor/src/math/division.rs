//! Python's `//` and `%` for floats, with the bits of PyTorch's. Both start from C's `fmod`, which is exact.
//!
//! The `_fast` forms have no branches, and are right unless [`quotient_is_rare`]. The `_exact` forms take any operands.

use super::real::{Real, as_integers, scale};
use super::round::floor;

/// Whether `a`, or its quotient by `b`, is too large for [`floor_divide_fast`] and [`remainder_fast`].
#[inline(always)]
pub fn quotient_is_rare<T: Real>(a: T, b: T) -> bool {
    let (a, b) = (a.abs(), b.abs());
    let large = (a >= b * T::WHOLE) | (a > T::MAX / T::WHOLE);
    large & (a >= b) & (a < T::INFINITY) & (b > T::ZERO)
}

/// `a // b`, for operands that are not rare.
#[inline(always)]
pub fn floor_divide_fast<T: Real>(a: T, b: T) -> T {
    floor_quotient(a, b, fmod_small(a, b))
}

/// `a % b`, for operands that are not rare.
#[inline(always)]
pub fn remainder_fast<T: Real>(a: T, b: T) -> T {
    with_sign_of_divisor(fmod_small(a, b), b)
}

/// `a // b`. A zero divisor gives `a / b`.
pub fn floor_divide_exact<T: Real>(a: T, b: T) -> T {
    floor_quotient(a, b, fmod(a, b))
}

/// `a % b`, which has the sign of `b`. A zero has that of `a`, as in PyTorch but not in Python.
pub fn remainder_exact<T: Real>(a: T, b: T) -> T {
    with_sign_of_divisor(fmod(a, b), b)
}

#[inline(always)]
fn signs_differ<T: Real>(rest: T, b: T) -> bool {
    (rest != T::ZERO) & ((rest < T::ZERO) != (b < T::ZERO))
}

#[inline(always)]
fn with_sign_of_divisor<T: Real>(rest: T, b: T) -> T {
    if signs_differ(rest, b) { rest + b } else { rest }
}

/// `floor(a / b)` would disagree with the remainder where the quotient rounds up to a whole number.
#[inline(always)]
fn floor_quotient<T: Real>(a: T, b: T, rest: T) -> T {
    let nearly_whole = (a - rest) / b - if signs_differ(rest, b) { T::ONE } else { T::ZERO };
    let below = floor(nearly_whole);
    let whole = below + if nearly_whole - below > T::of(0.5) { T::ONE } else { T::ZERO };
    let whole = if nearly_whole == T::ZERO { T::ZERO.copysign(a / b) } else { whole };
    if b == T::ZERO { a / b } else { whole }
}

fn fmod<T: Real>(a: T, b: T) -> T {
    if quotient_is_rare(a, b) {
        T::of(fmod_large(a.abs().widen(), b.abs().widen())).copysign(a)
    } else {
        fmod_small(a, b)
    }
}

/// Takes away the nearest multiple of `b`, and then what rounding that multiple lost, which Dekker's product gives.
#[inline(always)]
fn fmod_small<T: Real>(signed: T, b: T) -> T {
    let (a, b) = (signed.abs(), b.abs());
    let q = (a / b + T::WHOLE) - T::WHOLE;
    let (multiple, (q_high, q_low), (b_high, b_low)) = (q * b, halves(q), halves(b));
    let lost = (((q_high * b_high - multiple) + q_high * b_low) + q_low * b_high) + q_low * b_low;
    let rest = (a - multiple) - lost;
    let rest = rest + if rest < T::ZERO { b } else { T::ZERO };
    (if a < b { a } else { rest }).copysign(signed)
}

/// Veltkamp's split into two terms, each with at most half of the digits.
#[inline(always)]
fn halves<T: Real>(x: T) -> (T, T) {
    let spread = x * T::of(((1u64 << T::DIGITS.div_ceil(2)) + 1) as f64);
    let high = spread - (spread - x);
    (high, x - high)
}

/// Long division of the significands, 64 bits at a time. Both are positive and finite, and `a` is at least `b`.
fn fmod_large(a: f64, b: f64) -> f64 {
    let ((dividend, high), (divisor, low)) = (as_integers(a), as_integers(b));
    let (mut rest, mut shift) = (dividend % divisor, high - low);
    while shift > 0 {
        rest = ((u128::from(rest) << shift.min(64)) % u128::from(divisor)) as u64;
        shift -= 64;
    }
    scale(rest as f64, low.into())
}
