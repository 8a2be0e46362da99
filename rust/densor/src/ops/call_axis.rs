//! Runs an operation along an axis.

use super::axis::AxisCall;
use super::elementwise::check_result;
use super::row::Form;
use super::table::AxisOp;
use crate::engine::{Temporary, write_apart};
use crate::memory::{View, ViewMut};
use crate::types::{DType, Fault, Result, Shape, argument, shape};

/// What an operation is given beside its tensors.
#[derive(Clone, Copy, Default)]
pub struct Parameters {
    /// A negative one counts from the end.
    pub axis: isize,
    /// How many elements to give.
    pub count: isize,
    /// Whether a reduction keeps its axis, or whether the greatest elements are best.
    pub flag: bool,
}

/// `axis` counted from the start, and its size. As in PyTorch, a tensor of rank 0 has one axis of size 1.
fn resolve(input: &View, axis: isize) -> Result<(usize, usize)> {
    shape::check_visits(input.dims())?;
    let rank = input.rank().max(1) as isize;
    if !(-rank..rank).contains(&axis) {
        return Err(Fault::Axis { axis, rank: input.rank() }.into());
    }
    let axis = axis.rem_euclid(rank) as usize;
    Ok((axis, input.dims().get(axis).copied().unwrap_or(1)))
}

/// The shape of a result of dtype `asked`, or the error that [`run`] would give.
pub fn shape(op: AxisOp, input: &View, Parameters { axis, count, flag }: Parameters, asked: DType) -> Result<Shape> {
    let (row, dtype, (axis, size)) = (op.row(), input.dtype()?, resolve(input, axis)?);
    row.check(dtype, asked)?;
    let kept = match row.form {
        Form::Extreme if size == 0 => return Err(Fault::EmptyAxis { operation: row.name, axis }.into()),
        Form::Reduction | Form::Extreme => flag.then_some(1),
        // A result of rank 0 has no way to be empty.
        Form::Best if count == 0 && input.rank() == 0 => {
            return Err(argument("k is 0, but must be 1 for a tensor of rank 0"));
        }
        Form::Best => {
            Some(usize::try_from(count).ok().filter(|&k| k <= size).ok_or(Fault::TopK { k: count, axis, size })?)
        }
        Form::Along | Form::Handwritten => Some(size),
        Form::Method | Form::Comparison(..) | Form::Operator(_) | Form::MaskOperator(_) => {
            unreachable!("it has no axis")
        }
    };
    Ok(shape::resized(input.dims(), axis, kept))
}

/// Computes `op` into destinations of the result's exact shape. They may overlap the input, but not each other.
pub fn run(op: AxisOp, input: View, parameters: Parameters, values: ViewMut, positions: Option<ViewMut>) -> Result<()> {
    let result = shape(op, &input, parameters, values.dtype()?)?;
    shape::check_destination(values.dims(), &result)?;
    if positions.is_some() != (op.row().form == Form::Best) {
        return Err(argument(format!("{} has another number of results", op.row().name)));
    }
    if let Some(positions) = &positions {
        check_result("the positions", DType::I64, positions.dtype()?)?;
        shape::check_destination(positions.dims(), &result)?;
        if values.overlaps(positions) {
            return Err(argument("the destinations for values and positions overlap"));
        }
    }
    let ((axis, size), Parameters { count, flag, .. }) = (resolve(&input, parameters.axis)?, parameters);
    if values.len() == 0 {
        return Ok(());
    }
    let call = AxisCall { input, axis, size, count, flag, values, positions };
    if let Some(positions) = &positions {
        let own = Temporary::if_overlapping(&input, if input.overlaps(&values) { &values } else { positions })?;
        return op.rule()(&AxisCall { input: own.as_ref().map_or(input, |own| own.view()), ..call });
    }
    let in_place = shape::same(input.dims(), values.dims()) && input.is_in_place(&values);
    write_apart(Some(input).filter(|_| !in_place), &values, |&values| op.rule()(&AxisCall { values, ..call }))
}
