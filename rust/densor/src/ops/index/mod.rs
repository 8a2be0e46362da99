//! PyTorch's advanced indexing, on a view to which integers, slices and new axes have been applied.
//!
//! A [`Selection`] works out the result's shape. Positions or a mask then yield the byte offsets of the
//! picked elements in small batches, and a [`Transfer`] reads, writes or adds at each.

mod columns;
mod compress;
mod direct;
mod mask;
mod positions;
mod rows;
mod selection;
mod transfer;
mod walk;

use super::copy::copy;
use super::map::select::{bits_dtype, choose};
use super::map::{self, MapOp};
use crate::dtype::DType;
use crate::engine::program::Input;
use crate::error::{Fault, Result};
use crate::ops::Operand;
use crate::overlap::{Temporary, write_apart};
use crate::shape::{self, Shape, Strides};
use crate::view::{Item, Ptr, View, ViewMut};
pub use mask::TALLY_LEN;
use selection::Selection;
use transfer::Transfer;

/// A tensor of positions along one axis, or a mask over as many axes as it has.
#[derive(Clone, Copy, Debug)]
pub struct Selector<'a> {
    axis: usize,
    label: usize,
    view: View<'a>,
}

impl<'a> Selector<'a> {
    /// `label` is the axis as the user counted it, for messages.
    #[doc(hidden)]
    pub fn new(axis: usize, label: usize, view: View<'a>) -> Self {
        Self { axis, label, view }
    }

    pub(crate) fn view(&self) -> View<'a> {
        self.view
    }

    fn is_mask(&self) -> bool {
        matches!(self.view.item(), Item::Number(DType::Bool | DType::U8))
    }

    /// The axes that it indexes.
    fn axes(&self) -> std::ops::Range<usize> {
        self.axis..self.axis.saturating_add(if self.is_mask() { self.view.rank() } else { 1 })
    }
}

/// When positions are checked. Each is always checked again where it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checks<'a> {
    /// In a pass of their own, so that a refused call leaves the destination as it was.
    First,
    /// Only as they are used: the destination is new, and is dropped after an error.
    /// With it comes the tally from the [`shape`] that it was made to, or an empty one.
    AsUsed(&'a [usize]),
}

/// The shape of what `selectors` pick. A `tally` of [`TALLY_LEN`] takes counts that spare [`gather`] a pass over a mask.
pub fn shape(source: &View, selectors: &[Selector], tally: &mut [usize]) -> Result<Shape> {
    let selection = Selection::new(source, selectors, &[])?;
    if let Some(mask) = selection.masks.first() {
        mask.save(tally);
    }
    Ok(selection.shape)
}

fn check_same_item(a: &View, b: &View) -> Result<()> {
    match a.item() == b.item() {
        true => Ok(()),
        false => Err(Fault::Argument(format!("{} and {} differ in type", a.item(), b.item())).into()),
    }
}

/// Copies the picked elements to `destination`, which has their exact shape and may overlap any input.
pub fn gather(source: &View, selectors: &[Selector], destination: &ViewMut, checks: Checks) -> Result<()> {
    check_same_item(source, destination)?;
    if selectors.is_empty() {
        shape::check_destination(destination.dims(), source.dims())?;
        return copy(source, destination);
    }
    let selection = Selection::new(source, selectors, if let Checks::AsUsed(tally) = checks { tally } else { &[] })?;
    selection.check_destination(destination, checks)?;
    let inputs = selectors.iter().map(Selector::view).chain([*source]);
    write_apart(inputs, destination, |destination| {
        // SAFETY: the destination is writable, has the selection's shape and item, and is apart from the inputs.
        unsafe { walk::walk(&selection, destination, Transfer::Read, checks) }
    })
}

