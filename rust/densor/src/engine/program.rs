//! Element-wise steps on tensors of any layout and dtype, which run in one pass.

use super::kernel::{Kernel, Loop, Run};
use super::node::{Node, Source};
use super::program_plan::{self, Goal};
use super::temporary::Temporary;
use crate::cpu::Ptr;
use crate::memory::{Item, View, ViewMut};
use crate::tuning::PARALLEL_BYTES;
use crate::types::{DType, Fault, MAX_TENSORS, Result, Scalar, Shape, shape};
use arrayvec::ArrayVec;

/// What a step can read.
#[derive(Clone, Copy)]
pub enum Value {
    Scalar(Scalar),
    /// From [`Program::tensor`] or [`Program::step`].
    Elements(DType, Handle),
}

#[derive(Clone, Copy)]
pub enum Handle {
    Tensor(usize),
    Node(usize),
}

/// A value on its way to a kernel: it is cast to `via`, and then to the kernel's dtype.
#[derive(Clone, Copy)]
pub struct Input {
    pub value: Value,
    pub via: DType,
}

/// Steps under construction. Whatever it is given, each kernel gets inputs of its own dtypes.
#[derive(Default)]
pub struct Program<'a> {
    tensors: ArrayVec<View<'a>, MAX_TENSORS>,
    nodes: Vec<Node>,
    /// Masks that are false where a divisor is zero.
    divisors: Vec<usize>,
}

impl<'a> Program<'a> {
    #[inline]
    pub fn tensor(&mut self, view: View<'a>) -> Result<Value> {
        let value = Value::Elements(view.dtype()?, Handle::Tensor(self.tensors.len()));
        self.tensors.try_push(view).map_err(|_| Fault::Argument(format!("more than {MAX_TENSORS} tensors")))?;
        Ok(value)
    }

    /// Adds a step, whose result is rounded to `dtype` before anything reads it.
    pub fn step(&mut self, kernel: Kernel, inputs: &[Option<Input>; 3], dtype: DType) -> Value {
        let inputs = [0, 1, 2].map(|i| Some((kernel.inputs[i]?, inputs[i].expect("an input for the kernel"))));
        let inputs = inputs.map(|input| input.map(|(dtype, input)| self.read(input, dtype)));
        Value::Elements(
            dtype,
            Handle::Node(self.push(kernel.result, Source::Step { run: kernel.run, inputs, is_cast: false })),
        )
    }

    /// Makes a zero in `divisor` an error, which is found before anything is written.
    pub fn refuse_zeros(&mut self, divisor: Input) {
        if matches!(divisor.value, Value::Scalar(scalar) if scalar.to_bits(divisor.via) != 0) {
            return;
        }
        self.step(Kernel::cast(divisor.via, DType::Bool), &[Some(divisor), None, None], DType::Bool);
        self.divisors.push(self.nodes.len() - 1);
    }

    fn push(&mut self, dtype: DType, source: Source) -> usize {
        self.nodes.push(Node { dtype, source });
        self.nodes.len() - 1
    }

    /// A node like the one that `same` looks for, or else a new one.
    fn shared(&mut self, dtype: DType, source: Source, same: impl Fn(Source) -> bool) -> usize {
        let found = self.nodes.iter().position(|node| node.dtype == dtype && same(node.source));
        found.unwrap_or_else(|| self.push(dtype, source))
    }

    fn read(&mut self, Input { value, via }: Input, dtype: DType) -> usize {
        match value {
            Value::Scalar(scalar) => {
                let rounded = if via == dtype { scalar } else { Scalar::from_bits(via, scalar.to_bits(via)) };
                self.push(dtype, Source::Constant(rounded.to_bits(dtype)))
            }
            Value::Elements(_, Handle::Tensor(number)) => {
                let same = |source| matches!(source, Source::Tensor { number: n, via: v } if (n, v) == (number, via));
                self.shared(dtype, Source::Tensor { number, via }, same)
            }
            Value::Elements(own, Handle::Node(node)) => {
                let path = [(self.nodes[node].dtype, own), (own, via), (via, dtype)];
                path.into_iter().flat_map(|(from, to)| Kernel::casts(from, to)).fold(node, |node, cast| {
                    let inputs = [Some(node), None, None];
                    let same = |source| matches!(source, Source::Step { inputs: i, is_cast: true, .. } if i == inputs);
                    self.shared(cast.result, Source::Step { run: cast.run, inputs, is_cast: true }, same)
                })
            }
        }
    }

