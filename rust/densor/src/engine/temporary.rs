//! The temporaries that part views which share memory.

use super::staging::Staging;
use crate::layout::Layout;
use crate::memory::{Buffer, Item, View, ViewMut, zeroed};
use crate::types::{Result, Shape, Strides, shape};

/// A row-major tensor in memory of our own.
pub struct Temporary {
    _bytes: Vec<u8>,
    buffer: Buffer,
    dims: Shape,
    strides: Strides,
}

impl Temporary {
    fn zeros(item: Item, dims: Shape) -> Result<Self> {
        let (len, strides) = shape::dense_strides(&dims, false, isize::MAX as usize / item.size())?;
        let mut bytes = zeroed(len * item.size())?;
        Ok(Self { buffer: Buffer { data: bytes.as_mut_ptr(), len, item }, _bytes: bytes, dims, strides })
    }

    /// A copy of `input`, if it overlaps `output`. An axis that repeats one element is stored once.
    pub fn if_overlapping(input: &View, output: &View) -> Result<Option<Box<Self>>> {
        if !input.overlaps(output) {
            return Ok(None);
        }
        let repeats = |axis: usize| input.stride(axis) == 0;
        let sizes = (0..input.rank()).map(|axis| if repeats(axis) { 1 } else { input.dims()[axis] });
        let mut own = Self::zeros(input.item(), sizes.collect())?;
        // SAFETY: these are some of the elements of `input`, and the copy has their shape and is apart.
        unsafe {
            let distinct = View::trusted(input.origin(), input.item(), Layout::new(&own.dims, input.strides())?);
            super::copy_plan::copy_apart(&distinct, &own.view_mut()?, Staging::storing(input.item(), input.item())?)?;
        }
        for axis in (0..input.rank()).filter(|&axis| repeats(axis)) {
            (own.dims[axis], own.strides[axis]) = (input.dims()[axis], 0);
        }
        Ok(Some(Box::new(own)))
    }

    pub fn view(&self) -> View<'_> {
        // SAFETY: the bytes are ours, and only ever reached through the buffer.
        let view = |layout| unsafe { View::new(self.buffer, 0, layout) };
        Layout::new(&self.dims, &self.strides).and_then(view).expect("the bytes were sized for this layout")
    }

    fn view_mut(&self) -> Result<ViewMut<'_>> {
        // SAFETY: as in `view`.
        unsafe { ViewMut::new(self.view()) }
    }
}

/// Has `fill` write all of `output`: directly, or through a temporary if `output` overlaps an input.
pub fn write_apart<'a>(
    inputs: impl IntoIterator<Item = View<'a>>,
    output: &ViewMut,
    fill: impl FnOnce(&ViewMut) -> Result<()>,
) -> Result<()> {
    if !inputs.into_iter().any(|input| input.overlaps(output)) {
        return fill(output);
    }
    let result = Temporary::zeros(output.item(), output.dims().iter().copied().collect())?;
    fill(&result.view_mut()?)?;
    // SAFETY: the result has the output's shape, and is apart.
    unsafe { super::copy_plan::copy_apart(&result.view(), output, Staging::storing(output.item(), output.item())?) }
}
