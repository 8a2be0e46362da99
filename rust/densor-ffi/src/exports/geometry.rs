//! Transforms of the plane, and the regions of a mask.

use crate::listing::listing;
use crate::read::{self, Descriptor, Output};
use crate::status::{Status, guard};
use densor::raw::ops::{geometry, regions};
use interoptopus::ffi;

listing!(
    densor_warp,
    densor_fit_similarity,
    densor_fit_perspective,
    densor_invert_transform,
    densor_transform_points,
    densor_min_area_rect,
    densor_regions
);

/// Moves an image by a matrix, into a result of this height and width.
#[ffi]
pub unsafe fn densor_warp(
    image: *const Descriptor,
    matrix: *const Descriptor,
    height: u32,
    width: u32,
    fill: u8,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        let size = [height as usize, width as usize];
        geometry::warp(&read::view(image)?, &read::view(matrix)?, size, fill, read::output(result)?)
    })
}

/// The similarity that takes some points closest to others.
#[ffi]
pub unsafe fn densor_fit_similarity(old: *const Descriptor, moved: *const Descriptor, result: *const Output) -> Status {
    guard(|| unsafe { geometry::fit_similarity(&read::view(old)?, &read::view(moved)?, read::output(result)?) })
}

/// The perspective that takes four points to four others.
#[ffi]
pub unsafe fn densor_fit_perspective(
    old: *const Descriptor,
    moved: *const Descriptor,
    result: *const Output,
) -> Status {
    guard(|| unsafe { geometry::fit_perspective(&read::view(old)?, &read::view(moved)?, read::output(result)?) })
}

/// The transform that undoes a matrix.
#[ffi]
pub unsafe fn densor_invert_transform(matrix: *const Descriptor, result: *const Output) -> Status {
    guard(|| unsafe { geometry::invert(&read::view(matrix)?, read::output(result)?) })
}

/// Moves points by a matrix.
#[ffi]
pub unsafe fn densor_transform_points(
    points: *const Descriptor,
    matrix: *const Descriptor,
    result: *const Output,
) -> Status {
    guard(|| unsafe { geometry::transform(&read::view(points)?, &read::view(matrix)?, read::output(result)?) })
}

/// The corners of the least rectangle around points.
#[ffi]
pub unsafe fn densor_min_area_rect(points: *const Descriptor, result: *const Output) -> Status {
    guard(|| unsafe { geometry::min_area_rect(&read::view(points)?, read::output(result)?) })
}

/// Numbers the regions of a mask, and measures them.
#[ffi]
pub unsafe fn densor_regions(
    mask: *const Descriptor,
    labels: *const Output,
    boxes: *const Output,
    areas: *const Output,
) -> Status {
    guard(|| unsafe {
        regions::regions(&read::view(mask)?, read::output(labels)?, read::output(boxes)?, read::output(areas)?)
    })
}
