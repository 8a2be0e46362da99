//! Boxes.

use super::vision::Placement;
use crate::choice::choice;
use crate::listing::listing;
use crate::read::{self, Descriptor, give, items};
use crate::status::{Status, guard};
use densor::raw::ops::boxes;
use interoptopus::ffi;

listing!(densor_boxes_to_source, densor_convert_boxes, densor_iou, densor_nms; BoxFormat);

choice! {
    /// What the four numbers of a box are.
    enum BoxFormat in "Densor.Vision" => boxes::BoxFormat {
        /// Left, top, right and bottom.
        Xyxy => boxes::BoxFormat::Xyxy,
        /// Left, top, width and height.
        Xywh => boxes::BoxFormat::Xywh,
        /// The centre's x and y, width and height.
        Cxcywh => boxes::BoxFormat::Cxcywh,
    }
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
    old_box_format: u32,
    new_box_format: u32,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe {
        let (from, to) = (BoxFormat::decode(old_box_format)?, BoxFormat::decode(new_box_format)?);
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
