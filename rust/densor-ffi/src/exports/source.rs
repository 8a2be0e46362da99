//! From a model's input back to the photograph that a preprocessor made it from.

use super::vision::{Plan, read_plan};
use crate::listing::listing;
use crate::read::{self, Descriptor, Output, items};
use crate::status::{Status, guard};
use densor::Result;
use densor::raw::argument;
use densor::raw::ops::boxes::{self, SourceAxis};
use densor::raw::ops::maps::{self, PictureAxis};
use interoptopus::ffi;

listing!(densor_boxes_to_source, densor_points_to_source, densor_maps_to_source, densor_labels_to_source; Source);

/// A photograph, and how a model's input was made from it.
#[ffi]
#[derive(Clone, Copy)]
pub struct Source {
    /// The preprocessor.
    pub plan: Plan,
    /// The photograph's height.
    pub height: u32,
    /// Its width.
    pub width: u32,
    /// The height of the batch that it was padded to, or 0 if it was alone.
    pub padded_height: u32,
    /// The width of that batch, or 0.
    pub padded_width: u32,
}

impl Source {
    fn size(&self) -> [usize; 2] {
        [self.height as usize, self.width as usize]
    }

    /// For coordinates: along x, then along y.
    fn axes(&self) -> Result<[SourceAxis; 2]> {
        // SAFETY: the pointer is a reference.
        let [rows, columns] = unsafe { read_plan(&self.plan) }?.place(self.size())?;
        Ok([columns, rows].map(|axis| SourceAxis {
            start: axis.kept.start as f64 - axis.before as f64,
            resized: axis.resized as f64,
            size: axis.source as f64,
        }))
    }

    /// For maps: along the height, then along the width.
    fn picture(&self) -> Result<[PictureAxis; 2]> {
        // SAFETY: the pointer is a reference.
        let plan = unsafe { read_plan(&self.plan) }?;
        if plan.crops() {
            return Err(argument(
                "this preprocessor crops, so the model's maps do not cover the photograph; \
                 make the input with one that keeps all of it, such as Stretch or Letterbox",
            ));
        }
        let [rows, columns] = plan.place(self.size())?;
        let [height, width] = match [self.padded_height as usize, self.padded_width as usize] {
            [0, 0] => [rows.size, columns.size],
            padded => padded,
        };
        if height < rows.size || width < columns.size {
            return Err(argument(format!(
                "an image of {} by {} becomes {} by {}, which a batch of {height} by {width} cannot hold",
                self.height, self.width, rows.size, columns.size
            )));
        }
        Ok([(rows, height), (columns, width)].map(|(axis, input)| PictureAxis {
            size: axis.source,
            resized: axis.resized,
            before: axis.before,
            input,
        }))
    }
}

/// Maps boxes back to the photograph, and clips them to it.
#[ffi]
pub unsafe fn densor_boxes_to_source(boxes: *const Descriptor, source: *const Source, result: *const Output) -> Status {
    guard(|| unsafe {
        boxes::boxes_to_source(&read::view(boxes)?, items(source, 1)?[0].axes()?, read::output(result)?)
    })
}

/// Maps points back to the photograph.
#[ffi]
pub unsafe fn densor_points_to_source(
    points: *const Descriptor,
    source: *const Source,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        boxes::points_to_source(&read::view(points)?, items(source, 1)?[0].axes()?, read::output(result)?)
    })
}

/// Resizes the part of maps that shows the photograph to its size.
#[ffi]
pub unsafe fn densor_maps_to_source(maps: *const Descriptor, source: *const Source, result: *const Output) -> Status {
    guard(|| unsafe {
        maps::maps_to_source(&read::view(maps)?, items(source, 1)?[0].picture()?, read::output(result)?)
    })
}

/// The best class of each of the photograph's pixels.
#[ffi]
pub unsafe fn densor_labels_to_source(
    logits: *const Descriptor,
    source: *const Source,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        maps::labels_to_source(&read::view(logits)?, items(source, 1)?[0].picture()?, read::output(result)?)
    })
}
