//! Element types, their values, errors and shapes.

mod dtype;
mod error;
mod limits;
mod number;
mod scalar;
pub mod shape;

pub use dtype::*;
pub use error::*;
pub use limits::*;
pub use number::*;
pub use scalar::*;
pub use shape::{Shape, Strides};
