//! NumPy's spellings of an element type.

use super::header::invalid;
use crate::types::DType::{self, *};
use crate::types::Result;
use std::ffi::c_long;

/// The kind and size that NumPy writes for a type. It has no bf16, which ml_dtypes saves as two raw bytes.
pub fn code(dtype: DType) -> String {
    let kind = match dtype {
        Bool => 'b',
        U8 | U16 | U32 | U64 => 'u',
        I8 | I16 | I32 | I64 => 'i',
        F16 | F32 | F64 => 'f',
        BF16 => 'V',
    };
    format!("{kind}{}", dtype.size())
}

/// The type, and whether it is big-endian. Every supported machine's own order, `=`, is little-endian.
pub fn parse(descr: &str) -> Result<(DType, bool)> {
    let bare = descr.strip_prefix(['<', '>', '=', '|']).unwrap_or(descr);
    let dtype = named(bare).or_else(|| DType::ALL.into_iter().find(|&dtype| code(dtype) == bare));
    dtype.map(|dtype| (dtype, descr.starts_with('>'))).ok_or_else(|| invalid(refusal(bare, descr)))
}

fn named(name: &str) -> Option<DType> {
    let long_is_wide = size_of::<c_long>() == 8;
    Some(match name {
        "?" | "bool" | "bool_" => Bool,
        "B" | "uint8" | "ubyte" => U8,
        "b" | "int8" | "byte" => I8,
        "H" | "uint16" | "ushort" => U16,
        "h" | "int16" | "short" => I16,
        "L" | "ulong" if long_is_wide => U64,
        "l" | "long" if long_is_wide => I64,
        "I" | "uint32" | "uintc" | "L" | "ulong" => U32,
        "i" | "int32" | "intc" | "l" | "long" => I32,
        "Q" | "N" | "P" | "uint64" | "ulonglong" | "uintp" | "uint" => U64,
        "q" | "n" | "p" | "int64" | "longlong" | "intp" | "int_" | "int" => I64,
        "e" | "float16" | "half" => F16,
        "f" | "float32" | "single" => F32,
        "d" | "float64" | "double" | "float" => F64,
        _ => return None,
    })
}

fn refusal(bare: &str, descr: &str) -> String {
    let holds = match bare.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default() {
        _ if bare.contains(',') => "structured records",
        "c" if bare == "c" => "strings",
        "S" | "U" | "a" | "T" | "str" | "bytes" | "unicode" => "strings",
        "O" | "object" => "pickled Python objects",
        "c" | "F" | "D" | "G" | "complex" | "csingle" | "cdouble" | "clongdouble" => "complex numbers",
        "M" | "m" | "datetime" | "timedelta" => "dates or durations",
        "V" | "void" => "raw bytes",
        _ => return format!("its element type {descr:?} is not a bool, an integer or a float of 16, 32 or 64 bits"),
    };
    format!("it holds {holds} ({descr:?}); only bool, integer and float element types are read")
}
