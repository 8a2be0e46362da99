//! Reads and writes by a tensor of positions along one axis, as `torch.gather` and `scatter_` do.

use super::call::resolve;
use crate::cpu::{pool, vectorised_once};
use crate::engine::lines::{self, Flat};
use crate::engine::{Temporary, check_same_item, write_apart};
use crate::memory::{Output, View, ViewMut, snapshot_word};
use crate::ops::elementwise::check_result;
use crate::types::{DType, Fault, Result, argument, shape};

/// Gives the element of `source` that each position names. A destination may overlap both.
pub fn gather(source: &View, axis: isize, positions: &View, output: Output) -> Result<()> {
    let axis = check(source, axis, positions)?;
    let destination = &output.place(source.item(), positions.dims())?;
    if positions.len() == 0 {
        return Ok(());
    }
    write_apart([*source, *positions], destination, |destination| lines::gather(source, axis, positions, destination))
}

/// Writes `values` to the places that their positions name, as if in row-major order and from copies of both.
pub fn scatter(target: &ViewMut, axis: isize, positions: &View, values: &View) -> Result<()> {
    check_same_item(target, values)?;
    let axis = check(target, axis, positions)?;
    if positions.len() == 0 {
        return Ok(());
    }
    if values.rank() > 0 {
        check_fit(positions, "values", values, None)?;
    }
    let own = [Temporary::if_overlapping(positions, target)?, Temporary::if_overlapping(values, target)?];
    let apart = |number: usize, view| own[number].as_ref().map_or(view, |own| own.view());
    lines::scatter(target, axis, &apart(0, *positions), &apart(1, *values))
}

/// Checks the positions' shape and values, and gives the axis counted from the start.
fn check(tensor: &View, axis: isize, positions: &View) -> Result<usize> {
    let (axis, size) = resolve(tensor, axis)?;
    check_result("the positions", DType::I64, positions.dtype()?)?;
    shape::check_visits(positions.dims())?;
    if positions.len() == 0 {
        return Ok(axis);
    }
    check_fit(positions, "a tensor", tensor, Some(axis))?;
    // Negative exactly if the position is outside the axis.
    let verdict = |position: i64| position.wrapping_add(size as i64) | (size as i64 - 1).wrapping_sub(position);
    let flat = Flat::new(*positions, true);
    pool::split(positions.len(), flat.bytes(), |range| {
        let mut outside = None;
        flat.runs::<i64>(range, &mut |run, _| {
            let all = vectorised_once(
                #[inline(always)]
                || (0..run.len()).fold(0, |all, i| all | verdict(run.get(i))),
            );
            if all < 0 && outside.is_none() {
                outside = (0..run.len()).map(|i| snapshot_word(run.get(i) as u64) as i64).find(|&it| verdict(it) < 0);
            }
        })?;
        outside.map_or(Ok(()), |index| Err(Fault::IndexOutOfRange { index, axis, size }.into()))
    })?;
    Ok(axis)
}

/// The positions have the other's rank, and are no larger on any axis but a `free` one. Rank 0 counts as shape [1].
fn check_fit(positions: &View, name: &str, other: &View, free: Option<usize>) -> Result<()> {
    let (own, others) = (positions.dims(), other.dims());
    let size = |dims: &[usize], axis: usize| dims.get(axis).copied().unwrap_or(1);
    let rank = own.len().max(1);
    let cause = match (0..rank).find(|&axis| Some(axis) != free && size(own, axis) > size(others, axis)) {
        _ if rank != others.len().max(1) => "the ranks differ".into(),
        Some(axis) => format!("they are larger on axis {axis}"),
        None => return Ok(()),
    };
    Err(argument(format!("positions of shape {own:?} do not suit {name} of shape {others:?}: {cause}")))
}
