//! The header of NumPy's `.npy` format. The caller moves the elements, so that they are read and written once.

mod descr;
mod format;
mod header;
mod text;

pub use format::{Parsed, read_header, write_header};
pub use header::Header;
