//! The order of sorting and top-k, on the bits of any dtype: NaN is greatest, and the two zeros tie.

use crate::types::DType;

#[derive(Clone, Copy)]
pub struct Order {
    /// The sign bit, or 0 if there is none.
    sign: u64,
    /// The bits of infinity, or 0 for an integer.
    infinity: u64,
    /// Every bit of an element.
    all: u64,
    descending: bool,
}

impl Order {
    #[inline(always)]
    pub fn new(dtype: DType, descending: bool) -> Self {
        use DType::*;
        let all = u64::MAX >> (64 - 8 * dtype.size());
        let top = all / 2 + 1;
        let (sign, infinity) = match dtype {
            Bool | U8 | U16 | U32 | U64 => (0, 0),
            I8 | I16 | I32 | I64 => (top, 0),
            F16 => (top, half::f16::INFINITY.to_bits().into()),
            BF16 => (top, half::bf16::INFINITY.to_bits().into()),
            F32 => (top, f32::INFINITY.to_bits().into()),
            F64 => (top, f64::INFINITY.to_bits()),
        };
        Self { sign, infinity, all, descending }
    }

    /// An integer as wide as the element, which is lower for one that comes earlier.
    #[inline(always)]
    pub fn key(self, bits: u64) -> u64 {
        let ascending = if self.infinity == 0 {
            bits ^ self.sign
        } else {
            let number = self.number_key(bits);
            if (bits & !self.sign) as i64 > self.infinity as i64 { self.all } else { number }
        };
        ascending ^ if self.descending { self.all } else { 0 }
    }

    /// The ascending key of a float that is no NaN. Without that test, a loop over f32 keeps to lanes of 32 bits.
    #[inline(always)]
    pub fn number_key(self, bits: u64) -> u64 {
        let magnitude = bits & !self.sign;
        if bits == magnitude { self.sign + magnitude } else { self.sign - magnitude }
    }

    /// The key of an f32.
    #[inline(always)]
    pub fn f32_key(value: f32, descending: bool) -> u32 {
        Self::new(DType::F32, descending).key(value.to_bits().into()) as u32
    }
}
