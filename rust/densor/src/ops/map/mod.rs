//! Element-wise operations: their operands promote and broadcast together.

mod arithmetic;
mod clamp;
mod compare;
mod exp;
pub(crate) mod math;
pub(crate) mod select;

pub use clamp::try_clamp_run;

use super::{Operand, Value};
use crate::dtype::DType;
use crate::engine::program::{Input, Program};
use crate::error::{Fault, Result};
use crate::shape::{self, Shape};
use crate::view::ViewMut;

/// An element-wise operation on up to three operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are the operations")]
pub enum MapOp {
    Clamp,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Xor,
    Not,
    Where,
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Abs,
    Normalize,
    Sqrt,
    Exp,
    Sigmoid,
}

type Operands<'a> = [Operand<'a>; 3];

#[inline(always)]
fn compile<'a>(op: MapOp, operands: &'a Operands, asked: DType) -> Result<Program<'a>> {
    use MapOp::*;
    match op {
        Clamp => clamp::compile(operands, asked),
        Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual => compare::compile(op, operands, asked),
        And | Or | Xor | Not => select::compile_logic(op, operands, asked),
        Where => select::compile_where(operands, asked),
        Add | Subtract | Multiply | Divide => arithmetic::compile_binary(op, operands, asked),
        Negate | Abs => arithmetic::compile_sign(op, &operands[0], asked),
        Normalize => arithmetic::compile_normalize(operands, asked),
        Sqrt | Exp | Sigmoid => math::compile(op, &operands[0], asked),
    }
}

fn broadcast(operands: &Operands) -> Result<Shape> {
    operands.iter().filter_map(Operand::view).try_fold(Shape::new(), |shape, view| {
        shape::broadcast(&shape, view.dims())
            .ok_or_else(|| Fault::Broadcast(shape.to_vec(), view.dims().to_vec()).into())
    })
}

/// The shape of a result of dtype `asked`, or the error that [`run`] would give.
pub fn shape(op: MapOp, operands: &Operands, asked: DType) -> Result<Shape> {
    compile(op, operands, asked)?;
    broadcast(operands)
}

/// Computes `op` into `destination`, which has the result's exact shape and may overlap the operands.
#[inline]
pub fn run(op: MapOp, operands: &Operands, destination: &ViewMut) -> Result<()> {
    let program = compile(op, operands, destination.dtype()?)?;
    let matches = |operand: &Operand| operand.view().map(|view| shape::same(view.dims(), destination.dims()));
    let [a, b, c] = operands;
    if matches(a) != Some(true) || matches(b) == Some(false) || matches(c) == Some(false) {
        shape::check_destination(destination.dims(), &broadcast(operands)?)?;
    }
    program.run(destination)
}

/// The dtype that the operands promote to: tensors first, then scalars.
#[inline(always)]
fn common_dtype(operands: &[Operand]) -> Result<DType> {
    let mut common = None;
    for view in operands.iter().filter_map(Operand::view) {
        let dtype = view.dtype()?;
        common = Some(common.map_or(Ok(dtype), |common: DType| common.promote(dtype))?);
    }
    let common = common.ok_or_else(|| Fault::Argument("at least one operand must be a tensor".into()))?;
    Ok(operands.iter().filter_map(Operand::as_scalar).fold(common, |common, scalar| scalar.promote(common)))
}

/// A required operand, cast to `via` and then to `dtype`.
#[inline(always)]
fn input<'a>(operand: &'a Operand, via: DType, dtype: DType) -> Result<Input<'a>> {
    Ok(match &operand.0 {
        Value::Absent => return Err(Fault::Argument("an operand is missing".into()).into()),
        Value::Scalar(scalar) if via == dtype => Input::Constant { bits: scalar.to_bits(dtype), dtype },
        Value::Scalar(scalar) => {
            let rounded = crate::scalar::Scalar::from_bits(via, scalar.to_bits(via));
            Input::Constant { bits: rounded.to_bits(dtype), dtype }
        }
        Value::Tensor(view) => {
            view.dtype()?;
            Input::Tensor { view, via, dtype }
        }
    })
}

#[inline]
pub(crate) fn check_result(operation: &'static str, result: DType, asked: DType) -> Result<()> {
    if result == asked { Ok(()) } else { Err(Fault::ResultType { operation, result, asked }.into()) }
}

/// Refuses bool and integer elements, which PyTorch would turn into f32.
pub(crate) fn check_float(operation: &'static str, dtype: DType) -> Result<()> {
    if dtype.is_float() { Ok(()) } else { Err(Fault::Undefined { operation, dtype, instead: DType::F32 }.into()) }
}

/// Refuses bool elements, as PyTorch does.
pub(crate) fn check_not_bool(operation: &'static str, dtype: DType) -> Result<()> {
    match dtype {
        DType::Bool => Err(Fault::Undefined { operation, dtype, instead: DType::I32 }.into()),
        _ => Ok(()),
    }
}
