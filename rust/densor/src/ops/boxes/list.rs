//! What a list of boxes is.

use crate::engine::Matrix;
use crate::memory::{Item, View};
use crate::types::{DType, Result, argument};

/// The boxes, as a row for each.
pub fn box_list<'a>(boxes: &View<'a>) -> Result<Matrix<'a>> {
    match (boxes.item(), boxes.dims()) {
        (Item::Number(DType::F32), [_, 4]) => Matrix::of(boxes, Some(0), Some(1), 0),
        (item, dims) => Err(argument(format!("boxes are f32 [count, 4], not {item} {dims:?}"))),
    }
}
