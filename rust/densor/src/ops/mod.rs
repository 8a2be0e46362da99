//! The operations: each checks its arguments, plans, and hands the engine a rule.

pub mod axis;
pub mod copy;
pub mod index;
pub mod map;

use crate::scalar::Scalar;
use crate::view::View;

/// A bound: a scalar, an array, or nothing.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'a>(pub(crate) Value<'a>);

#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    Absent,
    Scalar(Scalar),
    Tensor(View<'a>),
}

impl<'a> Operand<'a> {
    #[doc(hidden)]
    #[inline]
    pub fn scalar(scalar: Scalar) -> Self {
        Self(Value::Scalar(scalar))
    }

    #[doc(hidden)]
    #[inline]
    pub fn tensor(view: View<'a>) -> Self {
        Self(Value::Tensor(view))
    }

    #[inline]
    pub(crate) fn view(&self) -> Option<&View<'a>> {
        match &self.0 {
            Value::Tensor(view) => Some(view),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn as_scalar(&self) -> Option<Scalar> {
        match self.0 {
            Value::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }
}
