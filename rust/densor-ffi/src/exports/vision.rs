//! Resizing and preprocessing.

pub use super::image_plan::{Plan, read_plan};

use super::image_plan::{CropAnchor, InputPadding, Resampling, SizeRounding, SizeRule, pixels};
use crate::listing::listing;
use crate::read::{self, Descriptor, ListedTensor, Output, give};
use crate::status::{Status, guard};
use densor::raw::ops::image;
use interoptopus::ffi;

listing!(
    densor_resize, densor_preprocess, densor_preprocessed_size, densor_pixel_mask;
    Resampling, SizeRule, SizeRounding, CropAnchor, InputPadding; MAX_SIDE
);

/// The most pixels along a side of an image.
#[ffi]
pub const MAX_SIDE: usize = densor::raw::MAX_SIDE;

/// Resizes an image.
#[ffi]
pub unsafe fn densor_resize(
    image: *const Descriptor,
    height: i32,
    width: i32,
    resampling: u32,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        let size = [height, width].map(pixels);
        image::resize(&read::view(image)?, size, Resampling::decode(resampling)?, read::output(result)?)
    })
}

/// Makes a model's input of a batch of images.
#[ffi]
pub unsafe fn densor_preprocess(
    plan: *const Plan,
    images: *const ListedTensor,
    count: usize,
    result: *const Output,
) -> Status {
    guard(|| unsafe { image::preprocess(&read_plan(plan)?, &read::views(images, count)?, read::output(result)?) })
}

/// Gives the height and then the width of the input that is made of an image of this size.
#[ffi]
pub unsafe fn densor_preprocessed_size(plan: *const Plan, height: i32, width: i32, size: *mut i32) -> Status {
    guard(|| unsafe { give(size, &read_plan(plan)?.place([height, width].map(pixels))?.map(|axis| axis.size as i32)) })
}

/// Marks where the images of a batch lie in a model's input.
#[ffi]
pub unsafe fn densor_pixel_mask(
    plan: *const Plan,
    images: *const ListedTensor,
    count: usize,
    result: *const Output,
) -> Status {
    guard(|| unsafe { image::pixel_mask(&read_plan(plan)?, &read::views(images, count)?, read::output(result)?) })
}