/// Writes to `destination`, as i64, how many elements from the one at index zero each picked element lies.
/// `source` is never read: the host moves elements that hold references itself.
pub fn locate(source: &View, selectors: &[Selector], destination: &ViewMut) -> Result<()> {
    map::check_result("locate", DType::I64, destination.dtype()?)?;
    // SAFETY: `Transfer::Locate` only does arithmetic on the addresses, which here count elements from 0.
    let source = unsafe { View::trusted(Ptr::NULL, Item::Bytes(1), source.dims(), source.strides()) };
    let selection = Selection::new(&source, selectors, &[])?;
    selection.check_destination(destination, Checks::AsUsed(&[]))?;
    write_apart(selectors.iter().map(Selector::view), destination, |destination| {
        // SAFETY: the destination is writable i64 of the selection's shape, and apart from the indices.
        unsafe { walk::walk(&selection, destination, Transfer::Locate, Checks::AsUsed(&[])) }
    })
}

/// Writes `values` to the picked elements, or adds them, as if in row-major order and from copies of all inputs.
pub fn put(target: &ViewMut, selectors: &[Selector], values: &View, accumulate: bool) -> Result<()> {
    check_same_item(target, values)?;
    let transfer = if accumulate { Transfer::Add(target.dtype()?) } else { Transfer::Write };
    let values = values.without_leading_ones();
    match selectors {
        [] if accumulate => {
            shape::check_broadcast_to(values.dims(), target.dims())?;
            let operands = [Operand::tensor(**target), Operand::tensor(values), Operand::NONE];
            return map::run(MapOp::Add, &operands, target);
        }
        [] => return copy(&values, target),
        [mask] if mask.is_mask() && values.len() == 1 && !accumulate && fill(target, mask, &values)? => {
            return Ok(());
        }
        _ => {}
    }

    let own_values = Temporary::if_overlapping(&values, target)?;
    let values = own_values.as_ref().map_or(values, |own| own.view());
    let own: Vec<_> = selectors.iter().map(|s| Temporary::if_overlapping(&s.view, target)).collect::<Result<_>>()?;
    let selectors: Vec<_> = (selectors.iter().zip(&own))
        .map(|(selector, own)| Selector { view: own.as_ref().map_or(selector.view, |own| own.view()), ..*selector })
        .collect();
    let selection = Selection::new(target, &selectors, &[])?;
    shape::check_broadcast_to(values.dims(), &selection.shape)?;
    // SAFETY: the target is writable; the values broadcast to the selection, have its item, and are apart.
    unsafe { walk::walk(&selection, &values, transfer, Checks::First) }
}

/// `target[mask] = value` as one element-wise pass, if each true picks little. Gives whether it did.
fn fill(target: &ViewMut, mask: &Selector, value: &View) -> Result<bool> {
    selection::check(target, std::slice::from_ref(mask))?;
    let size = target.item().size();
    let Some(dtype) = bits_dtype(size).filter(|_| target.len() <= mask.view.len().saturating_mul(32 / size)) else {
        return Ok(false);
    };
    let mut bits = 0u64;
    // SAFETY: the value has one element, of at most 8 bytes.
    unsafe { value.origin().0.copy_to_nonoverlapping((&raw mut bits).cast(), size) };
    if target.item() == Item::Number(DType::Bool) {
        bits = bits.min(1);
    }
    // Axes of size 1 after the mask's own line it up for broadcasting.
    let after = target.rank() - mask.axes().end;
    let dims: Shape = mask.view.dims().iter().copied().chain(std::iter::repeat_n(1, after)).collect();
    let strides: Strides = mask.view.strides().iter().copied().chain(std::iter::repeat_n(0, after)).collect();
    // SAFETY: these are the mask's elements.
    let mask = unsafe { View::trusted(mask.view.origin(), Item::Number(DType::Bool), &dims, &strides) };
    let target = target.retyped(Item::Number(dtype));
    let mask = Input::Tensor { view: &mask, via: DType::Bool, dtype: DType::Bool };
    let old = Input::Tensor { view: &target, via: dtype, dtype };
    choose(mask, Input::Constant { bits, dtype }, old, dtype).run(&target)?;
    Ok(true)
}
