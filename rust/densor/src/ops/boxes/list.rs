//! What a list of boxes is, and how a list of results is handed over.

use crate::engine::{Matrix, MatrixMut};
use crate::memory::{Item, Output, View};
use crate::types::{DType, Number, Result, argument};

/// The boxes, as a row for each.
pub fn box_list<'a>(boxes: &View<'a>) -> Result<Matrix<'a>> {
    match (boxes.item(), boxes.dims()) {
        (Item::Number(DType::F32), [_, 4]) => Matrix::of(boxes, Some(0), Some(1), 0),
        (item, dims) => Err(argument(format!("boxes are f32 [count, 4], not {item} {dims:?}"))),
    }
}

/// Writes a result of rank 1 or 2, whose `values` are in row-major order.
pub fn give<T: Number>(output: Output, dims: &[usize], values: &[T]) -> Result<()> {
    let destination = output.place(T::DTYPE, dims)?;
    let last = dims.len() - 1;
    if !values.is_empty() {
        MatrixMut::of(&destination, last.checked_sub(1), Some(last), 0)?.write(values, dims[last]);
    }
    Ok(())
}
