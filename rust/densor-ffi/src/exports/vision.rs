//! Images, maps and boxes. A choice crosses as its place in the public C# enum.

use crate::descriptor::{self as read, Descriptor, give, items, malformed};
use crate::listing::listing;
use crate::status::{Status, guard};
use densor::Result;
use densor::raw::ops::boxes::{self, BoxFormat, SourceAxis};
use densor::raw::ops::image::{self, Filter, Interpolation, Preprocessing, Resampling};
use interoptopus::ffi;

listing!(
    densor_resize, densor_interpolate, densor_preprocess, densor_boxes_to_source, densor_convert_boxes, densor_iou,
    densor_nms; Placement
);

const RESAMPLINGS: [Resampling; 8] = [
    Resampling::Nearest,
    Resampling::Torch(Filter::Bilinear),
    Resampling::Torch(Filter::Bicubic),
    Resampling::Torch(Filter::Lanczos),
    Resampling::Pillow(Filter::Bilinear),
    Resampling::Pillow(Filter::Bicubic),
    Resampling::Pillow(Filter::Lanczos),
    Resampling::OpenCvLinear,
];
const INTERPOLATIONS: [Interpolation; 3] = [Interpolation::Nearest, Interpolation::Bilinear, Interpolation::Bicubic];
const BOX_FORMATS: [BoxFormat; 3] = [BoxFormat::Xyxy, BoxFormat::Xywh, BoxFormat::Cxcywh];

fn choice<T: Copy>(all: &[T], code: u32) -> Result<T> {
    all.get(code as usize).copied().ok_or_else(|| malformed("an unknown choice"))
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

    fn in_source(self, size: u32) -> SourceAxis {
        let start = f64::from(self.first) - f64::from(self.before);
        SourceAxis { start, resized: self.resized.into(), size: size.into() }
    }
}

/// Resizes an image to the size of the destination.
#[ffi]
pub unsafe fn densor_resize(image: *const Descriptor, resampling: u32, destination: *const Descriptor) -> Status {
    guard(|| unsafe {
        image::resize(&read::view(image)?, choice(&RESAMPLINGS, resampling)?, &read::view_mut(destination)?)
    })
}

/// Resizes the last two axes of floats to those of the destination.
#[ffi]
pub unsafe fn densor_interpolate(
    maps: *const Descriptor,
    mode: u32,
    align_corners: bool,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe {
        let mode = choice(&INTERPOLATIONS, mode)?;
        image::interpolate(&read::view(maps)?, mode, align_corners, &read::view_mut(destination)?)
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
        let steps =
            Preprocessing { resampling: choice(&RESAMPLINGS, resampling)?, placements, fill, offsets, divisors };
        image::preprocess(&read::view(image)?, &steps, &read::view_mut(batch)?, slot as usize)
    })
}

/// Maps boxes in a model's input back to an image of this height and width.
#[ffi]
pub unsafe fn densor_boxes_to_source(
    boxes: *const Descriptor,
    rows: *const Placement,
    columns: *const Placement,
    height: u32,
    width: u32,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe {
        let axes = [items(columns, 1)?[0].in_source(width), items(rows, 1)?[0].in_source(height)];
        boxes::to_source(&read::view(boxes)?, axes, &read::view_mut(destination)?)
    })
}

/// Changes the format of boxes.
#[ffi]
pub unsafe fn densor_convert_boxes(
    boxes: *const Descriptor,
    old_format: u32,
    new_format: u32,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe {
        let (from, to) = (choice(&BOX_FORMATS, old_format)?, choice(&BOX_FORMATS, new_format)?);
        boxes::convert(&read::view(boxes)?, from, to, &read::view_mut(destination)?)
    })
}

/// Intersection over union of every pair of boxes.
#[ffi]
pub unsafe fn densor_iou(
    first: *const Descriptor,
    second: *const Descriptor,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe { boxes::iou(&read::view(first)?, &read::view(second)?, &read::view_mut(destination)?) })
}

/// Non-maximum suppression. It writes positions until the destination is full, and gives how many. Classes may be absent.
#[ffi]
pub unsafe fn densor_nms(
    boxes: *const Descriptor,
    scores: *const Descriptor,
    classes: *const Descriptor,
    threshold: f64,
    destination: *const Descriptor,
    count: *mut usize,
) -> Status {
    guard(|| unsafe {
        let (classes, kept) = (read::optional(classes, read::view)?, read::view_mut(destination)?);
        give(count, &[boxes::nms(&read::view(boxes)?, &read::view(scores)?, classes.as_ref(), threshold, &kept)?])
    })
}
