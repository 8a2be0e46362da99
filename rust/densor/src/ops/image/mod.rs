//! Resizing images, and making a model's input of an image.

mod filter;
mod passes;
mod pixels;
mod preprocess;
mod resize;
mod resizer;
mod rows;
mod taps;

pub use filter::Filter;
pub(crate) use pixels::{Order, image_shape};
pub use preprocess::{Placement, Preprocessing, preprocess};
pub use resize::resize;
pub use rows::ImageRows;
pub use taps::Resampling;
