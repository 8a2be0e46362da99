//! The rules of operations along one axis.

mod call;
mod candidates;
mod extreme;
mod fold;
mod lines;
mod reduce;
mod softmax;
mod sum;
mod top_k;

pub use call::AxisCall;
pub use reduce::{extreme, mean, sum};
pub use softmax::softmax;
pub use top_k::top_k;
