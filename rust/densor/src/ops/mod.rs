//! The operations: each checks its arguments, and hands the engine a rule.
// Until `axis` is on the safe layer.
#![deny(unsafe_code)]
#![deny(clippy::wildcard_enum_match_arm)]

#[allow(unsafe_code, clippy::wildcard_enum_match_arm, reason = "it is not yet on the safe layer")]
mod axis;
pub mod boxes;
pub mod call;
pub mod call_axis;
mod elementwise;
pub mod image;
pub mod index;
pub mod matmul;
mod operand;
pub mod random;
pub mod row;
pub mod signal;
pub mod table;

pub(crate) use operand::Given;
pub use operand::Operand;
