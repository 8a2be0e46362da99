//! Image files, with the pixels that Pillow gives.
//!
//! Each format's module has a `header`, which reads no pixel, and a `decoder`, which gives the samples as they are
//! stored. `samples` makes colours of those, and `orientation` turns them upright.

mod bmp;
mod decoder;
mod directory;
mod format;
mod gif;
mod header;
mod jpeg;
mod orientation;
mod png;
mod read;
mod samples;
mod tiff;
mod webp;
mod write;

pub use decoder::Simd;
pub(crate) use format::Format;
pub use header::Header;
pub use read::{Reader, read_header};
pub use samples::{ColorMode, Target};
pub use write::{Encoding, Picture, write};
