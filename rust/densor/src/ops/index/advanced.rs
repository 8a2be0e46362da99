//! Reading and writing by an index list, and the lists that are element-wise work.

use crate::engine::{
    Handle, Selector, Value, check_same_item, check_selectors, copy, read_picked, run_step, write_picked,
};
use crate::layout::Layout;
use crate::memory::{Item, Output, View, ViewMut};
use crate::ops::elementwise::{Call, add, choose};
use crate::types::{DType, Result, Shape, Strides};

/// Copies out the picked elements. A destination may overlap any input.
pub fn gather(source: &View, selectors: &[Selector], output: Output) -> Result<()> {
    match selectors {
        [] => copy(source, &output.place(source.item(), source.dims())?),
        _ => read_picked(source, selectors, output),
    }
}

/// Writes `values` to the picked elements, or adds them, as if in row-major order and from copies of all inputs.
pub fn put(target: &ViewMut, selectors: &[Selector], values: &View, accumulate: bool) -> Result<()> {
    check_same_item(target, values)?;
    let values = values.without_leading_ones();
    match selectors {
        [] if accumulate => {
            let dtype = target.dtype()?;
            let sum = add(&Call { values: [tensor(0, dtype), tensor(1, dtype), None], common: dtype, asked: dtype })?;
            run_step(&sum, &[target, &values], target)
        }
        [] => copy(&values, target),
        [mask] if mask.is_mask() && values.len() == 1 && !accumulate && fill(target, mask, &values)? => Ok(()),
        _ => write_picked(target, selectors, &values, accumulate),
    }
}

/// `target[mask] = value` as one element-wise pass, if each true picks little. Gives whether it did.
fn fill(target: &ViewMut, mask: &Selector, value: &View) -> Result<bool> {
    check_selectors(target, std::slice::from_ref(mask))?;
    let (size, after, mask) = (target.item().size(), target.rank() - mask.axes().end, mask.view());
    let dtype = target.dtype().ok().or(DType::unsigned(size));
    let Some(dtype) = dtype.filter(|_| target.len() <= mask.len().saturating_mul(32 / size)) else { return Ok(false) };
    // Axes of size 1 after the mask's own line it up for broadcasting.
    let dims: Shape = mask.dims().iter().copied().chain(std::iter::repeat_n(1, after)).collect();
    let strides: Strides = mask.strides().iter().copied().chain(std::iter::repeat_n(0, after)).collect();
    let (item, target) = (Item::Number(dtype), target.retyped(dtype.into()));
    let mask = mask.with_unit_axes(Layout::new(&dims, &strides)?).retyped(Item::Number(DType::Bool));
    let values = [tensor(0, DType::Bool), tensor(1, dtype), tensor(2, dtype)];
    let chosen = choose(&Call { values, common: dtype, asked: dtype })?;
    run_step(&chosen, &[&mask, &value.retyped(item), &target], &target).map(|()| true)
}

fn tensor(number: u32, dtype: DType) -> Option<Value> {
    Some(Value::Elements(dtype, Handle::Tensor(number)))
}
