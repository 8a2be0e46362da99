//! The exports, a file for each family. The API guard hashes their line numbers: after any edit, run `scripts/bindings`.
//!
//! Every pointer is null or valid for the call.
#![allow(clippy::missing_safety_doc, clippy::undocumented_unsafe_blocks, reason = "one contract, stated above")]

pub mod audio;
pub mod axis;
pub mod boxes;
pub mod checksum;
pub mod colour;
pub mod draw;
pub mod elementwise;
pub mod files;
pub mod fuse;
pub mod generation;
pub mod geometry;
pub mod image_files;
pub mod image_plan;
pub mod index;
pub mod list;
pub mod maps;
pub mod matmul;
pub mod preprocess_files;
pub mod runtime;
pub mod shapes;
pub mod sound_files;
pub mod source;
pub mod tensor;
pub mod vision;
