//! The rules of operations along one axis, and on a whole tensor as one line.

mod call;
mod candidates;
mod cum_sum;
mod entries;
mod extreme;
mod gather;
mod non_zero;
mod norm;
mod softmax;
mod sort;
mod sum;
mod top_k;
mod variance;

pub use call::Parameters;
pub(super) use call::{AxisCall, resolve};
pub(super) use cum_sum::cum_sum;
pub(super) use extreme::{extreme, truth};
pub use gather::{gather, scatter};
pub use non_zero::{count_non_zero, non_zero};
pub(super) use norm::{l2_normalize, norm};
pub(super) use softmax::{log_softmax, softmax};
pub(super) use sort::sort;
pub(super) use sum::{mean, sum};
pub(super) use top_k::top_k;
pub(super) use variance::variance;
