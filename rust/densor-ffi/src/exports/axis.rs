//! Operations along an axis.

use crate::codes::dtype;
use crate::descriptor::{self as read, Descriptor, give_shape, items, items_mut};
use crate::listing::listing;
use crate::status::{Status, guard};
use densor::raw::ops::axis::{count_non_zero, gather, non_zero, scatter};
use densor::raw::ops::call_axis::{self, Parameters};
use densor::raw::ops::table::AxisOp;
use interoptopus::ffi;

listing!(densor_axis_shape, densor_axis, densor_gather, densor_scatter, densor_count_non_zero, densor_non_zero);

/// Checks an operation along an axis for a result of a dtype, and gives its shape.
#[ffi]
pub unsafe fn densor_axis_shape(
    axis_op: u32,
    input: *const Descriptor,
    axis: isize,
    count: isize,
    flag: bool,
    d_type: u32,
    shape: *mut usize,
) -> Status {
    guard(|| unsafe {
        let (op, parameters) = (AxisOp::decode(axis_op)?, Parameters { axis, count, flag });
        give_shape(shape, &call_axis::shape(op, &read::view(input)?, parameters, dtype(d_type)?)?)
    })
}

/// Computes an operation along an axis. The positions are absent unless it gives them beside its values.
#[ffi]
pub unsafe fn densor_axis(
    axis_op: u32,
    input: *const Descriptor,
    axis: isize,
    count: isize,
    flag: bool,
    values: *const Descriptor,
    positions: *const Descriptor,
) -> Status {
    guard(|| unsafe {
        let (op, parameters) = (AxisOp::decode(axis_op)?, Parameters { axis, count, flag });
        call_axis::run(
            op,
            read::view(input)?,
            parameters,
            read::view_mut(values)?,
            read::optional(positions, read::view_mut)?,
        )
    })
}

/// Copies out the elements that positions name along an axis.
#[ffi]
pub unsafe fn densor_gather(
    source: *const Descriptor,
    axis: isize,
    positions: *const Descriptor,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe { gather(&read::view(source)?, axis, &read::view(positions)?, &read::view_mut(destination)?) })
}

/// Writes values to the elements that positions name along an axis.
#[ffi]
pub unsafe fn densor_scatter(
    target: *const Descriptor,
    axis: isize,
    positions: *const Descriptor,
    values: *const Descriptor,
) -> Status {
    guard(|| unsafe { scatter(&read::view_mut(target)?, axis, &read::view(positions)?, &read::view(values)?) })
}

/// Counts the elements that are not zero, in as many pieces as the tally holds.
#[ffi]
pub unsafe fn densor_count_non_zero(
    input: *const Descriptor,
    in_order: bool,
    tally: *mut usize,
    tally_length: usize,
) -> Status {
    guard(|| unsafe { count_non_zero(read::view(input)?, in_order, items_mut(tally, tally_length)?) })
}

/// Writes the indices of the elements that are not zero, given their tally in order, to a fresh destination.
#[ffi]
pub unsafe fn densor_non_zero(
    input: *const Descriptor,
    tally: *const usize,
    tally_length: usize,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe { non_zero(read::view(input)?, items(tally, tally_length)?, &read::view_mut(destination)?) })
}