    /// The shape that the tensors broadcast to.
    pub fn shape(&self) -> Result<Shape> {
        self.tensors.iter().try_fold(Shape::new(), |shape, view| {
            shape::broadcast(&shape, view.dims())
                .ok_or_else(|| Fault::Broadcast(shape.to_vec(), view.dims().to_vec()).into())
        })
    }

    /// The nodes up to the step that gives `result`.
    fn nodes_for(&self, result: Value) -> &[Node] {
        let Value::Elements(_, Handle::Node(last)) = result else { unreachable!("a result comes from a step") };
        assert!(matches!(self.nodes[last].source, Source::Step { .. }));
        &self.nodes[..=last]
    }

    /// Writes a step's `result` to all of `output`, cast to its dtype. The tensors broadcast to it, and may overlap it.
    pub fn run(&self, result: Value, output: &ViewMut) -> Result<()> {
        let nodes = self.nodes_for(result);
        if !self.divisors.is_empty() {
            self.check_divisors(output)?;
        }
        if let Some((kernel, run)) = self.as_one_run(nodes, output) {
            // SAFETY: `as_one_run` found every operand contiguous, and of the kernel's dtypes.
            unsafe { kernel(&run) };
            return Ok(());
        }
        self.run_apart(nodes, output)
    }

    #[inline(never)]
    fn check_divisors(&self, output: &ViewMut) -> Result<()> {
        self.tensors.iter().try_for_each(|view| shape::check_broadcast_to(view.dims(), output.dims()))?;
        // SAFETY: the tensors broadcast, and nothing is written.
        let check = |&mask| unsafe { program_plan::run(&self.nodes[..=mask], &self.tensors, output, Goal::NoZero) };
        self.divisors.iter().try_for_each(check)
    }

    /// Runs on a copy of each tensor that writing the output would disturb.
    #[inline(never)]
    fn run_apart(&self, nodes: &[Node], output: &ViewMut) -> Result<()> {
        let (mut copies, mut tensors) = (ArrayVec::<_, MAX_TENSORS>::new(), self.tensors.clone());
        for view in &self.tensors {
            shape::check_broadcast_to(view.dims(), output.dims())?;
            copies.push(if view.is_in_place(output) { None } else { Temporary::if_overlapping(view, output)? });
        }
        for (view, copy) in tensors.iter_mut().zip(&copies) {
            *view = copy.as_ref().map_or(*view, |copy| copy.view());
        }
        // SAFETY: the tensors broadcast, and are in place or apart.
        unsafe { program_plan::run(nodes, &tensors, output, Goal::Store) }
    }

    /// The whole of a small, contiguous operation of one step, which then needs no plan.
    #[inline(always)]
    fn as_one_run(&self, nodes: &[Node], output: &View) -> Option<(Loop, Run)> {
        let &Node { dtype: result, source: Source::Step { run: kernel, inputs, .. } } = nodes.last()? else {
            return None;
        };
        let (len, to, mut width) = (output.len(), output.origin(), result.size());
        if output.item() != Item::Number(result) || !output.is_row_major() {
            return None;
        }
        let (mut run, mut constants) = (Run::unary(Ptr::NULL, to, len), 0);
        for (place, node) in inputs.into_iter().flatten().map(|input| &nodes[input]).enumerate() {
            run.inputs[place] = match node.source {
                Source::Constant(ref bits) if place > 0 => {
                    constants += 1;
                    Ptr::of(bits)
                }
                Source::Tensor { number, via } => {
                    let (view, size) = (&self.tensors[number], via.size());
                    let (from, end) = (view.origin(), to.skip::<u8>(len * result.size()));
                    let plain = (view.item(), via) == (Item::Number(node.dtype), node.dtype)
                        && shape::same(view.dims(), output.dims())
                        && view.is_row_major();
                    let safe = || {
                        from.skip::<u8>(len * size).0 <= to.0 || end.0 <= from.0 || (from, size) == (to, result.size())
                    };
                    (width, run.period) = (width + size, if place > 0 { usize::MAX } else { 1 });
                    (plain && safe()).then_some(from)?
                }
                _ => return None,
            };
        }
        let uniform = constants == 0 || constants + 1 == inputs.iter().flatten().count();
        (uniform && len.saturating_mul(width) < PARALLEL_BYTES).then_some((kernel, run))
    }
}
