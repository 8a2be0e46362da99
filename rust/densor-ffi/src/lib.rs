//! The native library under the Densor NuGet package.
//!
//! Its exports are private to the bindings that are generated from them and ship with them: any release
//! may change them. Each checks its arguments, borrows the caller's memory, calls the kernels and returns a
//! [`Status`]. None keeps anything, and no panic leaves one.

mod choice;
mod codec_error;
mod codes;
mod descriptor;
mod exports;
mod lent_files;
mod listing;
mod output;
mod paths;
mod read;
mod status;

pub use codes::{code_of, csharp_type};
pub use status::Status;

use interoptopus::guard;
use interoptopus::inventory::RustInventory;

/// Everything that the generator writes C# for.
pub fn inventory() -> RustInventory {
    let families = [
        exports::audio::register,
        exports::axis::register,
        exports::boxes::register,
        exports::checksum::register,
        exports::colour::register,
        exports::draw::register,
        exports::elementwise::register,
        exports::files::register,
        exports::fuse::register,
        exports::generation::register,
        exports::geometry::register,
        exports::image_files::register,
        exports::index::register,
        exports::list::register,
        exports::maps::register,
        exports::matmul::register,
        exports::preprocess_files::register,
        exports::runtime::register,
        exports::shapes::register,
        exports::sound_files::register,
        exports::source::register,
        exports::tensor::register,
        exports::vision::register,
    ];
    let mut empty = RustInventory::new();
    let exports = families.into_iter().fold(&mut empty, |inventory, register| register(inventory));
    exports.register(guard!(inventory)).validate()
}
