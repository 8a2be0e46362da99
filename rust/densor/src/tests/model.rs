//! What elements mean, too plainly to be wrong. It shares no code with the kernels.

use crate::types::DType::{self, *};
use half::{bf16, f16};

/// An element's bytes.
pub type Bits = u128;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Value {
    Int(i128),
    Float(f64),
}

use Value::*;

pub fn value(dtype: DType, bits: Bits) -> Value {
    let spare = 128 - 8 * dtype.size();
    match dtype {
        Bool => Int((bits != 0).into()),
        U8 | U16 | U32 | U64 => Int(bits as i128),
        I8 | I16 | I32 | I64 => Int((bits as i128) << spare >> spare),
        F16 => Float(f16::from_bits(bits as u16).to_f64()),
        BF16 => Float(bf16::from_bits(bits as u16).to_f64()),
        F32 => Float(f32::from_bits(bits as u32).into()),
        F64 => Float(f64::from_bits(bits as u64)),
    }
}

impl Value {
    pub fn float(self) -> f64 {
        match self {
            Int(x) => x as f64,
            Float(x) => x,
        }
    }

    pub fn is_nan(self) -> bool {
        self.float().is_nan()
    }

    pub fn bits(self, dtype: DType) -> Bits {
        let width = 8 * dtype.size() as u32;
        let single = match self {
            Int(x) => x as f32,
            Float(x) => x as f32,
        };
        let bits = match (dtype, self) {
            (Bool, _) => (self.float() != 0.0).into(),
            (F16, _) => f16::from_f32(single).to_bits().into(),
            (BF16, _) => bf16::from_f32(single).to_bits().into(),
            (F32, _) => single.to_bits().into(),
            (F64, _) => self.float().to_bits().into(),
            (_, Int(x)) => x,
            (U8 | U16 | U32 | U64, Float(x)) => (x as i128).clamp(0, (1 << width) - 1),
            (_, Float(x)) => (x as i128).clamp(-(1 << (width - 1)), (1 << (width - 1)) - 1),
        };
        bits as Bits & ((1 << width) - 1)
    }

    /// The value after a cast.
    pub fn cast(self, dtype: DType) -> Self {
        value(dtype, self.bits(dtype))
    }

    pub fn combine(self, other: Self, ints: fn(i128, i128) -> i128, floats: fn(f64, f64) -> f64) -> Self {
        match (self, other) {
            (Int(a), Int(b)) => Int(ints(a, b)),
            _ => Float(floats(self.float(), other.float())),
        }
    }

    pub fn plus(self, other: Self) -> Self {
        self.combine(other, i128::wrapping_add, |a, b| a + b)
    }
}
