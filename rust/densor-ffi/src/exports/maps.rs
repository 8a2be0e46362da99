//! Maps of floats or labels.

use crate::choice::choice;
use crate::listing::listing;
use crate::read::{self, Descriptor, Output};
use crate::status::{Status, guard};
use densor::raw::ops::maps;
use interoptopus::ffi;

listing!(densor_interpolate; Interpolation);

choice! {
    /// The <c>mode</c> of PyTorch's <c>interpolate</c>.
    enum Interpolation in "Densor.Vision" => maps::Interpolation {
        /// The element at <c>floor(i * old / new)</c>. It is not <see cref="Resampling.Nearest"/>, which looks from a
        /// pixel's centre.
        Nearest => maps::Interpolation::Nearest,
        /// A weighted mean of 2 by 2 elements.
        Bilinear => maps::Interpolation::Bilinear,
        /// A cubic through 4 by 4 elements, which may overshoot them.
        Bicubic => maps::Interpolation::Bicubic,
    }
}

/// Resizes the last two axes.
#[ffi]
pub unsafe fn densor_interpolate(
    maps: *const Descriptor,
    height: u32,
    width: u32,
    interpolation: u32,
    align_corners: bool,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        let (size, mode) = ([height as usize, width as usize], Interpolation::decode(interpolation)?);
        maps::interpolate(&read::view(maps)?, size, mode, align_corners, read::output(result)?)
    })
}
