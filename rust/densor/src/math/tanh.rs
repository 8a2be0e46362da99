//! The hyperbolic tangent, as `t / (t + 2)` with `t = exp(2|x|) - 1`.

use super::real::{Real, polynomial};
use std::f64::consts::LOG2_E;

/// The hyperbolic tangent, within 3 ulp.
#[inline(always)]
pub fn tanh<T: Real>(x: T) -> T {
    // From here on the result rounds to 1. NaN passes the comparison.
    let saturated = T::of(20.0);
    let bounded = if x.abs() > saturated { saturated } else { x.abs() };
    let t = exp_minus_one(bounded + bounded);
    (t / (t + T::of(2.0))).copysign(x)
}

/// `exp(x) - 1 = 2^n (exp(r) - 1) + (2^n - 1)`, which keeps the digits of a small `x`.
#[inline(always)]
fn exp_minus_one<T: Real>(x: T) -> T {
    // The first part has 15 bits, so its product with `n` is exact.
    const LN_2: [f64; 2] = [0.693145751953125, 1.4286068203094173e-6];

    let rounded = x * T::of(LOG2_E) + T::ROUNDER;
    let (n, power) = (rounded - T::ROUNDER, rounded.two_to_rounded());
    let r = (x - n * T::of(LN_2[0])) - n * T::of(LN_2[1]);
    power * (r + exp_beyond_linear(r)) + (power - T::ONE)
}

/// `exp(r) - 1 - r`, for `|r|` up to half of ln 2.
#[inline(always)]
pub(super) fn exp_beyond_linear<T: Real>(r: T) -> T {
    // (exp(r) - 1 - r) / r².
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

    r * r * if T::SINGLE { polynomial(r, SINGLE) } else { polynomial(r, DOUBLE) }
}
