//! Element-wise operations.

use crate::codes::dtype;
use crate::descriptor::{self as read, Descriptor, give_shape};
use crate::listing::listing;
use crate::status::{Status, guard};
use densor::raw::ops::{call, table::ElementwiseOp};
use interoptopus::ffi;

listing!(densor_elementwise_shape, densor_elementwise);

/// Checks an element-wise operation for a result of a dtype, and gives its shape.
#[ffi]
pub unsafe fn densor_elementwise_shape(
    elementwise_op: u32,
    first: *const Descriptor,
    second: *const Descriptor,
    third: *const Descriptor,
    d_type: u32,
    shape: *mut usize,
) -> Status {
    guard(|| unsafe {
        let operands = [read::operand(first)?, read::operand(second)?, read::operand(third)?];
        give_shape(shape, &call::shape(ElementwiseOp::decode(elementwise_op)?, &operands, dtype(d_type)?)?)
    })
}

/// Computes an element-wise operation.
#[ffi]
pub unsafe fn densor_elementwise(
    elementwise_op: u32,
    first: *const Descriptor,
    second: *const Descriptor,
    third: *const Descriptor,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe {
        let operands = [read::operand(first)?, read::operand(second)?, read::operand(third)?];
        call::run(ElementwiseOp::decode(elementwise_op)?, &operands, &read::view_mut(destination)?)
    })
}
