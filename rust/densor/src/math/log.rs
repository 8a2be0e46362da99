//! Logarithms. With `x = m * 2^k`, `log x = k log 2 + log m`.

use super::fma::Fma;
use super::polynomial::polynomial;
use super::real::Real;
use std::f64::consts::LOG10_E;

/// The natural logarithm, within 1.5 ulp.
#[inline(always)]
pub fn log<T: Real>(x: T, fma: Fma) -> T {
    log_expand(log_reduce(x, fma), fma)
}

/// The logarithm to base 10, within 2.5 ulp. That of a power of ten is exact.
#[inline(always)]
pub fn log10<T: Real>(x: T, fma: Fma) -> T {
    log10_expand(log_reduce(x, fma), fma)
}

/// The first phase of both: `m` and `k`. If `x` is zero, negative, infinite or NaN, `k` is the logarithm, and outweighs the rest.
#[inline(always)]
pub fn log_reduce<T: Real>(x: T, _: Fma) -> [T; 2] {
    let (m, k) = x.split_exponent();
    let k = if x < T::INFINITY { k } else { x };
    let k = if x < T::ZERO { T::NAN } else { k };
    [m, if x == T::ZERO { -T::INFINITY } else { k }]
}

#[inline(always)]
pub fn log_expand<T: Real>([m, k]: [T; 2], fma: Fma) -> T {
    add_multiple(log_near_one(m, fma), k, [0.693145751953125, 1.4286068203094173e-6], fma)
}

#[inline(always)]
pub fn log10_expand<T: Real>([m, k]: [T; 2], fma: Fma) -> T {
    add_multiple(log_near_one(m, fma) * T::of(LOG10_E), k, [0.301025390625, 4.605038981195214e-6], fma)
}

/// `log m = 2 atanh s`, where `s = (m - 1) / (m + 1)`.
#[inline(always)]
fn log_near_one<T: Real>(m: T, fma: Fma) -> T {
    // (2 atanh(s) / s - 2) / s², in s².
    const SINGLE: [f64; 3] = [0.66666687, 0.3998876, 0.29580986];
    const DOUBLE: [f64; 7] = [
        0.666666666666667,
        0.3999999999989889,
        0.28571428626253836,
        0.22222211089379496,
        0.1818289243253687,
        0.15331611722055008,
        0.14617807153417325,
    ];

    let f = m - T::ONE;
    let s = f / (m + T::ONE);
    let square = s * s;
    let tail = if T::SINGLE { polynomial(square, SINGLE, fma) } else { polynomial(square, DOUBLE, fma) };
    // 2s = f - sf. As f is exact, the rounding of s then reaches only the smaller term.
    fma.mul_add(s, fma.mul_add(square, tail, -f), f)
}

/// `x + k * (high + low)`. `high` has 15 bits, so its product with an exponent is exact.
#[inline(always)]
fn add_multiple<T: Real>(x: T, k: T, [high, low]: [f64; 2], fma: Fma) -> T {
    fma.mul_add(k, T::of(high), fma.mul_add(k, T::of(low), x))
}
