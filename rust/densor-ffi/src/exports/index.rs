//! Advanced indexing.

use crate::descriptor::{self as read, Descriptor, Selector, give_shape, items, items_mut, with_selectors};
use crate::listing::listing;
use crate::status::{Status, guard};
use densor::raw::{self, Checks, ops::index};
use interoptopus::ffi;

listing!(densor_index_shape, densor_index, densor_index_put, densor_locate);

/// The shape of what selectors pick. The tally takes counts that spare `densor_index` a pass over a mask.
#[ffi]
pub unsafe fn densor_index_shape(
    source: *const Descriptor,
    selectors: *const Selector,
    count: usize,
    shape: *mut usize,
    tally: *mut usize,
    tally_length: usize,
) -> Status {
    guard(|| unsafe {
        let (tally, (layout, item)) = (items_mut(tally, tally_length)?, read::layout(source)?);
        with_selectors(selectors, count, |list| give_shape(shape, &raw::picked_shape(layout, item, list, tally)?))
    })
}

/// Copies out what selectors pick. A destination that comes with the tally of its shape is fresh, and may be
/// left half-written by an error.
#[ffi]
pub unsafe fn densor_index(
    source: *const Descriptor,
    selectors: *const Selector,
    count: usize,
    destination: *const Descriptor,
    tally: *const usize,
    tally_length: usize,
) -> Status {
    guard(|| unsafe {
        let checks = if tally_length == 0 { Checks::First } else { Checks::AsUsed(items(tally, tally_length)?) };
        with_selectors(selectors, count, |list| {
            index::gather(&read::view(source)?, list, &read::view_mut(destination)?, checks)
        })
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

/// Writes the offset of each element that selectors pick to a fresh destination.
#[ffi]
pub unsafe fn densor_locate(
    source: *const Descriptor,
    selectors: *const Selector,
    count: usize,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe {
        with_selectors(selectors, count, |list| {
            raw::locate_picked(read::layout(source)?.0, list, &read::view_mut(destination)?)
        })
    })
}
