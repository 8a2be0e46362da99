//! `a * b + c` with one rounding, as PyTorch's evenly spaced values get from a fused multiply-add.

use super::pow::leading;

/// `a * b + c`. The errors of the product and of the sum are added back, so it is correctly rounded but for a near tie.
#[inline(always)]
pub fn affine(a: f64, b: f64, c: f64) -> f64 {
    let (product, a_high, b_high) = (a * b, leading(a, 26), leading(b, 26));
    let (a_low, b_low) = (a - a_high, b - b_high);
    let product_error = (a_high * b_high - product) + a_high * b_low + a_low * b_high + a_low * b_low;
    let sum = product + c;
    let added = sum - product;
    let error = product_error + ((product - (sum - added)) + (c - added));
    // Beside an infinity the error is NaN, and adding an error of 0 could change the sign of a zero.
    if error.abs() > 0.0 { sum + error } else { sum }
}
