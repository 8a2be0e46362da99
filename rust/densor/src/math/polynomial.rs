//! Evaluates the polynomials that approximate the functions.

use super::fma::Fma;
use super::real::Real;

/// The polynomial with these coefficients, the constant first.
///
/// The coefficients in this folder interpolate the function that their comment names at the Chebyshev nodes of its
/// range, as `mpmath.chebyfit` does.
#[inline(always)]
pub fn polynomial<T: Real, const N: usize>(x: T, coefficients: [f64; N], fma: Fma) -> T {
    // Terms go in pairs, which halves the chain of dependent steps.
    let square = x * x;
    let mut left = (N - 1) / 2 * 2;
    let mut sum = T::of(coefficients[left]);
    if N.is_multiple_of(2) {
        sum = fma.mul_add(T::of(coefficients[N - 1]), x, sum);
    }
    while left > 0 {
        left -= 2;
        let pair = fma.mul_add(T::of(coefficients[left + 1]), x, T::of(coefficients[left]));
        sum = fma.mul_add(sum, square, pair);
    }
    sum
}
