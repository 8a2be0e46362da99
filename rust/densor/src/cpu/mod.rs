//! The machine: addresses, vector instructions, the floating-point mode, threads and pages.

mod float_mode;
mod isa;
mod lanes;
#[cfg(target_arch = "aarch64")]
mod neon;
mod pages;
pub mod pool;
mod ptr;
mod settings;
mod simd;
pub mod words;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use float_mode::*;
pub use isa::*;
pub use lanes::Lanes;
pub use pages::*;
pub use ptr::*;
pub use settings::*;
pub use simd::*;
