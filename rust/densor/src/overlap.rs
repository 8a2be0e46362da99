//! Finding views that share memory, and the temporaries that part them.

use crate::engine::nest::Nest;
use crate::error::{Result, try_with_capacity};
use crate::ops::copy::copy;
use crate::shape::{self, Shape, Strides};
use crate::view::{Item, Ptr, View, ViewMut};

/// Whether the address ranges of two views meet. Interleaved views count as overlapping.
#[inline]
pub fn ranges_overlap(a: &View, b: &View) -> bool {
    let (a, b) = (a.addresses(), b.addresses());
    a.start < b.end && b.start < a.end
}

/// Whether `input`, broadcast to `output`, has each element exactly where its result goes.
pub fn in_place(input: &View, output: &View) -> bool {
    let rank = output.rank();
    input.origin() == output.origin()
        && input.item() == output.item()
        && (0..rank).all(|axis| input.broadcast_step(axis, rank) == output.step(axis))
}

/// Whether two of a view's elements have the same address.
pub fn overlaps_itself(view: &View) -> Result<bool> {
    if view.len() == 0 {
        return Ok(false);
    }
    let mut nest = Nest::new(view.dims(), |axis| [view.strides()[axis].wrapping_abs()]);
    nest.sort_by_operand(0);
    let mut reach = 0;
    let mut nested = true;
    for axis in nest.axes() {
        nested &= axis.steps[0] > reach;
        reach += axis.steps[0] * (axis.len as isize - 1);
    }
    if nested || view.len() > reach as usize + 1 {
        return Ok(!nested);
    }
    // The axes interleave, which only hand-made strides do: visit every element.
    let words = reach as usize / 64 + 1;
    let mut seen: Vec<u64> = try_with_capacity(words)?;
    seen.resize(words, 0);
    let mut repeated = false;
    nest.for_each(0..view.len(), |[offset]| {
        let (word, bit) = (&mut seen[offset as usize / 64], 1 << (offset % 64));
        repeated |= *word & bit != 0;
        *word |= bit;
    });
    Ok(repeated)
}

/// A row-major tensor in memory of our own.
pub struct Temporary {
    _bytes: Vec<u8>,
    origin: Ptr,
    item: Item,
    dims: Shape,
    strides: Strides,
}

impl Temporary {
    fn unwritten(item: Item, dims: Shape) -> Result<Self> {
        let (len, strides) = shape::dense_strides(&dims, false, isize::MAX as usize / item.size())?;
        let mut bytes = try_with_capacity(len * item.size())?;
        Ok(Self { origin: Ptr(bytes.as_mut_ptr()), _bytes: bytes, item, dims, strides })
    }

    /// A copy of `input`, if it overlaps `output`. An axis that repeats one element is stored once.
    pub fn if_overlapping(input: &View, output: &View) -> Result<Option<Box<Self>>> {
        if !ranges_overlap(input, output) {
            return Ok(None);
        }
        let repeats = |axis: usize| input.step(axis) == 0;
        let sizes = (0..input.rank()).map(|axis| if repeats(axis) { 1 } else { input.dims()[axis] });
        let mut own = Self::unwritten(input.item(), sizes.collect())?;
        // SAFETY: these are some of the elements of `input`.
        let distinct = unsafe { View::trusted(input.origin(), input.item(), &own.dims, input.strides()) };
        copy(&distinct, &own.view_mut()?)?;
        for axis in (0..input.rank()).filter(|&axis| repeats(axis)) {
            (own.dims[axis], own.strides[axis]) = (input.dims()[axis], 0);
        }
        Ok(Some(Box::new(own)))
    }

    pub fn view(&self) -> View<'_> {
        // SAFETY: `unwritten` sized the bytes for this layout.
        unsafe { View::trusted(self.origin, self.item, &self.dims, &self.strides) }
    }

    fn view_mut(&self) -> Result<ViewMut<'_>> {
        // SAFETY: the bytes are ours, and only ever reached through `origin`.
        unsafe { ViewMut::new(self.view()) }
    }
}

/// Has `fill` write all of `output`: directly, or through a temporary if `output` overlaps an input.
pub fn write_apart<'a>(
    mut inputs: impl Iterator<Item = View<'a>>,
    output: &ViewMut,
    fill: impl FnOnce(&ViewMut) -> Result<()>,
) -> Result<()> {
    if !inputs.any(|input| ranges_overlap(&input, output)) {
        return fill(output);
    }
    let result = Temporary::unwritten(output.item(), output.dims().iter().copied().collect())?;
    fill(&result.view_mut()?)?;
    copy(&result.view(), output)
}
