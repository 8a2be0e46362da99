//! The six comparisons.

use super::{MapOp, Operands, check_result, common_dtype, input};
use crate::dtype::{DType, with_type};
use crate::engine::lanes::kernel;
use crate::engine::program::{Input, Program};
use crate::error::Result;
use crate::number::{Bool, Number};
use crate::scalar::bits_of;

pub fn compile<'a>(mut op: MapOp, operands: &'a Operands, asked: DType) -> Result<Program<'a>> {
    use MapOp::*;
    check_result("a comparison", DType::Bool, asked)?;
    let [left, right, _] = operands;
    let dtype = common_dtype(&operands[..2])?;
    let mut inputs = [input(left, dtype, dtype)?, input(right, dtype, dtype)?, Input::Unused];

    if let Some(scalar) = right.as_scalar().filter(|scalar| !dtype.is_float() && !scalar.fits(dtype)) {
        // The scalar is beyond every element, so all have one answer. Comparing with the greatest gives it.
        let above = scalar.cast::<f64>() > 0.0;
        let holds = op == NotEqual || (op != Equal && above == matches!(op, Less | LessOrEqual));
        op = if holds { LessOrEqual } else { Greater };
        inputs[1] = Input::Constant { bits: with_type!(dtype, T => bits_of(T::GREATEST)), dtype };
    }
    let kernel = with_type!(dtype, T => match op {
        Less => kernel!(|a: T, b: T| Bool::new(a.less(b))),
        LessOrEqual => kernel!(|a: T, b: T| Bool::new(a.less_or_equal(b))),
        Greater => kernel!(|a: T, b: T| Bool::new(b.less(a))),
        GreaterOrEqual => kernel!(|a: T, b: T| Bool::new(b.less_or_equal(a))),
        Equal => kernel!(|a: T, b: T| Bool::new(a.equal(b))),
        _ => kernel!(|a: T, b: T| Bool::new(!a.equal(b))),
    });
    Ok(Program { kernel, inputs, result: DType::Bool })
}
