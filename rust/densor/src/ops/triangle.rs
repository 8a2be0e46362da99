//! The lower or upper triangle of each matrix on the last two axes, as a choice by a mask between an element and 0.

use super::call;
use super::operand::Operand;
use super::table::ElementwiseOp;
use crate::layout::Layout;
use crate::memory::{Output, View, try_with_capacity};
use crate::tuning::{SHORT_AXIS, SMALL_MATRIX};
use crate::types::{Bool, Result, Scalar, argument};

/// Keeps each element whose column less its row is at least `diagonal` if `upper`, or else at most `diagonal`.
pub fn triangle(source: &View, diagonal: isize, upper: bool, output: Output) -> Result<()> {
    let &[.., rows, cols] = source.dims() else { return Err(argument("a triangle needs a rank of 2 or more")) };
    let destination = output.place(source.item(), source.dims())?;
    if source.len() == 0 {
        return Ok(());
    }
    // The mask is the same along each diagonal, so one flag for each serves: every row starts a flag earlier.
    let mut flags = try_with_capacity(rows + cols - 1)?;
    let below = diagonal.saturating_add(rows as isize - isize::from(upper)).max(0) as usize;
    flags.resize(below.min(rows + cols - 1), Bool::new(!upper));
    flags.resize(rows + cols - 1, Bool::new(upper));
    let (dims, mut strides, mut origin) = ([rows, cols], [-1, 1], rows - 1);
    if cols < SHORT_AXIS && rows * cols <= SMALL_MATRIX {
        let mut whole = try_with_capacity(rows * cols)?;
        flags.windows(cols).rev().for_each(|row| whole.extend_from_slice(row));
        (flags, strides, origin) = (whole, [cols as isize, 1], 0);
    }
    let mask = View::of_at(&flags, origin, Layout::new(&dims, &strides)?)?;
    let operands = [Operand::tensor(mask), Operand::tensor(*source), Operand::scalar(Scalar::Bool(false))];
    call::run(ElementwiseOp::Where, &operands, destination.into())
}
