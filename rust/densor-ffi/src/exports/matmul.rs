//! The matrix product.

use crate::listing::listing;
use crate::read::{self, Descriptor, Output};
use crate::status::{Status, guard};
use densor::raw::ops::matmul::matmul;
use interoptopus::ffi;

listing!(densor_matmul);

/// Computes a matrix product.
#[ffi]
pub unsafe fn densor_matmul(first: *const Descriptor, second: *const Descriptor, result: *const Output) -> Status {
    guard(|| unsafe { matmul(&read::view(first)?, &read::view(second)?, read::output(result)?) })
}
