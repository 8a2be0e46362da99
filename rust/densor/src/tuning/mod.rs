//! Every size at which a kernel changes strategy, with the `scripts/bench` workload that chose it.
//! None of them changes a result, and the tests run both sides of each.

mod engine;

pub use engine::*;
