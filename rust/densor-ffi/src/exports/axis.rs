//! Operations along an axis.

use crate::codes::dtype;
use crate::descriptor::{self as read, Descriptor, give_shape};
use crate::listing::listing;
use crate::status::{Status, guard};
use densor::raw::ops::call_axis::{self, Parameters};
use densor::raw::ops::table::AxisOp;
use interoptopus::ffi;

listing!(densor_axis_shape, densor_axis);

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
