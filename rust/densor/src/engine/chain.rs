//! Joins cheap steps into a chain, whose results stay in registers from one to the next.
//!
//! Each link rounds as its step's own kernel does, so a chain changes no bit.

use super::kernel::{Arithmetic, prefetch_ahead};
use super::node::{Inputs, Node, PerNode, Role, Source};
use crate::cpu::{Isa, Lanes, Ptr, RawKernel, dispatch};
use crate::types::DType;
use arrayvec::ArrayVec;

/// The most links in a chain.
pub const MOST_LINKS: usize = 16;

/// Vectors that a chain works on at a time. A link's dispatch is paid once for all of them.
const REGISTERS: usize = 8;

/// What a link does to the running value `x`, given its operand `y`.
#[derive(Clone, Copy)]
pub enum Action {
    Add,
    Multiply,
    Subtract,
    SubtractFrom,
    Divide,
    DivideInto,
    /// `if x < y { y } else { x }`
    Raise,
    /// `if x > y { y } else { x }`
    Lower,
}

/// Steps that run as one: the node that the running value starts as, and each action with the node of its operand.
#[derive(Clone)]
pub struct Chain {
    pub first: usize,
    pub links: ArrayVec<(Action, usize), MOST_LINKS>,
}

/// How many steps read each node.
pub fn count_readers(nodes: &[Node]) -> PerNode<usize> {
    let mut readers: PerNode<usize> = nodes.iter().map(|_| 0).collect();
    for node in nodes {
        if let Source::Step { inputs, .. } = node.source {
            inputs.iter().for_each(|input| readers[input] += 1);
        }
    }
    readers
}

impl Chain {
    /// The longest chain that ends in the node `last`, if that has several steps. No other step reads its inner ones.
    pub fn ending_in(last: usize, nodes: &[Node], readers: &[usize]) -> Option<Self> {
        let arithmetic = |node: usize| match nodes[node].source {
            Source::Step { role: Role::Arithmetic(arithmetic), inputs, .. } => Some((arithmetic, inputs)),
            _ => None,
        };
        let joins = |node: usize| readers[node] == 1 && arithmetic(node).is_some();
        let (mut chain, mut steps) = (Self { first: last, links: ArrayVec::new() }, 0);
        // From the last step back, so the links come in reverse.
        while let Some((arithmetic, inputs)) = arithmetic(chain.first) {
            if (steps > 0 && !joins(chain.first)) || chain.links.remaining_capacity() < 2 {
                break;
            }
            chain.prepend(arithmetic, inputs, |a, b| {
                let is_constant = |node: usize| matches!(nodes[node].source, Source::Constant(_));
                (joins(b) && (!joins(a) || b > a)) || is_constant(a)
            });
            steps += 1;
        }
        chain.links.reverse();
        (steps > 1).then_some(chain)
    }

    /// Puts a step before the others. The running value comes from its first input, unless `takes_second` of the two.
    fn prepend(&mut self, arithmetic: Arithmetic, inputs: Inputs, takes_second: impl Fn(usize, usize) -> bool) {
        let input = |place| inputs.get(place).expect("the inputs of its kernel");
        let (a, b) = (input(0), input(1));
        let (forwards, backwards) = match arithmetic {
            Arithmetic::Add => (Action::Add, Action::Add),
            Arithmetic::Multiply => (Action::Multiply, Action::Multiply),
            Arithmetic::Subtract => (Action::Subtract, Action::SubtractFrom),
            Arithmetic::Divide => (Action::Divide, Action::DivideInto),
            Arithmetic::Between => {
                self.links.extend([(Action::Lower, input(2)), (Action::Raise, b)]);
                self.first = a;
                return;
            }
        };
        let (first, link) = if takes_second(a, b) { (b, (backwards, a)) } else { (a, (forwards, b)) };
        self.first = first;
        self.links.push(link);
    }
}

/// An action, and where its operand is.
#[derive(Clone, Copy)]
pub struct Link {
    pub action: Action,
    pub operand: Ptr,
    /// Whether that is one element for the whole run.
    pub single: bool,
}

/// A chain on contiguous runs of `len` elements.
pub struct ChainRun<'a> {
    pub first: Ptr,
    pub links: &'a [Link],
    pub output: Ptr,
    pub len: usize,
    /// As in [`Run`](super::kernel::Run).
    pub prefetches: bool,
}

impl ChainRun<'_> {
    /// # Safety
    /// Every run is valid for `dtype`, which is f32 or f64, and is the output itself or apart from it.
    pub unsafe fn run(&self, dtype: DType) {
        // SAFETY: the caller's promise.
        unsafe { dispatch((self, dtype)) }
    }

    /// Computes the whole run: in blocks of registers `V`, then a register at a time, and then an element.
    #[inline(always)]
    unsafe fn all<S: Isa, T: Lanes<T>, V: Lanes<T>>(&self) {
        let mut at = 0;
        // SAFETY: the caller's promise.
        unsafe {
            if S::VECTORS {
                at = self.blocks::<T, V, REGISTERS>(at);
                at = self.blocks::<T, V, 1>(at);
            }
            self.blocks::<T, T, 1>(at);
        }
    }

    /// Computes whole blocks of `N` registers from element `at` on, and gives where they end.
    #[inline(always)]
    unsafe fn blocks<T: Copy, V: Lanes<T>, const N: usize>(&self, mut at: usize) -> usize {
        let size = size_of::<[V; N]>() / size_of::<T>();
        while self.len - at >= size {
            if const { N == REGISTERS } && self.prefetches {
                let operands = self.links.iter().filter(|link| !link.single).map(|link| link.operand);
                operands.chain([self.first, self.output]).for_each(|run| prefetch_ahead::<V, N>(run.skip::<T>(at), 0));
            }
            // SAFETY: the block lies in each run, and is read before any of it is written.
            unsafe {
                let mut block: [V; N] = self.first.skip::<T>(at).read();
                for link in self.links {
                    // Two copies of the actions, so that no operand needs registers of its own.
                    if link.single {
                        link.action.apply(&mut block, [V::splat(link.operand.read()); N]);
                    } else {
                        link.action.apply(&mut block, link.operand.skip::<T>(at).read());
                    }
                }
                self.output.skip::<T>(at).write(block);
            }
            at += size;
        }
        at
    }
}

impl Action {
    /// Needs a CPU that has `V`.
    #[inline(always)]
    unsafe fn apply<T, V: Lanes<T>, const N: usize>(self, block: &mut [V; N], operands: [V; N]) {
        macro_rules! each {
            (|$x:ident, $y:ident| $rule:expr) => {
                for register in 0..N {
                    let ($x, $y) = (block[register], operands[register]);
                    // SAFETY: the caller's promise.
                    block[register] = unsafe { $rule };
                }
            };
        }
        match self {
            Self::Add => each!(|x, y| x.plus(y)),
            Self::Multiply => each!(|x, y| x.times(y)),
            Self::Subtract => each!(|x, y| x.minus(y)),
            Self::SubtractFrom => each!(|x, y| y.minus(x)),
            Self::Divide => each!(|x, y| x.over(y)),
            Self::DivideInto => each!(|x, y| y.over(x)),
            Self::Raise => each!(|x, y| x.raised(y)),
            Self::Lower => each!(|x, y| x.lowered(y)),
        }
    }
}

impl RawKernel for (&ChainRun<'_>, DType) {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let (run, dtype) = self;
        // SAFETY: the caller's promise.
        unsafe { if dtype == DType::F64 { run.all::<S, f64, S::F64s>() } else { run.all::<S, f32, S::F32s>() } }
    }
}
