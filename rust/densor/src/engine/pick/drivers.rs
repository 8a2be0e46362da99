//! The safe ways in. Each checks items, shapes and overlap itself.

use super::batch::Transfer;
use super::selection::Selection;
use super::selector::{Checks, Indexed, Selector};
use crate::cpu::Ptr;
use crate::engine::temporary::{Temporary, write_apart};
use crate::layout::Layout;
use crate::memory::{Item, Output, View, ViewMut};
use crate::types::{DType, Fault, Result, shape};
use smallvec::SmallVec;

/// Checks each selector by itself.
pub fn check_selectors(source: &Layout, selectors: &[Selector]) -> Result<()> {
    super::selection::check(source, selectors)
}

pub fn check_same_item(a: &View, b: &View) -> Result<()> {
    match a.item() == b.item() {
        true => Ok(()),
        false => Err(Fault::Argument(format!("{} and {} differ in type", a.item(), b.item())).into()),
    }
}

/// Copies out the picked elements. A destination may overlap any input.
pub fn read_picked(source: &View, selectors: &[Selector], output: Output) -> Result<()> {
    let selection = Selection::new(Indexed::of(source), selectors)?;
    let (destination, checks) = (&output.place(source.item(), &selection.shape)?, Checks::before_writing(&output));
    write_apart(selectors.iter().map(Selector::view).chain([*source]), destination, |destination| {
        // SAFETY: the destination is writable, has the selection's shape and item, and is apart from the inputs.
        unsafe { super::walk::walk(&selection, source.origin(), destination, Transfer::Read, checks) }
    })
}

/// Gives, as i64, how many elements from the one at index zero each picked element lies.
/// The host moves elements that hold references itself.
pub fn locate_picked(layout: Layout, selectors: &[Selector], output: Output) -> Result<()> {
    let selection = Selection::new(Indexed { layout, item: Item::Bytes(1) }, selectors)?;
    let (destination, checks) = (&output.place(DType::I64, &selection.shape)?, Checks::AsUsed);
    write_apart(selectors.iter().map(Selector::view), destination, |destination| {
        // SAFETY: the destination is writable i64 of the selection's shape, and apart from the indices.
        unsafe { super::walk::walk(&selection, Ptr::NULL, destination, Transfer::Locate, checks) }
    })
}

/// Writes `values` to the picked elements, or adds them, as if in row-major order and from copies of all inputs.
pub fn write_picked(target: &ViewMut, selectors: &[Selector], values: &View, accumulate: bool) -> Result<()> {
    check_same_item(target, values)?;
    let transfer = if accumulate { Transfer::Add(target.dtype()?) } else { Transfer::Write };
    let own_values = Temporary::if_overlapping(values, target)?;
    let values = own_values.as_ref().map_or(*values, |own| own.view());
    let own: SmallVec<[_; 4]> =
        selectors.iter().map(|s| Temporary::if_overlapping(&s.view, target)).collect::<Result<_>>()?;
    let selectors: SmallVec<[_; 4]> = (selectors.iter().zip(&own))
        .map(|(selector, own)| Selector { view: own.as_ref().map_or(selector.view, |own| own.view()), ..*selector })
        .collect();
    let selection = Selection::new(Indexed::of(target), &selectors)?;
    shape::check_broadcast_to(values.dims(), &selection.shape)?;
    // SAFETY: the target is writable; the values broadcast to the selection, have its item, and are apart.
    unsafe { super::walk::walk(&selection, target.origin(), &values, transfer, Checks::First) }
}
