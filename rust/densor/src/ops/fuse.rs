//! Compiles an expression to one program. Each step goes the way of an eager call, so it has that call's bits and errors.

use super::call::step_of;
use super::table::ElementwiseOp;
use crate::engine::{Handle, Program, Value};
use crate::memory::{Output, View};
use crate::types::{DType, MAX_STEPS, Result, Scalar, argument, shape};
use arrayvec::ArrayVec;

/// Where a step gets an operand.
#[derive(Clone, Copy)]
pub enum Source {
    /// Nowhere.
    Absent,
    /// A value.
    Scalar(Scalar),
    /// One of the expression's tensors.
    Tensor(usize),
    /// The result of an earlier step.
    Step(usize),
}

/// An expression under construction. Its last step gives its result.
#[derive(Default)]
pub struct Expression<'a> {
    program: Program<'a>,
    steps: ArrayVec<Value, MAX_STEPS>,
}

impl<'a> Expression<'a> {
    /// Gives a tensor the next number.
    #[inline]
    pub fn tensor(&mut self, view: View<'a>) -> Result<()> {
        self.program.tensor(view)
    }

    /// Gives an operation, whose result has the dtype `asked`, the next number.
    #[inline(always)]
    pub fn step(&mut self, op: ElementwiseOp, sources: [Source; 3], asked: DType) -> Result<()> {
        if self.steps.len() == MAX_STEPS {
            return Err(argument(format!("an expression has more than {MAX_STEPS} steps")));
        }
        let mut values = [None; 3];
        for (value, source) in values.iter_mut().zip(sources) {
            let unknown = || argument("a step reads what does not come before it");
            *value = match source {
                Source::Absent => None,
                Source::Scalar(scalar) => Some(Value::Scalar(scalar)),
                Source::Tensor(number) => {
                    let view = self.program.tensors().get(number).ok_or_else(unknown)?;
                    Some(Value::Elements(view.dtype()?, Handle::Tensor(number as u32)))
                }
                Source::Step(number) => Some(*self.steps.get(number).ok_or_else(unknown)?),
            };
        }
        match step_of(op, &values, asked) {
            Ok(ref step) => self.steps.push(self.program.step(step, asked)),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Computes the result. A destination may overlap the tensors.
    pub fn run(&self, output: Output) -> Result<()> {
        match self.steps.last() {
            Some(&result @ Value::Elements(dtype, _)) => {
                let shapes = self.program.tensors().iter().map(|view| view.dims());
                shape::with_broadcast(shapes, |dims| self.program.run(result, &output.place(dtype, dims)?))
            }
            _ => Err(argument("an expression has no step")),
        }
    }
}
