//! Resizing images, and making a model's input of an image.

mod alpha;
mod filter;
mod float_resizer;
mod passes;
mod pixels;
mod placement;
mod plan;
mod preprocess;
mod resize;
mod resizer;
mod rows;
mod sizing;
mod slot;
mod source;
mod taps;

pub use filter::Filter;
pub(crate) use pixels::{Order, image_shape};
pub use placement::{Anchor, Crop, Placement};
pub use plan::{Padding, Plan};
pub use preprocess::{pixel_mask, preprocess};
pub use resize::resize;
pub use rows::ImageRows;
pub use sizing::{Rounding, SizeRule, Sizing};
pub use slot::preprocess_slot;
pub use taps::Resampling;
