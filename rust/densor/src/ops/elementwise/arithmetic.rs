//! The four operators, the sign operations, casts and `Normalize`. Integers wrap; f16 and bf16 compute in f32.

use super::step::{Call, Step};
use crate::engine::{Arithmetic, Input, Kernel, Value, rule};
use crate::types::{Bool, DType, Fault, Number, Result, Scalar, with_type};

/// The kernel for `$integer` or `$float`. Signed and unsigned integers wrap alike, so they share one.
macro_rules! wrapping {
    ($dtype:expr, |$($x:ident),+| $integer:expr, $float:expr) => {
        match DType::unsigned($dtype.size()).filter(|_| !$dtype.is_float()) {
            Some(bits) => with_type!(bits, T in [U8 U16 U32 U64] => rule!(|$($x: T),+| $integer)).retyped(bits, $dtype),
            None => with_type!($dtype.compute(), T in [F32 F64] => rule!(|$($x: T),+| $float)),
        }
    };
}

/// Puts a scalar second, where a kernel keeps it in a register.
fn commuted(mut step: Step) -> Step {
    if let Some(Input { value: Value::Scalar(_), .. }) = step.inputs[0] {
        step.inputs.swap(0, 1);
    }
    step
}

/// As in PyTorch, the scalar of a product or a quotient stays f32 beside f16 and bf16.
pub(super) fn scaling(call: &Call, kernel: Kernel) -> Step {
    let mut step = call.rounded(kernel);
    for input in step.inputs.iter_mut().flatten().filter(|input| matches!(input.value, Value::Scalar(_))) {
        input.via = call.common.compute();
    }
    step
}

pub fn add(call: &Call) -> Result<Step> {
    call.check_scalars()?;
    let or = || rule!(|a: Bool, b: Bool| a.plus(b));
    let kernel =
        if call.common == DType::Bool { or() } else { wrapping!(call.common, |a, b| a.wrapping_add(b), a + b) };
    Ok(commuted(call.rounded(kernel.known_as(Arithmetic::Add))))
}

pub fn subtract(call: &Call) -> Result<Step> {
    if (0..2).any(|i| call.dtype(i) == Some(DType::Bool) || matches!(call.scalar(i), Some(Scalar::Bool(_)))) {
        return Err(Fault::Undefined { operation: "Subtract", dtype: DType::Bool, instead: DType::I32 }.into());
    }
    call.check_scalars()?;
    Ok(call.rounded(wrapping!(call.common, |a, b| a.wrapping_sub(b), a - b).known_as(Arithmetic::Subtract)))
}

pub fn multiply(call: &Call) -> Result<Step> {
    call.check_scalars()?;
    let and = || rule!(|a: Bool, b: Bool| Bool::new(a.get() & b.get()));
    let kernel =
        if call.common == DType::Bool { and() } else { wrapping!(call.common, |a, b| a.wrapping_mul(b), a * b) };
    Ok(commuted(scaling(call, kernel.known_as(Arithmetic::Multiply))))
}

pub fn divide(call: &Call) -> Result<Step> {
    let kernel = with_type!(call.common.compute(), T in [F32 F64] => rule!(|a: T, b: T| a / b));
    Ok(scaling(call, kernel.known_as(Arithmetic::Divide)))
}

pub fn negate(call: &Call) -> Result<Step> {
    Ok(call.rounded(match call.common.is_half() {
        true => rule!(|bits: u16| bits ^ 0x8000).retyped(DType::U16, call.common),
        false => wrapping!(call.common, |x| x.wrapping_neg(), -x),
    }))
}

pub fn abs(call: &Call) -> Result<Step> {
    use DType::*;
    Ok(call.rounded(match call.common {
        F16 | BF16 => rule!(|bits: u16| bits & 0x7fff).retyped(U16, call.common),
        F32 | F64 => with_type!(call.common, T in [F32 F64] => rule!(|x: T| x.abs())),
        I8 | I16 | I32 | I64 => with_type!(call.common, T in [I8 I16 I32 I64] => rule!(|x: T| x.wrapping_abs())),
        Bool | U8 | U16 | U32 | U64 => Kernel::cast(call.common, call.common),
    }))
}

/// The last kernel of the cast. The operand goes through any other on its way there.
pub fn convert(call: &Call) -> Result<Step> {
    Ok(call.direct(Kernel::casts(call.common, call.asked).last().unwrap_or(Kernel::cast(call.asked, call.asked))))
}

/// `(x - mean) / std` in f32, or in f64 if any tensor or the result is, and rounded once more to the result.
pub fn normalize(call: &Call) -> Result<Step> {
    let wide = call.asked == DType::F64 || (0..3).any(|i| call.dtype(i) == Some(DType::F64));
    Ok(call.direct(match (wide, call.dtype(0)) {
        (true, _) => rule!(|x: f64, mean: f64, std: f64| (x - mean) / std),
        // Pixels convert in the same loop; anything else on its way to it.
        (false, Some(DType::U8)) => rule!(|x: u8, mean: f32, std: f32| (f32::from(x) - mean) / std),
        (false, _) => rule!(|x: f32, mean: f32, std: f32| (x - mean) / std),
    }))
}
