//! Maps of floats or labels.

use crate::choice::choice;
use crate::listing::listing;
use crate::read::{self, Descriptor};
use crate::status::{Status, guard};
use densor::raw::ops::image;
use interoptopus::ffi;

listing!(densor_interpolate; Interpolation);

choice! {
    /// The <c>mode</c> of PyTorch's <c>interpolate</c>.
    enum Interpolation in "Densor.Vision" => image::Interpolation {
        /// The element at <c>floor(i * old / new)</c>. It is not <see cref="Resampling.Nearest"/>, which looks from a
        /// pixel's centre.
        Nearest => image::Interpolation::Nearest,
        /// A weighted mean of 2 by 2 elements.
        Bilinear => image::Interpolation::Bilinear,
        /// A cubic through 4 by 4 elements, which may overshoot them.
        Bicubic => image::Interpolation::Bicubic,
    }
}

/// Resizes the last two axes of floats to those of the destination.
#[ffi]
pub unsafe fn densor_interpolate(
    maps: *const Descriptor,
    interpolation: u32,
    align_corners: bool,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe {
        let mode = Interpolation::decode(interpolation)?;
        image::interpolate(&read::view(maps)?, mode, align_corners, &read::view_mut(destination)?)
    })
}
