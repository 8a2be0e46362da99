//! Resizing and preprocessing.

use crate::choice::choice;
use crate::listing::listing;
use crate::read::{self, Descriptor, items};
use crate::status::{Status, guard};
use densor::raw::ops::boxes::SourceAxis;
use densor::raw::ops::image::{self, Filter, Preprocessing};
use interoptopus::ffi;

listing!(densor_resize, densor_preprocess; Placement, Resampling; MAX_SIDE);

/// The most pixels along a side of an image.
#[ffi]
pub const MAX_SIDE: usize = densor::raw::MAX_SIDE;

choice! {
    /// Whose pixels a resize gives, bit for bit.
    enum Resampling in "Densor.Vision" => image::Resampling {
        /// torchvision's <c>InterpolationMode.NEAREST_EXACT</c>.
        Nearest => image::Resampling::Nearest,
        /// torchvision's antialiased <c>InterpolationMode.BILINEAR</c> on a u8 tensor.
        TorchBilinear => image::Resampling::Torch(Filter::Bilinear),
        /// torchvision's antialiased <c>InterpolationMode.BICUBIC</c> on a u8 tensor.
        TorchBicubic => image::Resampling::Torch(Filter::Bicubic),
        /// torchvision's <c>InterpolationMode.LANCZOS</c> on a u8 tensor.
        TorchLanczos => image::Resampling::Torch(Filter::Lanczos),
        /// Pillow's <c>Image.Resampling.BILINEAR</c>.
        PillowBilinear => image::Resampling::Pillow(Filter::Bilinear),
        /// Pillow's <c>Image.Resampling.BICUBIC</c>.
        PillowBicubic => image::Resampling::Pillow(Filter::Bicubic),
        /// Pillow's <c>Image.Resampling.LANCZOS</c>.
        PillowLanczos => image::Resampling::Pillow(Filter::Lanczos),
        /// OpenCV's <c>INTER_LINEAR</c>, which does not antialias.
        OpenCvLinear => image::Resampling::OpenCvLinear,
    }
}

/// Where the pixels along one axis of an image go in a model's input.
#[ffi]
#[derive(Clone, Copy)]
pub struct Placement {
    /// The size that the whole axis is resized to.
    pub resized: u32,
    /// The first resized pixel that is kept.
    pub first: u32,
    /// How many are kept.
    pub kept: u32,
    /// The pixels of fill before them.
    pub before: u32,
    /// Where the fill after them ends.
    pub framed: u32,
    /// The size of the input, which zeros make up.
    pub output: u32,
}

impl Placement {
    fn of_pixels(self) -> image::Placement {
        let [resized, first, kept, before, framed] =
            [self.resized, self.first, self.kept, self.before, self.framed].map(|it| it as usize);
        image::Placement { resized, kept: first..first + kept, before, framed }
    }

    pub fn in_source(self, size: u32) -> SourceAxis {
        let start = f64::from(self.first) - f64::from(self.before);
        SourceAxis { start, resized: self.resized.into(), size: size.into() }
    }
}

/// Resizes an image to the size of the destination.
#[ffi]
pub unsafe fn densor_resize(image: *const Descriptor, resampling: u32, destination: *const Descriptor) -> Status {
    guard(|| unsafe {
        image::resize(&read::view(image)?, Resampling::decode(resampling)?, &read::view_mut(destination)?)
    })
}

/// Makes one slot of a model's batch from an image. The terms are three offsets, then three divisors.
#[ffi]
pub unsafe fn densor_preprocess(
    image: *const Descriptor,
    resampling: u32,
    rows: *const Placement,
    columns: *const Placement,
    fill: u8,
    terms: *const f32,
    slot: u32,
    batch: *const Descriptor,
) -> Status {
    guard(|| unsafe {
        let placements = [items(rows, 1)?[0], items(columns, 1)?[0]].map(Placement::of_pixels);
        let [offsets, divisors] = items(terms.cast::<[[f32; 3]; 2]>(), 1)?[0];
        let steps = Preprocessing { resampling: Resampling::decode(resampling)?, placements, fill, offsets, divisors };
        image::preprocess(&read::view(image)?, &steps, &read::view_mut(batch)?, slot as usize)
    })
}
