//! ExecuTorch's clamp.

use super::step::{Call, Step, check_result};
use crate::engine::{Arithmetic, Guard, Value, rule};
use crate::types::{DType, Fault, Number, Result, Scalar, between, with_type};

pub fn clamp(call: &Call) -> Result<Step> {
    let Call { values: [x, min, max], common, asked } = *call;
    if min.is_none() && max.is_none() {
        return Err(Fault::NoBounds.into());
    }
    let (scalars, tensor_bound) = ([1, 2].map(|i| call.scalar(i)), call.dtype(1).or(call.dtype(2)).is_some());
    if let Some(bound) = scalars.into_iter().flatten().find(|bound| !bound.fits(common)) {
        return Err(Fault::BoundRange { bound, dtype: common }.into());
    }
    let kind = |dtype: DType| (dtype != DType::Bool, dtype.is_float());
    if !tensor_bound || kind(asked) < kind(common) {
        check_result("Clamp", common, asked)?;
    }

    let narrow =
        common.is_half() && asked == common && call.values.iter().flatten().all(|it| rounds_safely(it, common));
    let dtype = if narrow { common } else { common.compute() };
    let numbers = !tensor_bound && !scalars.into_iter().flatten().any(|bound| bound.cast::<f64>().is_nan());
    let kernel = match call.dtype(0) {
        // Float bounds promote an integer tensor to f32: do that in the same loop.
        Some(own @ (DType::U8 | DType::I16 | DType::I32)) if dtype == DType::F32 && numbers => {
            with_type!(own, T in [U8 I16 I32] => rule!(|x: T, min: f32, max: f32| between(x.cast(), min, max)))
        }
        // The compiler would leave the test for a NaN bound inside the loop (`clamp-16k`).
        _ if numbers && matches!(dtype, DType::F32 | DType::F64) => {
            with_type!(dtype, T in [F32 F64] => rule!(|x: T, min: T, max: T| between(x, min, max)))
                .known_as(Arithmetic::Between)
        }
        _ => with_type!(dtype, T => rule!(|x: T, min: T, max: T| x.clamped(min, max))),
    };
    let (least, greatest) = Scalar::ends(dtype);
    let values = [x, min.or(Some(Value::Scalar(least))), max.or(Some(Value::Scalar(greatest)))];
    Ok(Call { values, ..*call }.direct(kernel))
}

/// ExecuTorch's result has the common dtype unless its caller names another, so without a name nothing may wrap.
pub fn clamp_unnamed(call: &Call) -> Result<Step> {
    let step = clamp(call)?;
    let narrows = call.asked != call.common && !call.asked.is_float();
    Ok(Step { guard: narrows.then_some(Guard::Bounds(call.asked)), ..step })
}

/// Whether rounding an operand to the 16-bit float `half` first gives the same result as rounding last.
/// Rounding keeps order, so it does, except where it makes a zero that then ties with the other zero.
fn rounds_safely(value: &Value, half: DType) -> bool {
    match *value {
        Value::Scalar(scalar) => scalar.to_bits(half) & 0x7fff != 0 || scalar.cast::<f32>() == 0.0,
        Value::Elements(dtype, _) => dtype == half,
    }
}
