//! Draws a model's answers on an image, in place.

mod boxes;
mod canvas;
mod masks;
mod palette;
mod points;
mod text;

pub use boxes::draw_boxes;
pub use masks::{draw_labels, draw_masks};
pub use points::draw_points;
