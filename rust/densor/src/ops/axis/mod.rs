//! The rules of operations along one axis.

mod call;
mod candidates;
mod extreme;
mod softmax;
mod sum;
mod top_k;

pub use call::AxisCall;
pub use extreme::extreme;
pub use softmax::softmax;
pub use sum::{mean, sum};
pub use top_k::top_k;
