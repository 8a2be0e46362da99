//! `a * b + c` with one rounding, as PyTorch's evenly spaced values get from a fused multiply-add.

use super::real::leading;

/// `a * b + c`, correctly rounded, for a whole `b` of at most 32 bits.
#[inline(always)]
pub fn affine(a: f64, b: f64, c: f64) -> f64 {
    let (product, a_high, b_high) = (a * b, leading(a, 26), leading(b, 26));
    let (a_low, b_low) = (a - a_high, b - b_high);
    let product_error = (a_high * b_high - product) + a_high * b_low + a_low * b_high + a_low * b_low;
    let (sum, sum_error) = sum_and_error(product, c);
    let error = sum_to_odd(product_error, sum_error);
    // Beside an infinity the error is NaN, and adding an error of 0 could change the sign of a zero.
    if error.abs() > 0.0 { sum + error } else { sum }
}

/// `a + b`, with its last bit set if it is inexact. Rounding it again to fewer bits then cannot mistake it for a tie.
#[inline(always)]
pub fn sum_to_odd(a: f64, b: f64) -> f64 {
    let (sum, error) = sum_and_error(a, b);
    let truncated = sum.to_bits().wrapping_sub((sum.to_bits() ^ error.to_bits()) >> 63);
    if error.abs() > 0.0 { f64::from_bits(truncated | 1) } else { sum }
}

#[inline(always)]
fn sum_and_error(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let added = sum - a;
    (sum, (a - (sum - added)) + (b - added))
}
