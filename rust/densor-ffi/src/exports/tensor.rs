//! Layouts and copies.

use crate::listing::listing;
use crate::read::{self, Descriptor, ListedTensor, OperandKind, Output, give, items_mut};
use crate::status::{Status, guard};
use densor::raw;
use interoptopus::ffi;

listing!(
    densor_advise, densor_check, densor_overlap, densor_copy, densor_offsets;
    OperandKind, ListedTensor; MAX_RANK, MAX_VISITS
);

/// The most axes that a tensor may have.
#[ffi]
pub const MAX_RANK: usize = raw::MAX_RANK;

/// The most elements that one call visits.
#[ffi]
pub const MAX_VISITS: usize = raw::MAX_VISITS;

/// Tells the system that a large tensor has just been allocated.
#[ffi]
pub unsafe fn densor_advise(tensor: *const Descriptor) -> Status {
    guard(|| unsafe { read::view(tensor) }.map(|tensor| raw::advise_huge_pages(tensor.addresses())))
}

/// Checks that a view stays in its buffer and, for a destination, that its elements are distinct.
#[ffi]
pub unsafe fn densor_check(view: *const Descriptor, destination: bool) -> Status {
    guard(|| unsafe {
        read::layout(view).and_then(|(layout, _)| if destination { raw::check_distinct(&layout) } else { Ok(()) })
    })
}

/// Whether the address ranges of two views meet.
#[ffi]
pub unsafe fn densor_overlap(first: *const Descriptor, second: *const Descriptor, overlap: *mut bool) -> Status {
    guard(|| unsafe { give(overlap, &[read::view(first)?.overlaps(&read::view(second)?)]) })
}

/// Copies with cast and change of layout. The source broadcasts to a destination.
#[ffi]
pub unsafe fn densor_copy(source: *const Descriptor, result: *const Output) -> Status {
    guard(|| unsafe {
        let source = read::view(source)?;
        raw::copy(&source, &read::output(result)?.destination_or(source.dims())?)
    })
}

/// Where a view, broadcast to the shape of another, has a range of its elements in row-major order.
#[ffi]
pub unsafe fn densor_offsets(
    view: *const Descriptor,
    like: *const Descriptor,
    first: usize,
    offsets: *mut isize,
    count: usize,
) -> Status {
    guard(|| unsafe {
        raw::offsets(&read::layout(view)?.0, read::layout(like)?.0.dims(), first, items_mut(offsets, count)?)
    })
}
