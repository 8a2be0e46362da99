//! The operations of `torchvision.ops` on f32 boxes of shape `[count, 4]`.

mod convert;
mod iou;
mod list;
mod nms;

pub use convert::{BoxFormat, SourceAxis, convert, to_source};
pub use iou::iou;
pub use nms::nms;
