//! The operations: each checks its arguments, and hands the engine a rule.
#![forbid(unsafe_code)]
#![deny(clippy::wildcard_enum_match_arm)]

pub mod axis;
pub mod boxes;
pub mod call;
pub mod call_axis;
pub mod colour;
pub mod draw;
mod elementwise;
pub mod fuse;
pub mod geometry;
pub mod image;
pub mod index;
pub mod list;
pub mod maps;
pub mod matmul;
mod operand;
pub mod progression;
pub mod random;
pub mod regions;
pub mod row;
pub mod signal;
pub mod table;
pub mod triangle;

pub(crate) use operand::Given;
pub use operand::Operand;
