//! Sine and cosine, within 3 ulp.
//!
//! An angle is reduced to a number of quarter turns and a rest of at most π/4. The `_fast` forms do that without
//! branches, and are right unless [`angle_is_rare`]. The `_exact` forms take any angle, and agree with them elsewhere.

use super::fma::Fma;
use super::polynomial::polynomial;
use super::real::{Real, as_integers, scale};
use std::f64::consts::FRAC_2_PI;

/// Whether `x` is too large for [`sin_fast`] and [`cos_fast`].
#[inline(always)]
pub fn angle_is_rare<T: Real>(x: T) -> bool {
    (x.abs() > T::of((1 << 23) as f64)) & (x.abs() < T::INFINITY)
}

/// The sine of an angle that is not rare.
#[inline(always)]
pub fn sin_fast<T: Real>(x: T, fma: Fma) -> T {
    let (turns, rest) = reduce_small(x.abs());
    sine(turns, rest, fma).times_sign_of(x)
}

/// The cosine of an angle that is not rare.
#[inline(always)]
pub fn cos_fast<T: Real>(x: T, fma: Fma) -> T {
    let (turns, rest) = reduce_small(x.abs());
    sine(turns + T::ONE, rest, fma)
}

/// The sine of any angle.
pub fn sin_exact<T: Real>(x: T) -> T {
    let (turns, rest) = reduce(x.abs());
    sine(turns, rest, Fma::EMULATED).times_sign_of(x)
}

/// The cosine of any angle.
pub fn cos_exact<T: Real>(x: T) -> T {
    let (turns, rest) = reduce(x.abs());
    sine(turns + T::ONE, rest, Fma::EMULATED)
}

/// The sine of `rest` plus some quarter turns. `turns` is their number plus `ROUNDER`.
#[inline(always)]
fn sine<T: Real>(turns: T, rest: T, fma: Fma) -> T {
    // (sin(r) / r - 1) / r², and (cos(r) - 1 + r² / 2) / r⁴, both in r².
    const SIN_SINGLE: [f64; 3] = [-0.16666664, 0.008332747, -0.00019587639];
    const COS_SINGLE: [f64; 3] = [0.041666664, -0.0013888301, 2.454769e-5];
    const SIN_DOUBLE: [f64; 6] = [
        -0.16666666666666666,
        0.008333333333330936,
        -0.00019841269836740532,
        2.7557316093198404e-6,
        -2.5051129896450185e-8,
        1.5917988979397435e-10,
    ];
    const COS_DOUBLE: [f64; 6] = [
        0.041666666666666664,
        -0.0013888888888887389,
        2.48015872987544e-5,
        -2.755731726587808e-7,
        2.087614504941318e-9,
        -1.138254464534925e-11,
    ];

    let square = rest * rest;
    let (sin_tail, cos_tail) = if T::SINGLE {
        (polynomial(square, SIN_SINGLE, fma), polynomial(square, COS_SINGLE, fma))
    } else {
        (polynomial(square, SIN_DOUBLE, fma), polynomial(square, COS_DOUBLE, fma))
    };
    let sin = fma.mul_add(rest * square, sin_tail, rest);
    let cos = fma.mul_add(square, fma.mul_add(square, cos_tail, T::of(-0.5)), T::ONE);
    (if turns.rounded_is_odd() { cos } else { sin }).times_sign_of(turns.rounded_bit_as_sign(1))
}

fn reduce<T: Real>(x: T) -> (T, T) {
    if !angle_is_rare(x) {
        return reduce_small(x);
    }
    let (turns, rest) = reduce_large(x.widen());
    (T::of(turns.into()) + T::ROUNDER, T::of(rest))
}

/// Cody and Waite's reduction, in `f64`: π/2 is cut into parts of 30 bits, whose products with the turns are exact.
#[inline(always)]
fn reduce_small<T: Real>(x: T) -> (T, T) {
    const SINGLE: [f64; 2] = [1.570796325802803, 9.920935796805404e-10];
    const DOUBLE: [f64; 4] = [1.570796325802803, 9.920935791635221e-10, 5.17018297889025e-19, 2.9038559739793605e-28];

    let x = x.widen();
    let rounded = x * FRAC_2_PI + f64::ROUNDER;
    let turns = rounded - f64::ROUNDER;
    if T::SINGLE {
        // The low bits of the sum, under the high bits of this type's `ROUNDER`.
        let low_bits = f32::from_bits(f32::ROUNDER.to_bits() | (rounded.to_bits() as u32 & 3));
        (T::of(low_bits.into()), T::of((x - turns * SINGLE[0]) - turns * SINGLE[1]))
    } else {
        (T::of(rounded), T::of((((x - turns * DOUBLE[0]) - turns * DOUBLE[1]) - turns * DOUBLE[2]) - turns * DOUBLE[3]))
    }
}

/// Payne and Hanek's reduction: the product with 2/π, in integers, using only the bits that do not make whole turns.
fn reduce_large(x: f64) -> (u8, f64) {
    /// The bits of 2/π, after two words of zeros that stand for those before the point.
    #[rustfmt::skip]
    const TWO_OVER_PI: [u64; 21] = [
        0, 0, 0xa2f9_836e_4e44_1529, 0xfc27_57d1_f534_ddc0, 0xdb62_9599_3c43_9041,
        0xfe51_63ab_debb_c561, 0xb724_6e3a_424d_d2e0, 0x0649_2eea_09d1_921c, 0xfe1d_eb1c_b129_a73e,
        0xe882_35f5_2ebb_4484, 0xe99c_7026_b45f_7e41, 0x3991_d639_8353_39f4, 0x9c84_5f8b_bdf9_283b,
        0x1ff8_97ff_de05_980f, 0xef2f_118b_5a0a_6d1f, 0x6d36_7ecf_27cb_09b7, 0x4f46_3f66_9e5f_ea2d,
        0x7527_bac7_ebe5_f17b, 0x3d07_39f7_8a52_92ea, 0x6bfb_5fb1_1f8d_5d08, 0x5603_3046_fc7b_6bab,
    ];
    /// π/2, with 63 bits after the point.
    const HALF_PI: u128 = 0xc90f_daa2_2168_c235;

    let (significand, exponent) = as_integers(x);
    // The first bit that counts is the one whose product with 2^exponent is 2.
    let first = (exponent + 126) as usize;
    let product = |word: usize| {
        let at = first / 64 + word;
        let pair = u128::from(TWO_OVER_PI[at]) << 64 | u128::from(TWO_OVER_PI[at + 1]);
        (pair << (first % 64) >> 64) * u128::from(significand)
    };
    // Quarter turns modulo 4, with 126 bits after the point. No f64 comes nearer to a whole number than 2^-62.
    let turns = (product(0) << 64).wrapping_add(product(1)).wrapping_add(product(2) >> 64);
    let nearest = turns.wrapping_add(1 << 125) >> 126;
    let fraction = (turns << 2) as i128;
    let zeros = (fraction.unsigned_abs() | 1).leading_zeros();
    let radians = (((fraction.unsigned_abs() << zeros >> 64) * HALF_PI) >> 64) as u64;
    let rest = scale(radians as f64, -f64::from(63 + zeros));
    (nearest as u8, if fraction < 0 { -rest } else { rest })
}
