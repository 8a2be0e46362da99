//! Element-wise steps on tensors of any layout and dtype, which run in one pass.

use super::kernel::Kernel;
use super::node::{Guard, Handle, Input, Inputs, Node, PerNode, Role, Source, Step, Value};
use super::program_plan::{self, Goal};
use super::program_small;
use super::temporary::Temporary;
use crate::memory::{View, ViewMut};
use crate::types::{DType, Fault, MAX_TENSORS, Result, shape};
use arrayvec::ArrayVec;
use smallvec::SmallVec;

/// Steps under construction. Whatever it is given, each kernel gets inputs of its own dtypes.
#[derive(Default)]
pub struct Program<'a> {
    tensors: ArrayVec<View<'a>, MAX_TENSORS>,
    nodes: PerNode<Node>,
}

impl<'a> Program<'a> {
    /// Gives a tensor the next number.
    #[inline]
    pub fn tensor(&mut self, view: View<'a>) -> Result<()> {
        view.dtype()?;
        self.tensors.try_push(view).map_err(|_| Fault::Argument(format!("more than {MAX_TENSORS} tensors")).into())
    }

    #[inline]
    pub fn tensors(&self) -> &[View<'a>] {
        &self.tensors
    }

    /// Adds a step, whose result is rounded to `dtype` before anything reads it.
    #[inline]
    pub fn step(&mut self, step: &Step, dtype: DType) -> Value {
        if let Some(guard) = step.guard {
            self.guard(guard, step);
        }
        let role = step.kernel.arithmetic.map_or(Role::Plain, Role::Arithmetic);
        Value::Elements(dtype, Handle::Node(self.compute(&step.kernel, &step.inputs, role) as u32))
    }

    #[inline(never)]
    fn guard(&mut self, guard: Guard, step: &Step) {
        if let Some((kernel, inputs)) = guard.mask(step.inputs) {
            self.compute(&kernel, &inputs, Role::Guard(guard));
        }
    }

    #[inline(always)]
    fn compute(&mut self, kernel: &Kernel, given: &[Option<Input>; 3], role: Role) -> usize {
        let mut inputs = Inputs::default();
        for (&dtype, input) in kernel.inputs.iter().zip(given) {
            if let Some(dtype) = dtype {
                inputs = inputs.with(self.read(input.as_ref().expect("an input for the kernel"), dtype));
            }
        }
        self.push(kernel.result, Source::Step { run: kernel.run, inputs, role })
    }

    #[inline]
    fn push(&mut self, dtype: DType, source: Source) -> usize {
        self.nodes.push(Node { dtype, source });
        self.nodes.len() - 1
    }

    /// A node like the one that `same` looks for, or else a new one.
    #[inline]
    fn shared(&mut self, dtype: DType, source: Source, same: impl Fn(Source) -> bool) -> usize {
        let found = self.nodes.iter().position(|node| node.dtype == dtype && same(node.source));
        found.unwrap_or_else(|| self.push(dtype, source))
    }

    #[inline]
    fn read(&mut self, &Input { value, via }: &Input, dtype: DType) -> usize {
        match value {
            Value::Scalar(scalar) => self.push(dtype, Source::Constant(Input::bits(scalar, via, dtype))),
            Value::Elements(_, Handle::Tensor(number)) => {
                let number = number as usize;
                assert!(number < self.tensors.len());
                let same = |source| matches!(source, Source::Tensor { number: n, via: v } if (n, v) == (number, via));
                self.shared(dtype, Source::Tensor { number, via }, same)
            }
            Value::Elements(own, Handle::Node(node)) if [self.nodes[node as usize].dtype, own, via] == [dtype; 3] => {
                node as usize
            }
            Value::Elements(own, Handle::Node(node)) => self.cast(node as usize, [own, via, dtype]),
        }
    }

    /// A node's elements after a cast to each dtype in turn.
    #[inline(never)]
    fn cast(&mut self, mut node: usize, path: [DType; 3]) -> usize {
        for dtype in path {
            for cast in Kernel::casts(self.nodes[node].dtype, dtype) {
                let inputs = Inputs::default().with(node);
                let same = |source| matches!(source, Source::Step { inputs: i, role: Role::Cast, .. } if i == inputs);
                node = self.shared(cast.result, Source::Step { run: cast.run, inputs, role: Role::Cast }, same);
            }
        }
        node
    }

    /// Writes a step's `result` to all of `output`, cast to its dtype. The tensors broadcast to it, and may overlap it.
    #[inline]
    pub fn run(&self, result: Value, output: &ViewMut) -> Result<()> {
        let Value::Elements(_, Handle::Node(last)) = result else { unreachable!("a result comes from a step") };
        let nodes = &self.nodes[..=last as usize];
        assert!(matches!(nodes[last as usize].source, Source::Step { .. }));
        self.tensors.iter().try_for_each(|view| shape::check_broadcast_to(view.dims(), output.dims()))?;
        // SAFETY: the nodes end in a step, and the tensors broadcast.
        unsafe {
            match program_small::suits(nodes, output) {
                true => program_small::run(nodes, &self.tensors, output),
                false => self.run_in_tiles(nodes, output),
            }
        }
    }

    /// Checks the guards, and then runs on a copy of each tensor that writing the output would disturb.
    #[inline(never)]
    unsafe fn run_in_tiles(&self, nodes: &[Node], output: &ViewMut) -> Result<()> {
        for (number, node) in nodes.iter().enumerate() {
            if let Source::Step { role: Role::Guard(guard), .. } = node.source {
                // SAFETY: the caller's promise that the tensors broadcast, and nothing is written.
                unsafe { program_plan::run(&nodes[..=number], &self.tensors, output, Goal::Check(guard)) }?;
            }
        }
        let mut copies = SmallVec::<[_; 8]>::new();
        for view in &self.tensors {
            copies.push(if view.is_in_place(output) { None } else { Temporary::if_overlapping(view, output)? });
        }
        let apart = self.tensors.iter().zip(&copies).map(|(view, copy)| copy.as_ref().map_or(*view, |it| it.view()));
        let tensors: SmallVec<[_; 8]> = apart.collect();
        // SAFETY: the tensors broadcast, and are in place or apart.
        unsafe { program_plan::run(nodes, &tensors, output, Goal::Store) }
    }
}
