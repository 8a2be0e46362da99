//! Runs an operation along an axis.

use super::axis::{AxisCall, resolve};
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
    /// How many elements to give, or a variance's correction.
    pub count: isize,
    /// Whether a reduction keeps its axis, or whether the greatest elements come first.
    pub flag: bool,
}

/// The operation's axis, if it has one, and the elements in a line.
fn lines(op: AxisOp, input: &View, axis: isize) -> Result<(Option<usize>, usize)> {
    shape::check_visits(input.dims())?;
    match matches!(op.row().form, Form::Whole | Form::WholeExtreme | Form::WholeMask) {
        true => Ok((None, input.len())),
        false => resolve(input, axis).map(|(axis, size)| (Some(axis), size)),
    }
}

/// The shape of a result of dtype `asked`, or the error that [`run`] would give.
pub fn shape(op: AxisOp, input: &View, Parameters { axis, count, flag }: Parameters, asked: DType) -> Result<Shape> {
    let (row, dtype, (axis, size)) = (op.row(), input.dtype()?, lines(op, input, axis)?);
    row.check(dtype, asked)?;
    let Some(axis) = axis else {
        let empty = || argument(format!("{} has no answer for shape {:?}, which is empty", row.name, input.dims()));
        return if row.form == Form::WholeExtreme && size == 0 { Err(empty()) } else { Ok(Shape::new()) };
    };
    let kept = match row.form {
        Form::Extreme if size == 0 => return Err(Fault::EmptyAxis { operation: row.name, axis }.into()),
        Form::Reduction | Form::Extreme | Form::MaskReduction | Form::Spread => flag.then_some(1),
        // A result of rank 0 has no way to be empty.
        Form::Best if count == 0 && input.rank() == 0 => {
            return Err(argument("k is 0, but must be 1 for a tensor of rank 0"));
        }
        Form::Best => {
            Some(usize::try_from(count).ok().filter(|&k| k <= size).ok_or(Fault::TopK { k: count, axis, size })?)
        }
        Form::Along | Form::Scan | Form::Sorted | Form::Handwritten => Some(size),
        Form::Whole | Form::WholeExtreme | Form::WholeMask => unreachable!("it has no axis"),
        Form::Method | Form::Comparison(..) | Form::Operator(_) | Form::MaskOperator(_) => {
            unreachable!("it is element-wise")
        }
    };
    Ok(shape::resized(input.dims(), axis, kept))
}

/// Computes `op` into destinations of the result's exact shape. They may overlap the input, but not each other.
pub fn run(op: AxisOp, input: View, parameters: Parameters, values: ViewMut, positions: Option<ViewMut>) -> Result<()> {
    let result = shape(op, &input, parameters, values.dtype()?)?;
    shape::check_destination(values.dims(), &result)?;
    if positions.is_some() != matches!(op.row().form, Form::Best | Form::Sorted) {
        return Err(argument(format!("{} has another number of results", op.row().name)));
    }
    if let Some(positions) = &positions {
        check_result("the positions", DType::I64, positions.dtype()?)?;
        shape::check_destination(positions.dims(), &result)?;
        if values.overlaps(positions) {
            return Err(argument("the destinations for values and positions overlap"));
        }
    }
    let ((axis, size), Parameters { count, flag, .. }) = (lines(op, &input, parameters.axis)?, parameters);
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
