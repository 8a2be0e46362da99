//! Resizing maps, which are the last two axes of a tensor, and taking a model's maps back to the photograph.

mod interpolate;
mod labels;
mod shapes;
mod taps;

pub use interpolate::{Interpolation, interpolate, maps_to_source};
pub use labels::labels_to_source;
pub use taps::PictureAxis;
