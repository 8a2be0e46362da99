//! Integer vector primitives for resizing images: weighted sums of lines of bytes, and the transposes that turn
//! columns into lines. Their results are exact, so every instruction set gives the same bytes.

mod entry;
mod line;
#[cfg(target_arch = "aarch64")]
mod neon;
mod register;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use entry::{columns_to_lines, lines_to_columns, weighted_sum};
pub use line::{BLOCK, LINE, Line, Weight};
