//! Evenly spaced values, and triangles.

use crate::descriptor::{self as read, Descriptor, give};
use crate::listing::listing;
use crate::status::{Status, guard};
use densor::raw::ops::progression::{Arange, linspace};
use densor::raw::ops::triangle::triangle;
use interoptopus::ffi;

listing!(densor_arange_length, densor_arange, densor_linspace, densor_triangle);

/// Checks a tensor of a start, a stop and a step, and gives the number of values, which is at most the limit.
#[ffi]
pub unsafe fn densor_arange_length(arguments: *const Descriptor, limit: usize, length: *mut usize) -> Status {
    guard(|| unsafe { give(length, &[Arange::new(&read::view(arguments)?, limit)?.count()]) })
}

/// Writes those values.
#[ffi]
pub unsafe fn densor_arange(arguments: *const Descriptor, destination: *const Descriptor) -> Status {
    guard(|| unsafe { Arange::new(&read::view(arguments)?, i32::MAX as usize)?.write(&read::view_mut(destination)?) })
}

/// Fills a tensor of rank 1 with evenly spaced values, both ends included.
#[ffi]
pub unsafe fn densor_linspace(start: f64, stop: f64, destination: *const Descriptor) -> Status {
    guard(|| unsafe { linspace(start, stop, &read::view_mut(destination)?) })
}

/// Copies the upper or lower triangle of each matrix, with zeros elsewhere.
#[ffi]
pub unsafe fn densor_triangle(
    source: *const Descriptor,
    diagonal: isize,
    upper: bool,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe { triangle(&read::view(source)?, diagonal, upper, &read::view_mut(destination)?) })
}
