//! What a program is made of.

use super::kernel::Loop;
use crate::types::DType;

/// Elements of one dtype, at each position of the output. A node reads only earlier nodes.
#[derive(Clone, Copy)]
pub struct Node {
    pub dtype: DType,
    pub source: Source,
}

#[derive(Clone, Copy)]
pub enum Source {
    /// One of the program's tensors, cast to `via` first.
    Tensor { number: usize, via: DType },
    /// One value, in the low bytes.
    Constant(u64),
    /// A kernel, whose inputs have its dtypes.
    Step { run: Loop, inputs: [Option<usize>; 3], is_cast: bool },
}
