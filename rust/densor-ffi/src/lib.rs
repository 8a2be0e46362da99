//! The native library under the Densor NuGet package.
//!
//! Its exports are private to the bindings that are generated from them and ship with them: any release
//! may change them. Each checks its arguments, borrows the caller's memory, calls the kernels and returns a
//! [`Status`]. None keeps anything, and no panic leaves one.

mod descriptor;
mod enums;
mod exports;
mod status;

pub use enums::{DType, csharp_type};
pub use exports::inventory;
pub use status::Status;
