//! Compiles an expression to one program. Each step goes the way of an eager call, so it has that call's bits and errors.

use super::call::apply;
use super::table::ElementwiseOp;
use crate::engine::{Program, Value};
use crate::memory::{Output, View};
use crate::types::{DType, MAX_STEPS, Result, Scalar, argument};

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
    tensors: Vec<Value>,
    steps: Vec<Value>,
}

impl<'a> Expression<'a> {
    /// Gives a tensor the next number.
    pub fn tensor(&mut self, view: View<'a>) -> Result<()> {
        self.tensors.push(self.program.tensor(view)?);
        Ok(())
    }

    /// Gives an operation, whose result has the dtype `asked`, the next number.
    pub fn step(&mut self, op: ElementwiseOp, sources: [Source; 3], asked: DType) -> Result<()> {
        if self.steps.len() == MAX_STEPS {
            return Err(argument(format!("an expression has more than {MAX_STEPS} steps")));
        }
        let mut values = [None; 3];
        for (value, source) in values.iter_mut().zip(sources) {
            let known = |list: &[Value], number: usize| {
                list.get(number).copied().ok_or_else(|| argument("a step reads what does not come before it"))
            };
            *value = match source {
                Source::Absent => None,
                Source::Scalar(scalar) => Some(Value::Scalar(scalar)),
                Source::Tensor(number) => Some(known(&self.tensors, number)?),
                Source::Step(number) => Some(known(&self.steps, number)?),
            };
        }
        self.steps.push(apply(&mut self.program, op, values, asked)?);
        Ok(())
    }

    /// Computes the result. A destination may overlap the tensors.
    pub fn run(&self, output: Output) -> Result<()> {
        match self.steps.last() {
            Some(&result @ Value::Elements(dtype, _)) => {
                self.program.run(result, &output.place(dtype, &self.program.shape()?)?)
            }
            _ => Err(argument("an expression has no step")),
        }
    }
}
