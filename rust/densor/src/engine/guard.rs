//! Errors that depend on a step's elements, and are found before anything is written.

use super::kernel::{Kernel, rule};
use super::node::{Guard, Input, Value};
use crate::types::{Bool, DType, Error, Fault, with_type};

impl Guard {
    /// The kernel and the inputs of a mask that is true where it holds. None if it is sure to.
    pub(super) fn mask(self, [_, second, third]: [Option<Input>; 3]) -> Option<(Kernel, [Option<Input>; 3])> {
        match self {
            Self::Divisor => {
                let Input { value, via } = second?;
                let is_safe = matches!(value, Value::Scalar(scalar) if scalar.to_bits(via) != 0);
                (!is_safe).then(|| (Kernel::cast(via, DType::Bool), [second, None, None]))
            }
            Self::Bounds(dtype) => {
                let kernel = with_type!(dtype, T in [U8 I8 I16 I32] => rule!(|min: i64, max: i64| {
                    Bool::new((max >= i64::from(T::MIN)) & (min.min(max) <= i64::from(T::MAX)))
                }));
                Some((kernel, [second, third, None]))
            }
        }
    }

    #[cold]
    pub(super) fn error(self) -> Error {
        match self {
            Self::Divisor => Fault::DivideByZero.into(),
            Self::Bounds(dtype) => Fault::BoundsWiden(dtype).into(),
        }
    }
}
