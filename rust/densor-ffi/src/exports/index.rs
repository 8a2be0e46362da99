//! Advanced indexing.

use crate::listing::listing;
use crate::read::{self, Descriptor, Output, Selector, with_selectors};
use crate::status::{Status, guard};
use densor::raw::{self, ops::index};
use interoptopus::ffi;

listing!(densor_index, densor_index_put, densor_locate);

/// Copies out what selectors pick.
#[ffi]
pub unsafe fn densor_index(
    source: *const Descriptor,
    selectors: *const Selector,
    count: usize,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        with_selectors(selectors, count, |list| index::gather(&read::view(source)?, list, read::output(result)?))
    })
}

/// Writes or adds values to what selectors pick.
#[ffi]
pub unsafe fn densor_index_put(
    target: *const Descriptor,
    selectors: *const Selector,
    count: usize,
    values: *const Descriptor,
    accumulate: bool,
) -> Status {
    guard(|| unsafe {
        with_selectors(selectors, count, |list| {
            index::put(&read::view_mut(target)?, list, &read::view(values)?, accumulate)
        })
    })
}

/// The offset of each element that selectors pick.
#[ffi]
pub unsafe fn densor_locate(
    source: *const Descriptor,
    selectors: *const Selector,
    count: usize,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        with_selectors(selectors, count, |list| {
            raw::locate_picked(read::layout(source)?.0, list, read::output(result)?)
        })
    })
}
