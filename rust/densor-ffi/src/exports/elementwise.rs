//! Element-wise operations.

use crate::listing::listing;
use crate::read::{self, Descriptor, Output};
use crate::status::{Status, guard};
use densor::raw::ops::{call, table::ElementwiseOp};
use interoptopus::ffi;

listing!(densor_elementwise;; TABLE_HASH);

/// What the operations' codes mean. The API guard covers it, and so refuses a library with another table.
#[ffi]
pub const TABLE_HASH: u64 = densor::raw::ops::table::TABLE_HASH;

/// Computes an element-wise operation.
#[ffi]
pub unsafe fn densor_elementwise(
    elementwise_op: u32,
    first: *const Descriptor,
    second: *const Descriptor,
    third: *const Descriptor,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        let operands = [read::operand(first)?, read::operand(second)?, read::operand(third)?];
        call::run(ElementwiseOp::decode(elementwise_op)?, &operands, read::output(result)?)
    })
}
