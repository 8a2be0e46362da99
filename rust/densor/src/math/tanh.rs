//! The hyperbolic tangent, within 3 ulp, as `t / (t + 2)`.
//!
//! `t = exp(2|x|) - 1 = 2^n (exp(r) - 1) + (2^n - 1)`, which keeps the digits of a small `x`.

use super::exp::exp_tail;
use super::fma::Fma;
use super::real::Real;
use std::f64::consts::LOG2_E;

/// `r`, and `2^n` with the sign of `x`.
#[inline(always)]
pub fn tanh_reduce<T: Real>(x: T, fma: Fma) -> [T; 2] {
    // The first part has 15 bits, so its product with `n` is exact.
    const LN_2: [f64; 2] = [0.693145751953125, 1.4286068203094173e-6];

    // From here on the result rounds to 1. NaN passes the comparison.
    let saturated = T::of(20.0);
    let bounded = if x.abs() > saturated { saturated } else { x.abs() };
    let twice = bounded + bounded;
    let rounded = fma.mul_add(twice, T::of(LOG2_E), T::ROUNDER);
    let n = rounded - T::ROUNDER;
    let r = fma.mul_add(n, T::of(-LN_2[1]), fma.mul_add(n, T::of(-LN_2[0]), twice));
    [r, rounded.two_to_rounded().copysign(x)]
}

/// The hyperbolic tangent of what was reduced.
#[inline(always)]
pub fn tanh_expand<T: Real>([r, signed_power]: [T; 2], fma: Fma) -> T {
    let power = signed_power.abs();
    let t = fma.mul_add(power, fma.mul_add(r * r, exp_tail(r, fma), r), power - T::ONE);
    (t / (t + T::of(2.0))).copysign(signed_power)
}
