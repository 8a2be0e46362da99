//! The matrix product.

use crate::descriptor::{self as read, Descriptor, give_shape};
use crate::listing::listing;
use crate::status::{Status, guard};
use densor::raw::ops::matmul::{matmul, matmul_shape};
use interoptopus::ffi;

listing!(densor_matmul_shape, densor_matmul);

/// Checks a matrix product, and gives its shape.
#[ffi]
pub unsafe fn densor_matmul_shape(first: *const Descriptor, second: *const Descriptor, shape: *mut usize) -> Status {
    guard(|| unsafe { give_shape(shape, &matmul_shape(&read::view(first)?, &read::view(second)?)?) })
}

/// Computes a matrix product.
#[ffi]
pub unsafe fn densor_matmul(
    first: *const Descriptor,
    second: *const Descriptor,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe { matmul(&read::view(first)?, &read::view(second)?, &read::view_mut(destination)?) })
}
