//! ExecuTorch's clamp.

use super::{Operands, check_result, common_dtype, input};
use crate::dtype::{DType, with_type};
use crate::engine::lanes::kernel;
use crate::engine::program::{Input, Program};
use crate::error::{Fault, Result};
use crate::number::Number;
use crate::ops::{Operand, Value};
use crate::scalar::bits_of;
use crate::view::Item;

/// A comparison with NaN is false, so a NaN element survives both steps, and so does the sign of a tied zero.
/// `max` goes last: it wins when `min > max`.
#[inline(always)]
fn clamp<T: Number>(x: T, min: T, max: T) -> T {
    let raised = if x.less(min) { min } else { x };
    let lowered = if max.less(raised) { max } else { raised };
    lowered.nan_if(min.is_nan() | max.is_nan()).canonical()
}

#[inline(always)]
pub fn compile<'a>(operands: &'a Operands, asked: DType) -> Result<Program<'a>> {
    let [x, min, max] = operands;
    if matches!((&min.0, &max.0), (Value::Absent, Value::Absent)) {
        return Err(Fault::NoBounds.into());
    }
    let common = common_dtype(operands)?;
    for bound in [min, max].into_iter().filter_map(Operand::as_scalar) {
        if !bound.fits(common) {
            return Err(Fault::BoundRange { bound, dtype: common }.into());
        }
    }
    let kind = |dtype: DType| (dtype != DType::Bool, dtype.is_float());
    if (min.view().is_none() && max.view().is_none()) || kind(asked) < kind(common) {
        check_result("Clamp", common, asked)?;
    }

    let narrow = common != common.compute() && asked == common && operands.iter().all(|o| rounds_safely(o, common));
    let dtype = if narrow { common } else { common.compute() };
    let (kernel, least, greatest) = with_type!(dtype, T => {
        (kernel!(|x: T, min: T, max: T| clamp(x, min, max)), bits_of(T::LEAST), bits_of(T::GREATEST))
    });
    let bound = |bound: &'a Operand, bits: u64| match bound.0 {
        Value::Absent => Ok(Input::Constant { bits, dtype }),
        _ => input(bound, dtype, dtype),
    };
    let inputs = [input(x, dtype, dtype)?, bound(min, least)?, bound(max, greatest)?];
    Ok(Program { kernel, inputs, result: dtype })
}

/// Whether rounding an operand to the 16-bit float `half` first gives the same result as rounding last.
/// Rounding keeps order, so it does, except where it makes a zero that then ties with the other zero.
fn rounds_safely(operand: &Operand, half: DType) -> bool {
    match &operand.0 {
        Value::Absent => true,
        Value::Scalar(scalar) => scalar.to_bits(half) & 0x7fff != 0 || scalar.cast::<f32>() == 0.0,
        Value::Tensor(view) => view.item() == Item::Number(half),
    }
}
