//! The file formats of Densor's native library. Other crates decode them; this one holds those to Python's results.
//!
//! It fills plain slices, and knows nothing of tensors. A failed allocation would abort the host, so a size that
//! a header claims is checked before anything is allocated by it.
#![forbid(unsafe_code)]

mod error;
mod file;
pub mod image;
pub mod sound;

pub use crc32fast::Hasher as Crc32;
pub use error::{Error, Result, reserve, zeroed};
pub use file::File;
