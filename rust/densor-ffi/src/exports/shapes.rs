//! Evenly spaced values, and triangles.

use crate::listing::listing;
use crate::read::{self, Descriptor, Output};
use crate::status::{Status, guard};
use densor::raw::ops::progression::{arange, linspace};
use densor::raw::ops::triangle::triangle;
use interoptopus::ffi;

listing!(densor_arange, densor_linspace, densor_triangle);

/// The values in a range, from a tensor of its start, stop and step. More than the limit are refused.
#[ffi]
pub unsafe fn densor_arange(arguments: *const Descriptor, limit: usize, result: *const Output) -> Status {
    guard(|| unsafe { arange(&read::view(arguments)?, limit, read::output(result)?) })
}

/// Evenly spaced values, both ends included.
#[ffi]
pub unsafe fn densor_linspace(start: f64, stop: f64, count: usize, result: *const Output) -> Status {
    guard(|| unsafe { linspace(start, stop, count, read::output(result)?) })
}

/// Copies the upper or lower triangle of each matrix, with zeros elsewhere.
#[ffi]
pub unsafe fn densor_triangle(
    source: *const Descriptor,
    diagonal: isize,
    upper: bool,
    result: *const Output,
) -> Status {
    guard(|| unsafe { triangle(&read::view(source)?, diagonal, upper, read::output(result)?) })
}
