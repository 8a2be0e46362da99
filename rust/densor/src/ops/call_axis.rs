//! Runs an operation along an axis.

use super::axis::{AxisCall, Parameters, resolve};
use super::row::Form;
use super::table::AxisOp;
use crate::engine::lines::Regrouping;
use crate::engine::{Temporary, write_apart};
use crate::memory::{Output, View};
use crate::types::{DType, Fault, Result, Shape, argument, shape};

/// The operation's axis, if it has one, and the elements in a line.
#[inline(always)]
fn lines(op: AxisOp, input: &View, axis: isize) -> Result<(Option<usize>, usize)> {
    shape::check_visits(input.dims())?;
    match matches!(op.row().form, Form::Whole | Form::WholeExtreme | Form::WholeMask) {
        true => Ok((None, input.len())),
        false => resolve(input, axis).map(|(axis, size)| (Some(axis), size)),
    }
}

/// Checks a call along `axis`, whose lines have `size` elements, and gives its result's shape.
#[inline(always)]
fn result_shape(op: AxisOp, input: &View, axis: Option<usize>, size: usize, parameters: &Parameters) -> Result<Shape> {
    let (row, k) = (op.row(), parameters.k);
    let Some(axis) = axis else {
        let empty = || argument(format!("{} has no answer for shape {:?}, which is empty", row.name, input.dims()));
        return if row.form == Form::WholeExtreme && size == 0 { Err(empty()) } else { Ok(Shape::new()) };
    };
    let kept = match row.form {
        Form::Extreme if size == 0 => return Err(Fault::EmptyAxis { operation: row.name, axis }.into()),
        Form::Reduction | Form::Extreme | Form::MaskReduction | Form::Spread => parameters.keep_dimension.then_some(1),
        // A result of rank 0 has no way to be empty.
        Form::Best if k == 0 && input.rank() == 0 => {
            return Err(argument("k is 0, but must be 1 for a tensor of rank 0"));
        }
        Form::Best => Some(usize::try_from(k).ok().filter(|&k| k <= size).ok_or(Fault::TopK { k, axis, size })?),
        Form::Along | Form::Scan | Form::Sorted | Form::Handwritten => Some(size),
        Form::Whole | Form::WholeExtreme | Form::WholeMask => unreachable!("it has no axis"),
        Form::Method | Form::Comparison(..) | Form::Operator(_) | Form::MaskOperator(_) => {
            unreachable!("it is element-wise")
        }
    };
    Ok(shape::resized(input.dims(), axis, kept))
}

/// Computes `op`. Destinations may overlap the input, but not each other.
#[inline(always)]
pub fn run(op: AxisOp, input: View, parameters: Parameters, values: Output, positions: Option<Output>) -> Result<()> {
    let (axis, size) = lines(op, &input, parameters.axis)?;
    op.row().check(input.dtype()?, values.dtype()?)?;
    if positions.is_some() != matches!(op.row().form, Form::Best | Form::Sorted) {
        return Err(argument(format!("{} has another number of results", op.row().name)));
    }
    let dims = result_shape(op, &input, axis, size, &parameters)?;
    let values = values.place(values.item(), &dims)?;
    let positions = positions.map(|positions| positions.place(DType::I64, &dims)).transpose()?;
    if positions.is_some_and(|positions| values.overlaps(&positions)) {
        return Err(argument("the destinations for values and positions overlap"));
    }
    if values.len() == 0 {
        return Ok(());
    }
    let call = AxisCall { input, axis, size, parameters, values, positions };
    if positions.is_some() || input.overlaps(&values) {
        return run_apart(op, &call);
    }
    let reduces = matches!(op.row().form, Form::Reduction | Form::Extreme | Form::MaskReduction | Form::Spread);
    match axis.filter(|_| reduces).and_then(|axis| Regrouping::of(&input, axis, &values)) {
        Some(slabs) => slabs.run(&|input, values| {
            op.rule()(&AxisCall { input, axis: Some(0), size, parameters, values, positions: None })
        }),
        None => op.rule()(&call),
    }
}

/// Parts the input from the destinations that it overlaps.
#[inline(never)]
fn run_apart(op: AxisOp, &call: &AxisCall) -> Result<()> {
    let AxisCall { input, values, positions, .. } = call;
    if let Some(positions) = &positions {
        let own = Temporary::if_overlapping(&input, if input.overlaps(&values) { &values } else { positions })?;
        return op.rule()(&AxisCall { input: own.as_ref().map_or(input, |own| own.view()), ..call });
    }
    let in_place = shape::same(input.dims(), values.dims()) && input.is_in_place(&values);
    write_apart(Some(input).filter(|_| !in_place), &values, |&values| op.rule()(&AxisCall { values, ..call }))
}
