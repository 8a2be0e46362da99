//! Every size at which a kernel changes strategy, with the `scripts/bench` workload that chose it.
//! None of them changes a result, and the tests run both sides of each.

mod audio;
mod axis;
mod detection;
mod engine;
mod geometry;
mod matmul;
mod vision;

pub use audio::*;
pub use axis::*;
pub use detection::*;
pub use engine::*;
pub use geometry::*;
pub use matmul::*;
pub use vision::*;
