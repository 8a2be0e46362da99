//! Boxes and detections.

use crate::choice::choice;
use crate::listing::listing;
use crate::read::{self, Descriptor, Output, items};
use crate::status::{Status, guard};
use densor::raw::ops::boxes;
use interoptopus::ffi;

listing!(densor_convert_boxes, densor_iou, densor_nms, densor_from_yolo; BoxFormat, YoloHead, YoloSettings);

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

choice! {
    /// How a YOLO model lays out its output.
    enum YoloHead in "Densor.Vision" => boxes::YoloHead {
        /// <c>[anchors, 5 + classes + extras]</c>: a box by its centre and size, an objectness, and a score for each
        /// class.
        V5 => boxes::YoloHead::V5,
        /// <c>[4 + classes + extras, anchors]</c>: a box by its centre and size, and a score for each class.
        V8 => boxes::YoloHead::V8,
        /// <c>[count, 6 + extras]</c>, from a model that needs no suppression: a box's corners, a score and a class.
        EndToEnd => boxes::YoloHead::EndToEnd,
    }
}

/// Changes the format of boxes.
#[ffi]
pub unsafe fn densor_convert_boxes(
    boxes: *const Descriptor,
    old_box_format: u32,
    new_box_format: u32,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        let (from, to) = (BoxFormat::decode(old_box_format)?, BoxFormat::decode(new_box_format)?);
        boxes::convert(&read::view(boxes)?, from, to, read::output(result)?)
    })
}

/// Intersection over union of every pair of boxes.
#[ffi]
pub unsafe fn densor_iou(first: *const Descriptor, second: *const Descriptor, result: *const Output) -> Status {
    guard(|| unsafe { boxes::iou(&read::view(first)?, &read::view(second)?, read::output(result)?) })
}

/// Non-maximum suppression: the positions of the boxes that stay. Classes may be absent.
#[ffi]
pub unsafe fn densor_nms(
    boxes: *const Descriptor,
    scores: *const Descriptor,
    classes: *const Descriptor,
    threshold: f64,
    max_kept: u32,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        let (boxes, scores, classes) = (read::view(boxes)?, read::view(scores)?, read::optional(classes, read::view)?);
        boxes::nms(&boxes, &scores, classes.as_ref(), threshold, max_kept as usize, read::output(result)?)
    })
}

/// What a YOLO model's output holds, and which of its anchors stay.
#[ffi]
#[derive(Clone, Copy)]
pub struct YoloSettings {
    /// How many classes the model knows.
    pub classes: u32,
    /// How many numbers follow an anchor's own.
    pub extras: u32,
    /// The most detections.
    pub max_kept: u32,
    /// A score must be above this.
    pub confidence: f64,
    /// A box is dropped if its IoU with a better one of its class is above this.
    pub iou_threshold: f64,
}

/// The detections in one image's output of a YOLO model.
#[ffi]
pub unsafe fn densor_from_yolo(
    anchors: *const Descriptor,
    yolo_head: u32,
    settings: *const YoloSettings,
    boxes: *const Output,
    scores: *const Output,
    classes: *const Output,
    extras: *const Output,
) -> Status {
    guard(|| unsafe {
        let to = boxes::Detections {
            boxes: read::output(boxes)?,
            scores: read::output(scores)?,
            classes: read::output(classes)?,
            extras: read::output(extras)?,
        };
        let YoloSettings { classes, extras, max_kept, confidence, iou_threshold } = items(settings, 1)?[0];
        let head = YoloHead::decode(yolo_head)?;
        let layout = boxes::YoloLayout { head, classes: classes as usize, extras: extras as usize };
        let limits = boxes::YoloLimits { confidence, iou_threshold, max_kept: max_kept as usize };
        boxes::from_yolo(&read::view(anchors)?, layout, limits, to)
    })
}
