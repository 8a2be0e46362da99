//! Logarithms. With `x = m * 2^k`, `log x = k log 2 + log m`.

use super::real::{Real, polynomial};
use std::f64::consts::LOG10_E;

/// The natural logarithm, within 1.5 ulp.
#[inline(always)]
pub fn log<T: Real>(x: T) -> T {
    let (m, k) = x.split_exponent();
    at_edges(x, add_multiple(log_near_one(m), k, [0.693145751953125, 1.4286068203094173e-6]))
}

/// The logarithm to base 10, within 2.5 ulp. That of a power of ten is exact.
#[inline(always)]
pub fn log10<T: Real>(x: T) -> T {
    let (m, k) = x.split_exponent();
    at_edges(x, add_multiple(log_near_one(m) * T::of(LOG10_E), k, [0.301025390625, 4.605038981195214e-6]))
}

/// `log m = 2 atanh s`, where `s = (m - 1) / (m + 1)`.
#[inline(always)]
fn log_near_one<T: Real>(m: T) -> T {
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
    let tail = square * if T::SINGLE { polynomial(square, SINGLE) } else { polynomial(square, DOUBLE) };
    // 2s = f - sf. As f is exact, the rounding of s then reaches only the smaller term.
    f - s * (f - tail)
}

/// `x + k * (high + low)`. `high` has 15 bits, so its product with an exponent is exact.
#[inline(always)]
fn add_multiple<T: Real>(x: T, k: T, [high, low]: [f64; 2]) -> T {
    k * T::of(high) + (k * T::of(low) + x)
}

/// `logarithm`, unless `x` is zero, negative, infinite or NaN.
#[inline(always)]
fn at_edges<T: Real>(x: T, logarithm: T) -> T {
    let result = if x < T::INFINITY { logarithm } else { x };
    let result = if x < T::ZERO { T::NAN } else { result };
    if x == T::ZERO { -T::INFINITY } else { result }
}
