//! Moves elements to or from the places that positions name within each line.

use super::panels::{Lines, MOST_LINES, Panel};
use crate::cpu::pool;
use crate::engine::matrix::Matrix;
use crate::layout::Layout;
use crate::memory::{Plane, View, ViewMut, snapshot_word};
use crate::tuning::BATCH;
use crate::types::{DType, Fault, Number, Result, Strides, with_type};
use std::ops::Range;

/// Sets each element of `destination` to the one of `source` that its position names.
pub fn gather(source: &View, axis: usize, positions: &View, destination: &ViewMut) -> Result<()> {
    transfer::<false>(destination, positions, source, axis)
}

/// Writes each of `values` that has a position to the place that it names, in order. A single value goes to every place.
pub fn scatter(target: &ViewMut, axis: usize, positions: &View, values: &View) -> Result<()> {
    let fills = values.len() == 1;
    let covers = values.dims().iter().zip(positions.dims()).all(|(values, positions)| values >= positions);
    assert!(fills || (covers && values.len() > 0 && values.rank() >= positions.rank()));
    let strides: Strides = (0..positions.rank()).map(|axis| if fills { 0 } else { values.stride(axis) }).collect();
    // SAFETY: these are some of the values.
    let values = unsafe { View::trusted(values.origin(), values.item(), Layout::new(positions.dims(), &strides)?) };
    transfer::<true>(&values, positions, target, axis)
}

/// `listed` has an element for each position, and there is at least one. A position outside `indexed` is an error.
fn transfer<const SCATTERS: bool>(listed: &View, positions: &View, indexed: &View, axis: usize) -> Result<()> {
    assert!(listed.item() == indexed.item() && positions.dtype()? == DType::I64);
    let run = with_type!(indexed.dtype()?.as_bits(), T in [Bool U8 U16 U32 U64] => of_part::<T, SCATTERS> as fn(&Panel, _) -> _);
    let lines = Lines::of(&[listed, positions, indexed], axis)?;
    let most = if lines.side.across { MOST_LINES } else { 4 * BATCH / lines.side.len() };
    // Threads must not share a line that is written to, or its last duplicate might lose.
    lines.panels(most).for_each(positions.len().saturating_mul(24), !SCATTERS, &|panel, ()| {
        pool::split(panel.len(), panel.shared_bytes, |range| run(&panel, range))
    })
}

fn of_part<T: Number, const SCATTERS: bool>(panel: &Panel, range: Range<usize>) -> Result<()> {
    let [listed, positions, indexed] = panel.operands;
    let (Matrix { plane: listed, extent, .. }, positions) =
        (panel.piece(listed, range.clone()), panel.piece(positions, range).plane);
    // The start of each element's line.
    let starts = Plane { col: 0, ..indexed.plane };
    let (starts, size) = (if panel.across { starts.transposed() } else { starts }, indexed.extent.cols as u64);
    for row in 0..extent.rows {
        for col in 0..extent.cols {
            // SAFETY: elements of the two pieces, and one of a line, at a snapshot of its position that is checked.
            unsafe {
                let position = snapshot_word(positions.element(row, col).read());
                let position = position.wrapping_add(size & (position as i64 >> 63) as u64);
                if position >= size {
                    return Err(Fault::IndexChanged.into());
                }
                let (own, picked) =
                    (listed.element(row, col), starts.element(row, col).step(position as usize, indexed.plane.col));
                let (from, to) = if SCATTERS { (own, picked) } else { (picked, own) };
                to.write(from.read::<T>().canonical());
            }
        }
    }
    Ok(())
}
