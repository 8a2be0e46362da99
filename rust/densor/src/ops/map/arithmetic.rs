//! The four operators, the sign operations and `Normalize`. Integers wrap; f16 and bf16 compute in f32.

use super::{MapOp, Operands, check_float, check_not_bool, check_result, common_dtype, input};
use crate::dtype::{DType, with_type};
use crate::engine::lanes::{RunKernel, kernel};
use crate::engine::program::{Input, Program};
use crate::error::Result;
use crate::number::{Bool, Number};
use crate::ops::{Operand, Value};
use crate::scalar::Scalar;
use crate::view::{Item, View};

/// The kernel for `$integer` or `$float`. Signed and unsigned integers wrap alike, so they share one.
macro_rules! wrapping {
    ($dtype:expr, |$($x:ident),+| $integer:expr, $float:expr) => {
        match super::select::bits_dtype($dtype.size()) {
            Some(bits) if !$dtype.is_float() => {
                with_type!(bits, T in [U8 U16 U32 U64] => kernel!(|$($x: T),+| $integer))
            }
            _ => with_type!($dtype, T in [F32 F64] => kernel!(|$($x: T),+| $float)),
        }
    };
}

fn multiply_kernel(dtype: DType) -> RunKernel {
    match dtype {
        DType::Bool => kernel!(|a: Bool, b: Bool| Bool::new(a.get() & b.get())),
        _ => wrapping!(dtype, |a, b| a.wrapping_mul(b), a * b),
    }
}

/// For any dtype but f16 and bf16.
fn add_kernel(dtype: DType) -> RunKernel {
    match dtype {
        DType::Bool => kernel!(|a: Bool, b: Bool| a.plus(b)),
        _ => wrapping!(dtype, |a, b| a.wrapping_add(b), a + b),
    }
}

pub fn compile_binary<'a>(op: MapOp, operands: &'a Operands, asked: DType) -> Result<Program<'a>> {
    let [left, right, _] = operands;
    let common = common_dtype(&operands[..2])?;
    let dtype = common.compute();
    let (name, kernel) = match op {
        MapOp::Add => ("Add", add_kernel(dtype)),
        MapOp::Subtract => {
            if is_bool(left) || is_bool(right) {
                check_not_bool("Subtract", DType::Bool)?;
            }
            ("Subtract", wrapping!(dtype, |a, b| a.wrapping_sub(b), a - b))
        }
        MapOp::Multiply => ("Multiply", multiply_kernel(dtype)),
        _ => {
            check_float("true division", common)?;
            ("Divide", with_type!(dtype, T in [F32 F64] => kernel!(|a: T, b: T| a / b)))
        }
    };
    check_result(name, common, asked)?;
    // PyTorch keeps the scalar of a product or a quotient in f32 beside f16 and bf16, and rounds every other operand.
    let read = |operand: &'a Operand, unrounded: bool| {
        input(operand, if unrounded && operand.view().is_none() { dtype } else { common }, dtype)
    };
    let scales = matches!(op, MapOp::Multiply | MapOp::Divide);
    let (left, right) = (read(left, scales)?, read(right, scales)?);
    Ok(Program { kernel, inputs: [left, right, Input::Unused], result: dtype })
}

fn is_bool(operand: &Operand) -> bool {
    match &operand.0 {
        Value::Tensor(view) => view.item() == Item::Number(DType::Bool),
        value => matches!(value, Value::Scalar(Scalar::Bool(_))),
    }
}

pub fn compile_sign<'a>(op: MapOp, x: &'a Operand, asked: DType) -> Result<Program<'a>> {
    use DType::*;
    let name = if op == MapOp::Negate { "Negate" } else { "Abs" };
    let dtype = common_dtype(std::slice::from_ref(x))?;
    check_not_bool(name, dtype)?;
    check_result(name, dtype, asked)?;
    let kernel = match (op, dtype) {
        (MapOp::Negate, F16 | BF16) => kernel!(|bits: u16| bits ^ 0x8000),
        (MapOp::Negate, _) => wrapping!(dtype, |x| x.wrapping_neg(), -x),
        (_, F16 | BF16) => kernel!(|bits: u16| bits & 0x7fff),
        (_, F32 | F64) => with_type!(dtype, T in [F32 F64] => kernel!(|x: T| x.abs())),
        (_, I8 | I16 | I32 | I64) => with_type!(dtype, T in [I8 I16 I32 I64] => kernel!(|x: T| x.wrapping_abs())),
        _ => with_type!(dtype, T in [U8 U16 U32 U64] => kernel!(|x: T| x)),
    };
    Ok(Program { kernel, inputs: [input(x, dtype, dtype)?, Input::Unused, Input::Unused], result: dtype })
}

/// `(x - mean) / std` in f32, or in f64 if any tensor or the result is, and rounded once more to the result.
pub fn compile_normalize<'a>(operands: &'a Operands, asked: DType) -> Result<Program<'a>> {
    if !asked.is_float() {
        check_result("Normalize", DType::F32, asked)?;
    }
    let wide = operands.iter().filter_map(Operand::view).any(|view| view.item() == Item::Number(DType::F64));
    let dtype = if wide { DType::F64 } else { asked.compute() };
    let [x, mean, std] = operands;
    // Pixels convert in the same loop; anything else on its way to it.
    let (kernel, read) = match (x.view().map(View::item), dtype) {
        (Some(Item::Number(DType::U8)), DType::F32) => {
            (kernel!(|x: u8, mean: f32, std: f32| (f32::from(x) - mean) / std), DType::U8)
        }
        _ => (with_type!(dtype, T in [F32 F64] => kernel!(|x: T, mean: T, std: T| (x - mean) / std)), dtype),
    };
    let inputs = [input(x, read, read)?, input(mean, dtype, dtype)?, input(std, dtype, dtype)?];
    Ok(Program { kernel, inputs, result: dtype })
}
