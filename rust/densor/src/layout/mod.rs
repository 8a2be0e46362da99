//! Arithmetic on offsets, with no addresses: layouts, loops over them, and tiles.
#![forbid(unsafe_code)]

mod loops;
mod overlap;
mod strided;
mod tiling;

pub use loops::*;
pub use overlap::*;
pub use strided::*;
pub use tiling::*;
