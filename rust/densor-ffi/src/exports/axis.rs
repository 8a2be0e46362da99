//! Operations along an axis.

use crate::listing::listing;
use crate::read::{self, Descriptor, Output, give};
use crate::status::{Status, guard};
use densor::raw::ops::axis::{Parameters, count_non_zero, gather, non_zero, scatter};
use densor::raw::ops::call_axis;
use densor::raw::ops::table::AxisOp;
use interoptopus::ffi;

listing!(densor_axis, densor_rank, densor_gather, densor_scatter, densor_count_non_zero, densor_non_zero);

/// Computes an operation along an axis, or on a whole tensor.
#[ffi]
pub unsafe fn densor_axis(
    axis_op: u32,
    input: *const Descriptor,
    axis: isize,
    keep_dimension: bool,
    correction: isize,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        let parameters = Parameters { axis, keep_dimension, correction, ..Parameters::default() };
        call_axis::run(AxisOp::decode(axis_op)?, read::view(input)?, parameters, read::output(result)?, None)
    })
}

/// Puts the elements along an axis, or the best `k` of them, in order.
#[ffi]
pub unsafe fn densor_rank(
    axis_op: u32,
    input: *const Descriptor,
    axis: isize,
    k: isize,
    greatest_first: bool,
    values: *const Output,
    positions: *const Output,
) -> Status {
    guard(|| unsafe {
        let parameters = Parameters { axis, k, greatest_first, ..Parameters::default() };
        let (values, positions) = (read::output(values)?, read::output(positions)?);
        call_axis::run(AxisOp::decode(axis_op)?, read::view(input)?, parameters, values, Some(positions))
    })
}

/// Copies out the elements that positions name along an axis.
#[ffi]
pub unsafe fn densor_gather(
    source: *const Descriptor,
    axis: isize,
    positions: *const Descriptor,
    result: *const Output,
) -> Status {
    guard(|| unsafe { gather(&read::view(source)?, axis, &read::view(positions)?, read::output(result)?) })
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

/// Counts the elements that are not zero.
#[ffi]
pub unsafe fn densor_count_non_zero(input: *const Descriptor, count: *mut usize) -> Status {
    guard(|| unsafe { give(count, &[count_non_zero(read::view(input)?)?]) })
}

/// Lists the indices of the elements that are not zero.
#[ffi]
pub unsafe fn densor_non_zero(input: *const Descriptor, result: *const Output) -> Status {
    guard(|| unsafe { non_zero(read::view(input)?, read::output(result)?) })
}
