//! Transforms of the plane: fitting them to points, and applying them to points and to images.

mod bilinear;
mod fit;
mod homography;
mod points;
mod rectangle;
mod warp;

pub use fit::{fit_perspective, fit_similarity};
pub use homography::invert;
pub use points::transform;
pub use rectangle::min_area_rect;
pub use warp::warp;
