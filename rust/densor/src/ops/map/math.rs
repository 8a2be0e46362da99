//! Square root, exponential and sigmoid.

use super::{MapOp, check_float, check_result, common_dtype, input};
use crate::dtype::{DType, with_type};
use crate::engine::lanes::{RunKernel, kernel};
use crate::engine::program::{Input, Program};
use crate::error::Result;
use crate::ops::Operand;

pub(super) fn compile<'a>(op: MapOp, x: &'a Operand, asked: DType) -> Result<Program<'a>> {
    let name = match op {
        MapOp::Sqrt => "Sqrt",
        MapOp::Exp => "Exp",
        _ => "Sigmoid",
    };
    let common = common_dtype(std::slice::from_ref(x))?;
    check_float(name, common)?;
    check_result(name, common, asked)?;
    let dtype = common.compute();
    let kernel = with_type!(dtype, T in [F32 F64] => match op {
        MapOp::Sqrt => kernel!(|x: T| x.sqrt()),
        MapOp::Exp => kernel!(|x: T| x.exponential()),
        _ => kernel!(|x: T| 1.0 / (1.0 + (-x).exponential())),
    });
    Ok(Program { kernel, inputs: [input(x, dtype, dtype)?, Input::Unused, Input::Unused], result: dtype })
}

/// `exp(x - shift)` in f32 or f64.
pub fn shifted_exp_kernel(dtype: DType) -> RunKernel {
    with_type!(dtype, T in [F32 F64] => kernel!(|x: T, shift: T| (x - shift).exponential()))
}

/// `exp` without branches, so that it vectorises, and without fused multiply-add, which not every CPU has:
/// all of them give the same bits. The error is below 2 ulp.
trait Exponential {
    fn exponential(self) -> Self;
}

macro_rules! exponential {
    ($float:ty, terms: $terms:literal, range: $low:literal..$high:literal, ln2_bits: $bits:literal) => {
        impl Exponential for $float {
            #[inline(always)]
            fn exponential(self) -> Self {
                const FRACTION: u32 = <$float>::MANTISSA_DIGITS - 1;
                const BIAS: u64 = <$float>::MAX_EXP as u64 - 1;
                // Adding this rounds to a whole number. The low bits of the sum hold that, plus twice the bias.
                const ROUNDER: $float = ((3u64 << (FRACTION - 1)) + 2 * BIAS) as $float;
                // ln 2 in two parts. The first is so short that its product with `n` is exact.
                const LN2_BITS: u128 = 0xb172_17f7_d1cf_79ab_c9e3_b398_03f2_f6af;
                const LN2_HIGH: $float = (LN2_BITS >> (128 - $bits)) as $float / (1u64 << $bits) as $float;
                const LN2_LOW: $float = ((LN2_BITS << $bits >> $bits) as f64 / u128::MAX as f64) as $float;
                const TAYLOR: [$float; $terms] = {
                    let (mut terms, mut k, mut factorial) = ([1.0; $terms], 1, 1.0f64);
                    while k < $terms {
                        factorial *= k as f64;
                        terms[k] = (1.0 / factorial) as $float;
                        k += 1;
                    }
                    terms
                };

                // exp(x) = 2^n exp(r), with |r| at most half of ln 2. NaN passes through all of it.
                let vanishes = self < $low;
                let x = if self > $high { $high } else { self };
                let x = if vanishes { 0.0 } else { x };
                let rounded = x * std::f64::consts::LOG2_E as $float + ROUNDER;
                let n = rounded - ROUNDER;
                let r = (x - n * LN2_HIGH) - n * LN2_LOW;
                // Terms go in pairs, which halves the chain of dependent steps. The first two go last, for accuracy.
                let (square, mut tail) = (r * r, TAYLOR[$terms - 2] + TAYLOR[$terms - 1] * r);
                for pair in (1..$terms / 2 - 1).rev() {
                    tail = tail * square + (TAYLOR[2 * pair] + TAYLOR[2 * pair + 1] * r);
                }
                let series = 1.0 + (r + tail * square);
                // 2^n in two factors, since it may be outside the range of a normal float.
                let first = rounded.to_bits() >> 1 << FRACTION;
                let second = (rounded.to_bits() << FRACTION).wrapping_sub(first);
                let result = series * <$float>::from_bits(first) * <$float>::from_bits(second);
                if vanishes { 0.0 } else { result }
            }
        }
    };
}

exponential!(f32, terms: 8, range: -104.0..89.0, ln2_bits: 15);
exponential!(f64, terms: 14, range: -746.0..710.0, ln2_bits: 40);
