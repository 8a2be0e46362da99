//! Layouts and copies.

use crate::descriptor::{self as read, Descriptor, OperandKind, give, items, items_mut};
use crate::listing::listing;
use crate::status::{Status, guard};
use densor::raw::{self, Fault};
use interoptopus::ffi;

listing!(densor_create, densor_advise, densor_check, densor_overlap, densor_copy, densor_offsets; OperandKind);

/// Lays a shape out in a flat buffer: fills in the strides that follow the sizes in the layout, and gives the
/// element count. That is at most the limit, and equals the buffer's length unless that is negative.
#[ffi]
pub unsafe fn densor_create(
    layout: *mut isize,
    rank: usize,
    reverse_stride: bool,
    limit: usize,
    buffer_length: isize,
    length: *mut usize,
) -> Status {
    guard(|| unsafe {
        let dims = items(layout.cast::<usize>(), rank)?;
        let (needed, strides) = raw::dense_strides(dims, reverse_stride, limit)?;
        if let Some(len) = usize::try_from(buffer_length).ok().filter(|&len| len != needed) {
            return Err(Fault::BufferLength { shape: dims.to_vec(), needed, len }.into());
        }
        give(layout.wrapping_add(rank), &strides).and_then(|()| give(length, &[needed]))
    })
}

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

/// Copies with cast, broadcast and change of layout.
#[ffi]
pub unsafe fn densor_copy(source: *const Descriptor, destination: *const Descriptor) -> Status {
    guard(|| unsafe { raw::copy(&read::view(source)?, &read::view_mut(destination)?) })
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
