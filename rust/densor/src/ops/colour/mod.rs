//! Changes what a pixel's values mean: to grey, from a camera's YUV, and from any number to a colour.

mod gray;
mod heat_map;
mod yuv;

pub(crate) use gray::luma;
pub use gray::to_gray;
pub use heat_map::to_heat_map;
pub use yuv::{YuvEncoding, yuv_to_rgb};
