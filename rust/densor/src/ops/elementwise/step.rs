//! What a rule is given, and what it gives.

pub use crate::engine::Step;
use crate::engine::{Input, Kernel, Value};
use crate::types::{DType, Error, Fault, Result, Scalar, argument};

/// An operation's operands, which its row of the table has accepted.
pub struct Call {
    pub values: [Option<Value>; 3],
    /// The dtype that they promote to.
    pub common: DType,
    /// The result's dtype.
    pub asked: DType,
}

impl Call {
    #[inline]
    pub fn scalar(&self, operand: usize) -> Option<Scalar> {
        if let Some(Value::Scalar(scalar)) = self.values[operand] { Some(scalar) } else { None }
    }

    /// An operand's dtype, if it is a tensor or an earlier result.
    #[inline]
    pub fn dtype(&self, operand: usize) -> Option<DType> {
        if let Some(Value::Elements(dtype, _)) = self.values[operand] { Some(dtype) } else { None }
    }

    /// Refuses a whole number that an integer result cannot hold, as NumPy does. It would otherwise wrap.
    #[inline]
    pub fn check_scalars(&self) -> Result<()> {
        match self.scalar(1).or(self.scalar(0)) {
            Some(scalar) if scalar.is_beyond(self.common) => Err(outside_range(scalar, self.common)),
            _ => Ok(()),
        }
    }

    /// The step that gives `kernel` the operands, rounded to the common dtype first.
    #[inline]
    pub fn rounded(&self, kernel: Kernel) -> Step {
        Step { kernel, inputs: self.values.map(|value| Some(Input { value: value?, via: self.common })), guard: None }
    }

    /// The step that casts the operands straight to the kernel's dtypes.
    #[inline(always)]
    pub fn direct(&self, kernel: Kernel) -> Step {
        let input = |i: usize| Some(Input { value: self.values[i]?, via: kernel.input(i)? });
        Step { kernel, inputs: [input(0), input(1), input(2)], guard: None }
    }

    /// The step that gives every element of a mask one value.
    pub fn answer(&self, answer: bool) -> Step {
        let values = [Some(Value::Scalar(Scalar::Bool(answer))), None, None];
        Self { values, ..*self }.direct(Kernel::cast(DType::Bool, DType::Bool))
    }
}

#[cold]
fn outside_range(scalar: Scalar, dtype: DType) -> Error {
    argument(format!("{scalar} is outside the range of {dtype}; convert the tensor first to a type that holds it"))
}

/// The dtype that values promote to: tensors first, then scalars.
#[inline(always)]
pub fn promoted(values: &[Option<Value>]) -> Result<DType> {
    let mut common = None;
    for value in values {
        if let Some(Value::Elements(dtype, _)) = *value {
            let before = common.unwrap_or(dtype);
            let Some(both) = before.promote(dtype) else { return Err(Fault::Promotion(before, dtype).into()) };
            common = Some(both);
        }
    }
    let common = common.ok_or_else(|| argument("at least one operand must be a tensor"))?;
    Ok(values
        .iter()
        .fold(common, |common, it| if let Some(Value::Scalar(it)) = it { it.promote(common) } else { common }))
}

#[inline]
pub fn check_result(operation: &'static str, result: DType, asked: DType) -> Result<()> {
    if result == asked { Ok(()) } else { Err(Fault::ResultType { operation, result, asked }.into()) }
}
