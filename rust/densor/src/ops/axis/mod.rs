//! Operations along one axis: reductions, softmax and top-k.

mod candidates;
mod extreme;
mod fold;
mod lines;
mod softmax;
mod sum;
mod top_k;

pub use softmax::softmax;
pub use top_k::{top_k, top_k_shape};

use super::copy::copy;
use super::map::check_result;
use crate::dtype::{DType, with_type};
use crate::engine::carrier::Carrier;
use crate::error::{Fault, Result};
use crate::overlap::write_apart;
use crate::shape::{self, Shape};
use crate::view::{Item, Ptr, View, ViewMut};
use extreme::{Best, Extreme};
use lines::Lines;

/// A reduction of an axis to one element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are the operations; `As` casts the elements to the result's type first")]
pub enum ReduceOp {
    Sum,
    SumAs,
    Mean,
    MeanAs,
    Max,
    Min,
    ArgMax,
    ArgMin,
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

/// The input's shape with `axis` resized, or dropped.
fn resized(input: &View, axis: usize, size: Option<usize>) -> Shape {
    (input.dims().iter().enumerate()).filter_map(|(i, &dim)| if i == axis { size } else { Some(dim) }).collect()
}

/// The shape of a result of dtype `asked`, or the error that [`reduce`] would give.
pub fn reduced_shape(op: ReduceOp, input: &View, axis: isize, keep: bool, asked: DType) -> Result<Shape> {
    use ReduceOp::*;
    let dtype = input.dtype()?;
    let (axis, size) = resolve(input, axis)?;
    let float_or = |dtype: DType, otherwise: DType| if dtype.is_float() { dtype } else { otherwise };
    let (operation, result) = match op {
        Sum => ("Sum", float_or(dtype, DType::I64)),
        SumAs => ("Sum", asked),
        Mean => ("Mean", float_or(dtype, DType::F32)),
        MeanAs => ("Mean", float_or(asked, DType::F32)),
        Max => ("Max", dtype),
        Min => ("Min", dtype),
        ArgMax => ("ArgMax", DType::I64),
        ArgMin => ("ArgMin", DType::I64),
    };
    check_result(operation, result, asked)?;
    if size == 0 && matches!(op, Max | Min | ArgMax | ArgMin) {
        return Err(Fault::EmptyAxis { operation, axis }.into());
    }
    Ok(resized(input, axis, keep.then_some(1)))
}

/// Reduces `axis` into `destination`, which has the result's exact shape and may overlap the input.
pub fn reduce(op: ReduceOp, input: &View, axis: isize, keep: bool, destination: &ViewMut) -> Result<()> {
    use ReduceOp::*;
    let (dtype, asked) = (input.dtype()?, destination.dtype()?);
    shape::check_destination(destination.dims(), &reduced_shape(op, input, axis, keep, asked)?)?;
    let (axis, size) = resolve(input, axis)?;
    let mean = matches!(op, Mean | MeanAs);
    if input.len() == 0 {
        let nothing = if mean { f64::NAN } else { 0.0 };
        // SAFETY: one readable f64.
        return copy(&unsafe { View::trusted(Ptr::of(&nothing), Item::Number(DType::F64), &[], &[]) }, destination);
    }
    write_apart([*input].into_iter(), destination, |destination| {
        let lines = Lines::new(input, axis, &[destination]);
        match op {
            Sum | SumAs | Mean | MeanAs => {
                let (added, total) =
                    if asked.is_float() { (asked.compute(), DType::F64) } else { (DType::I64, DType::I64) };
                // PyTorch rounds to f16 or bf16 before it sums, but not before it averages.
                let read = Carrier::via(dtype, if mean { added } else { asked }, added);
                let write = Carrier::new(total, asked);
                let divisor = if mean { size as f64 } else { 1.0 };
                let divide = |totals: &mut [f64]| {
                    totals.iter_mut().for_each(|total| *total /= divisor);
                    Ptr::of(totals.as_ptr())
                };
                // SAFETY: the carriers convert to each fold's item, and from the field that is pointed to.
                unsafe {
                    match added {
                        DType::F32 => fold::reduce::<sum::Sum<f32>>(&lines, &read, &write, &divide),
                        DType::F64 => fold::reduce::<sum::Sum<f64>>(&lines, &read, &write, &divide),
                        _ => fold::reduce::<sum::Sum<i64>>(&lines, &read, &write, &|totals| Ptr::of(totals.as_ptr())),
                    }
                }
            }
            Max | Min | ArgMax | ArgMin => with_type!(dtype, T => {
                let (read, write) = (Carrier::new(dtype, dtype), Carrier::new(asked, asked));
                let field = |totals: &mut [Best<T>]| Ptr::of(totals.as_ptr()).skip::<u8>(match op {
                    Max | Min => std::mem::offset_of!(Best<T>, value),
                    _ => std::mem::offset_of!(Best<T>, position),
                });
                // SAFETY: as above.
                unsafe {
                    match op {
                        Max | ArgMax => fold::reduce::<Extreme<T, true>>(&lines, &read, &write, &field),
                        _ => fold::reduce::<Extreme<T, false>>(&lines, &read, &write, &field),
                    }
                }
            }),
        }
    })
}
