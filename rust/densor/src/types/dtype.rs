//! The 13 element types, and how two of them promote.

use std::fmt;

/// An element type that has values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are the types")]
pub enum DType {
    Bool,
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F16,
    BF16,
    F32,
    F64,
}

use DType::*;

impl DType {
    /// Every dtype.
    pub const ALL: [Self; 13] = [Bool, U8, I8, U16, I16, U32, I32, U64, I64, F16, BF16, F32, F64];

    /// Bytes in one element.
    #[inline]
    pub const fn size(self) -> usize {
        // In the order of `ALL`. A match would become jumps, in every call's checks.
        const SIZES: [u8; 13] = [1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8];
        SIZES[self as usize] as usize
    }

    /// Whether this is one of the four floating-point types.
    #[inline]
    pub const fn is_float(self) -> bool {
        matches!(self, F16 | BF16 | F32 | F64)
    }

    /// Whether this is f16 or bf16.
    #[inline]
    pub(crate) const fn is_half(self) -> bool {
        matches!(self, F16 | BF16)
    }

    /// The unsigned integer of `size` bytes, if there is one.
    #[inline]
    pub(crate) fn unsigned(size: usize) -> Option<Self> {
        [U8, U16, U32, U64].into_iter().find(|dtype| dtype.size() == size)
    }

    /// The unsigned integer that holds this type's bits. A bool stays one, so that it is still stored as 0 or 1.
    pub(crate) fn as_bits(self) -> Self {
        Self::unsigned(self.size()).filter(|_| self != Bool).unwrap_or(self)
    }

    /// The type that arithmetic on this one is done in.
    #[inline]
    pub(crate) const fn compute(self) -> Self {
        match self {
            F16 | BF16 => F32,
            other => other,
        }
    }

    /// The type of a result from tensors of both types, if they have one.
    #[inline]
    pub(crate) fn promote(self, other: Self) -> Option<Self> {
        let wider = if self.size() >= other.size() { self } else { other };
        Some(match (self, other) {
            _ if self == other => self,
            (F16, BF16) | (BF16, F16) => F32,
            _ if self.is_float() && other.is_float() => wider,
            _ if self.is_float() => self,
            _ if other.is_float() => other,
            (U16 | U32 | U64, _) | (_, U16 | U32 | U64) => return None,
            (Bool, integer) | (integer, Bool) => integer,
            (U8, I8) | (I8, U8) => I16,
            _ => wider,
        })
    }
}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
