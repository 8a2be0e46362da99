//! A number that stands beside a tensor, with no dtype of its own.

use super::dtype::DType;
use super::number::{Bool, Number, bits_of, with_type};
use half::{bf16, f16};
use std::fmt;

/// A scalar operand.
#[derive(Clone, Copy, Debug)]
pub enum Scalar {
    /// A truth value.
    Bool(bool),
    /// An integer.
    Int(i64),
    /// An integer that may be above the range of i64.
    UInt(u64),
    /// A float.
    Float(f64),
}

impl Scalar {
    /// The scalar that an element of `dtype` is, given as the low bytes of `bits`.
    #[inline(always)]
    pub fn from_bits(dtype: DType, bits: u64) -> Self {
        with_type!(dtype, T => {
            let value: T = super::number::from_bits(bits);
            match dtype {
                DType::Bool => Self::Bool(value.cast::<Bool>().get()),
                DType::U64 => Self::UInt(value.cast()),
                _ if dtype.is_float() => Self::Float(value.cast()),
                _ => Self::Int(value.cast()),
            }
        })
    }

    /// The least and the greatest value of `dtype`.
    #[inline]
    pub(crate) fn ends(dtype: DType) -> (Self, Self) {
        with_type!(dtype, T => (Self::from_bits(dtype, bits_of(T::LEAST)), Self::from_bits(dtype, bits_of(T::GREATEST))))
    }

    #[inline(always)]
    pub(crate) fn cast<T: Number>(self) -> T {
        match self {
            Self::Bool(value) => T::from_i64(value.into()),
            Self::Int(value) => T::from_i64(value),
            Self::UInt(value) => T::from_u64(value),
            Self::Float(value) => T::from_f64(value),
        }
    }

    /// This value cast to `dtype`, in the low bytes.
    #[inline(always)]
    pub(crate) fn to_bits(self, dtype: DType) -> u64 {
        with_type!(dtype, T => bits_of(self.cast::<T>()))
    }

    /// The type of a result from this scalar and a tensor of `dtype`.
    #[inline(always)]
    pub(crate) fn promote(self, dtype: DType) -> DType {
        match self {
            Self::Int(_) | Self::UInt(_) if dtype == DType::Bool => DType::I64,
            Self::Float(_) if !dtype.is_float() => DType::F32,
            _ => dtype,
        }
    }

    /// Whether the value, before any rounding, is within the finite range of the `dtype` it has promoted to.
    /// Infinities and NaN are.
    #[inline(always)]
    pub(crate) fn fits(self, dtype: DType) -> bool {
        let limit = match (dtype, self) {
            (DType::F16, _) => f16::MAX.to_f64_const(),
            (DType::BF16, _) => bf16::MAX.to_f64_const(),
            (DType::F32, Self::Float(_)) => f32::MAX.into(),
            (_, Self::Bool(_) | Self::Float(_)) | (DType::F32 | DType::F64, _) => return true,
            (_, Self::Int(value)) => return holds(dtype, value.into()),
            (_, Self::UInt(value)) => return holds(dtype, value.into()),
        };
        let value = self.cast::<f64>();
        value.abs() <= limit || !value.is_finite()
    }

    /// Whether it has promoted to an integer `dtype`, and lies beyond every value of that.
    #[inline(always)]
    pub(crate) fn is_beyond(self, dtype: DType) -> bool {
        !dtype.is_float() && !self.fits(dtype)
    }
}

#[inline(always)]
fn holds(integer: DType, value: i128) -> bool {
    let (least, greatest): (i64, u64) = with_type!(integer, T => (T::LEAST.cast(), T::GREATEST.cast()));
    (least.into()..=greatest.into()).contains(&value)
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::UInt(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
        }
    }
}
