//! Grey images, heat maps and camera frames.

use crate::choice::choice;
use crate::listing::listing;
use crate::read::{self, Descriptor, Output};
use crate::status::{Status, guard};
use densor::raw::ops::colour::{self, YuvEncoding};
use interoptopus::ffi;

listing!(densor_to_gray, densor_to_heat_map, densor_yuv_to_rgb; YuvSpace);

choice! {
    /// What the bytes of a YUV frame mean.
    enum YuvSpace in "Densor.Vision" => YuvEncoding {
        /// Webcams, standard-definition video and OpenCV: luma is from 16 to 235.
        Bt601 => YuvEncoding::BT601,
        /// HD video: luma is from 16 to 235.
        Bt709 => YuvEncoding::BT709,
        /// Android's cameras and JPEG: luma is from 0 to 255.
        Bt601Full => YuvEncoding::BT601_FULL,
    }
}

/// The luma of an image.
#[ffi]
pub unsafe fn densor_to_gray(image: *const Descriptor, result: *const Output) -> Status {
    guard(|| unsafe { colour::to_gray(&read::view(image)?, read::output(result)?) })
}

/// A map of numbers, in colours.
#[ffi]
pub unsafe fn densor_to_heat_map(map: *const Descriptor, result: *const Output) -> Status {
    guard(|| unsafe { colour::to_heat_map(&read::view(map)?, read::output(result)?) })
}

/// An RGB image from 4:2:0 planes.
#[ffi]
pub unsafe fn densor_yuv_to_rgb(
    y: *const Descriptor,
    u: *const Descriptor,
    v: *const Descriptor,
    yuv_space: u32,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        let encoding = YuvSpace::decode(yuv_space)?;
        colour::yuv_to_rgb(&read::view(y)?, &read::view(u)?, &read::view(v)?, encoding, read::output(result)?)
    })
}
