//! The operations of `torchvision.ops` on f32 boxes of shape `[count, 4]`, and a detector's way back to the photograph.

mod convert;
mod iou;
mod list;
mod nms;
mod to_source;
mod yolo;
mod yolo_head;

pub use convert::{BoxFormat, convert};
pub use iou::iou;
pub use nms::nms;
pub use to_source::{SourceAxis, boxes_to_source, points_to_source};
pub use yolo::{Detections, YoloLimits, from_yolo};
pub use yolo_head::{YoloHead, YoloLayout};
