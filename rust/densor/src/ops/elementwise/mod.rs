//! The rules of element-wise operations. They see dtypes and scalars, never tensors.

mod arithmetic;
mod clamp;
mod compare;
mod select;
mod step;

pub use arithmetic::*;
pub use clamp::*;
pub use compare::*;
pub use select::*;
pub use step::*;
