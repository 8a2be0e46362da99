//! Whether a layout repeats an element, and where its elements are.

use super::loops::Loops;
use super::strided::Layout;
use crate::types::{Fault, Result, shape};

/// Refuses a destination in which two elements have the same offset.
#[inline(always)]
pub fn check_distinct(layout: &Layout) -> Result<()> {
    if layout.is_row_major() { Ok(()) } else { check_strided(layout.dims(), layout.strides()) }
}

#[inline(never)]
fn check_strided(dims: &[usize], strides: &[isize]) -> Result<()> {
    let layout = Layout::of_any_rank(dims, strides);
    if layout.len() == 0 || !overlaps_itself(&layout)? {
        return Ok(());
    }
    Err(Fault::SelfOverlap { shape: layout.dims().to_vec(), strides: layout.strides().to_vec() }.into())
}

fn overlaps_itself(layout: &Layout) -> Result<bool> {
    let mut loops = Loops::new(layout.dims(), |axis| [layout.strides()[axis].wrapping_abs()]);
    loops.sort_by_operand(0);
    let mut reach = 0;
    let mut nested = true;
    for axis in loops.axes() {
        nested &= axis.steps[0] > reach;
        reach += axis.steps[0] * (axis.len as isize - 1);
    }
    if nested || layout.len() > reach as usize + 1 {
        return Ok(!nested);
    }
    // The axes interleave, which only hand-made strides do: visit every element.
    let words = reach as usize / 64 + 1;
    let mut seen = Vec::<u64>::new();
    seen.try_reserve_exact(words).map_err(|_| Fault::OutOfMemory(8 * words))?;
    seen.resize(words, 0);
    let mut repeated = false;
    loops.for_each(0..layout.len(), |[offset]| {
        let (word, bit) = (&mut seen[offset as usize / 64], 1 << (offset % 64));
        repeated |= *word & bit != 0;
        *word |= bit;
    });
    Ok(repeated)
}

/// Lists where `source`, broadcast to `dims`, has its elements: in row-major order from number `first` on, and
/// as distances in elements from the one at index zero. The host copies elements that hold references itself.
pub fn offsets(source: &Layout, dims: &[usize], first: usize, offsets: &mut [isize]) -> Result<()> {
    shape::check_broadcast_to(source.dims(), dims)?;
    let (count, end) = (shape::count(dims, isize::MAX as usize)?, first.saturating_add(offsets.len()));
    if end > count {
        return Err(Fault::Argument(format!("element {end} is outside shape {dims:?}")).into());
    }
    if !offsets.is_empty() {
        let mut loops = Loops::new(dims, |axis| [source.broadcast_stride(axis, dims.len())]);
        loops.merge();
        let mut next = 0;
        loops.for_each(first..end, |[offset]| {
            offsets[next] = offset;
            next += 1;
        });
    }
    Ok(())
}
