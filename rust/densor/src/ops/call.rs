//! Runs an element-wise operation, as a program of one step.

use super::elementwise::{Call, promoted};
use super::operand::{Given, Operand};
use super::row::Accepts;
use super::table::ElementwiseOp;
use crate::engine::{Program, Value};
use crate::memory::Output;
use crate::types::{DType, Result, argument};

/// Checks an operation by its row, and adds its step to `program`. The result has the dtype `asked`.
#[inline]
pub(super) fn apply(
    program: &mut Program,
    op: ElementwiseOp,
    values: [Option<Value>; 3],
    asked: DType,
) -> Result<Value> {
    let row = op.row();
    if values[..row.operands.len()].iter().any(Option::is_none) {
        return Err(argument("an operand is missing"));
    }
    let common = if row.accepts == Accepts::Mixed { asked } else { promoted(&values)? };
    row.check(common, asked)?;
    let step = op.rule()(&Call { values, common, asked })?;
    if let (true, Some(divisor)) = (step.divides, step.inputs[1]) {
        program.refuse_zeros(divisor);
    }
    Ok(program.step(step.kernel, &step.inputs, asked))
}

#[inline]
fn value_of<'a>(program: &mut Program<'a>, operand: &Operand<'a>) -> Result<Option<Value>> {
    Ok(match operand.0 {
        Given::Absent => None,
        Given::Scalar(scalar) => Some(Value::Scalar(scalar)),
        Given::Tensor(view) => Some(program.tensor(view)?),
    })
}

#[inline]
fn compile<'a>(
    program: &mut Program<'a>,
    op: ElementwiseOp,
    [a, b, c]: &[Operand<'a>; 3],
    asked: DType,
) -> Result<Value> {
    let values = [value_of(program, a)?, value_of(program, b)?, value_of(program, c)?];
    apply(program, op, values, asked)
}

/// Computes `op`. A destination may overlap the operands.
pub fn run(op: ElementwiseOp, operands: &[Operand; 3], output: Output) -> Result<()> {
    let mut program = Program::default();
    let result = compile(&mut program, op, operands, output.dtype()?)?;
    program.run(result, &output.place(output.item(), &program.shape()?)?)
}
