//! The rules of element-wise operations. They see dtypes and scalars, never tensors.

mod arithmetic;
mod clamp;
mod compare;
mod division;
mod functions;
mod select;
mod step;

pub use arithmetic::*;
pub use clamp::*;
pub use compare::*;
pub use division::*;
pub(super) use functions::*;
pub use select::*;
pub use step::*;
