//! Square root, exponential and sigmoid.

use super::exp::exp_kernel;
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
        MapOp::Exp => exp_kernel!(T, |x, _shift| x, |exp| exp),
        _ => exp_kernel!(T, |x, _shift| -x, |exp| 1.0 / (1.0 + exp)),
    });
    Ok(Program { kernel, inputs: [input(x, dtype, dtype)?, Input::Unused, Input::Unused], result: dtype })
}

/// `exp(x - shift)` in f32 or f64.
pub fn shifted_exp_kernel(dtype: DType) -> RunKernel {
    with_type!(dtype, T in [F32 F64] => exp_kernel!(T, |x, shift| x - shift, |exp| exp))
}
