//! The walks over memory that operations share: safe drivers over raw loops.
//!
//! A kernel only ever sees contiguous runs of one dtype. An operand that is strided, transposed, broadcast or of
//! another dtype reaches it through a block in L1, by way of [`staging`].

mod cast;
mod chain;
mod chunk;
mod copy;
mod copy_plan;
mod gemm;
mod gemm_crates;
mod guard;
mod kernel;
pub mod lines;
mod lookahead;
mod matrix;
mod mostly;
mod node;
mod one_step;
mod phased;
mod pick;
mod products;
mod program;
mod program_plan;
mod program_small;
mod rectangle;
mod staging;
mod stream;
mod temporary;
mod transpose;

pub use copy::copy;
pub use gemm::*;
pub use gemm_crates::Accumulator;
pub(crate) use kernel::rule;
pub use kernel::{Arithmetic, Kernel};
pub use lookahead::Lookahead;
pub use matrix::{Matrix, MatrixMut};
pub use node::{Guard, Handle, Input, Step, Value};
pub use one_step::run_step;
pub use pick::*;
pub use products::{Product, Products};
pub use program::Program;
pub use temporary::{Temporary, write_apart};
