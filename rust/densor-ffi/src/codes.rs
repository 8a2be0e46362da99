//! The dtypes as C# passes them: as integers, which are checked on arrival.

use densor::raw::{self, argument};
use densor::{Error, Result};

/// The dtype with a code from C#. Code 0 is any type that has no values.
#[inline]
pub fn dtype(code: u32) -> Result<raw::DType> {
    raw::DType::ALL.get((code as usize).wrapping_sub(1)).copied().ok_or_else(|| no_dtype(code))
}

#[cold]
fn no_dtype(code: u32) -> Error {
    argument(format!("{code} is no DType"))
}

/// The code that C# knows a dtype by.
pub fn code_of(dtype: raw::DType) -> u32 {
    dtype as u32 + 1
}

/// The C# type of a dtype.
pub fn csharp_type(dtype: raw::DType) -> &'static str {
    use raw::DType::*;
    match dtype {
        Bool => "bool",
        U8 => "byte",
        I8 => "sbyte",
        U16 => "ushort",
        I16 => "short",
        U32 => "uint",
        I32 => "int",
        U64 => "ulong",
        I64 => "long",
        F16 => "Half",
        BF16 => "BF16",
        F32 => "float",
        F64 => "double",
    }
}
