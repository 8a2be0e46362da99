//! What a program is made of.

use super::kernel::{Arithmetic, Kernel, Loop};
use crate::types::{DType, Scalar};
use smallvec::SmallVec;

/// A list with something for each node. That of a short program needs no allocation.
pub type PerNode<T> = SmallVec<[T; 24]>;

/// What a step can read.
#[derive(Clone, Copy)]
pub enum Value {
    Scalar(Scalar),
    Elements(DType, Handle),
}

/// The number of one of a program's tensors, or of the node that holds a step's result.
#[derive(Clone, Copy)]
pub enum Handle {
    Tensor(u32),
    Node(u32),
}

/// A value on its way to a kernel: it is cast to `via`, and then to the kernel's dtype.
#[derive(Clone, Copy)]
pub struct Input {
    pub value: Value,
    pub via: DType,
}

impl Input {
    /// A scalar as the kernel reads it, in the low bytes.
    #[inline]
    pub(super) fn bits(scalar: Scalar, via: DType, dtype: DType) -> u64 {
        let rounded = if via == dtype { scalar } else { Scalar::from_bits(via, scalar.to_bits(via)) };
        rounded.to_bits(dtype)
    }
}

/// A kernel and its inputs.
pub struct Step {
    pub kernel: Kernel,
    pub inputs: [Option<Input>; 3],
    pub guard: Option<Guard>,
}

/// What must hold at every position of a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    /// The second input is not zero.
    Divisor,
    /// The second and third inputs, as a clamp's bounds, keep an integer of this narrower dtype within its range.
    Bounds(DType),
}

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
    Step { run: Loop, inputs: Inputs, role: Role },
}

/// What else is known of a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// A cast, which all readers of its input share.
    Cast,
    /// A mask that is false where a guard does not hold.
    Guard(Guard),
    /// It can be a link of a chain.
    Arithmetic(Arithmetic),
}

/// The numbers of up to three nodes. The limit on steps keeps them small.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Inputs {
    nodes: [u16; 3],
    count: u8,
}

impl Inputs {
    #[inline]
    pub fn with(mut self, node: usize) -> Self {
        self.nodes[usize::from(self.count)] = u16::try_from(node).expect("a program has few nodes");
        self.count += 1;
        self
    }

    #[inline]
    pub fn get(self, place: usize) -> Option<usize> {
        (place < self.count.into()).then(|| self.nodes[place].into())
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        self.nodes.into_iter().take(self.count.into()).map(usize::from)
    }
}
