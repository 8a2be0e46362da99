//! What an element-wise operation is given.

use crate::memory::View;
use crate::types::Scalar;

/// A bound: a scalar, an array, or nothing.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'a>(pub(crate) Given<'a>);

#[derive(Clone, Copy, Debug)]
pub enum Given<'a> {
    Absent,
    Scalar(Scalar),
    Tensor(View<'a>),
}

impl<'a> Operand<'a> {
    #[doc(hidden)]
    #[inline]
    pub fn scalar(scalar: Scalar) -> Self {
        Self(Given::Scalar(scalar))
    }

    #[doc(hidden)]
    #[inline]
    pub fn tensor(view: View<'a>) -> Self {
        Self(Given::Tensor(view))
    }

    #[inline]
    pub(crate) fn view(&self) -> Option<&View<'a>> {
        match &self.0 {
            Given::Tensor(view) => Some(view),
            Given::Absent | Given::Scalar(_) => None,
        }
    }
}
