//! Runs an element-wise operation.

use super::elementwise::{Call, promoted};
use super::operand::{Given, Operand};
use super::row::Accepts;
use super::table::ElementwiseOp;
use crate::engine::{Handle, Step, Value, run_step};
use crate::memory::{Output, View};
use crate::types::{DType, Result, argument, shape};
use arrayvec::ArrayVec;

/// Checks an operation by its row, and gives its step. The result has the dtype `asked`.
#[inline(always)]
pub(super) fn step_of(op: ElementwiseOp, values: &[Option<Value>; 3], asked: DType) -> Result<Step> {
    let row = op.row();
    if values[..row.operands.len()].iter().any(Option::is_none) {
        return Err(argument("an operand is missing"));
    }
    let common = if row.accepts == Accepts::Mixed { asked } else { promoted(values)? };
    row.check(common, asked)?;
    op.rule()(&Call { values: *values, common, asked })
}

/// Computes `op`. A destination may overlap the operands.
#[inline(always)]
pub fn run(op: ElementwiseOp, operands: &[Operand; 3], output: Output) -> Result<()> {
    let (mut values, mut tensors) = ([None; 3], ArrayVec::<_, 3>::new());
    for (value, operand) in values.iter_mut().zip(operands) {
        match &operand.0 {
            Given::Absent => {}
            Given::Scalar(scalar) => *value = Some(Value::Scalar(*scalar)),
            Given::Tensor(view) => {
                *value = Some(Value::Elements(view.dtype()?, Handle::Tensor(tensors.len() as u32)));
                tensors.push(view);
            }
        }
    }
    compute(op, &values, &tensors, &output)
}

fn compute(op: ElementwiseOp, values: &[Option<Value>; 3], tensors: &[&View], output: &Output) -> Result<()> {
    let step = step_of(op, values, output.dtype()?);
    let Ok(step) = &step else { return step.map(drop) };
    shape::with_broadcast(
        tensors.iter().map(|view| view.dims()),
        #[inline(always)]
        |dims| run_step(step, tensors, &output.place(output.item(), dims)?),
    )
}
