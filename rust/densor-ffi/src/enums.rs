//! The enums that C# passes as integers. Every variant is numbered, since interoptopus numbers them its own way
//! otherwise, and every integer is checked on arrival.

use densor::Result;
use densor::raw::{self, Fault, ops};
use interoptopus::ffi;

/// Declares an enum for C#, and its checked conversion to the kernels' enum of the same variants.
macro_rules! mirror {
    ($(#[doc = $doc:literal])+ $name:ident => $target:ty { $($variant:ident = $code:literal),+ $(,)? }) => {
        $(#[doc = $doc])+
        #[ffi]
        #[derive(Clone, Copy)]
        #[allow(missing_docs, reason = "the variants are those of the kernels")]
        pub enum $name {
            $($variant = $code),+
        }

        impl $name {
            /// The kernels' value for a code from C#.
            #[inline]
            pub fn decode(code: u32) -> Result<$target> {
                match code {
                    $($code => Ok(<$target>::$variant),)+
                    _ => Err(Fault::Argument(format!("{code} is no {}", stringify!($name))).into()),
                }
            }
        }
    };
}

mirror! {
    /// An element type that has values. Any other is 0.
    DType => raw::DType {
        Bool = 1, U8 = 2, I8 = 3, U16 = 4, I16 = 5, U32 = 6, I32 = 7, U64 = 8, I64 = 9,
        F16 = 10, BF16 = 11, F32 = 12, F64 = 13,
    }
}

mirror! {
    /// An element-wise operation.
    MapOp => ops::map::MapOp {
        Clamp = 0, Less = 1, LessOrEqual = 2, Greater = 3, GreaterOrEqual = 4, Equal = 5, NotEqual = 6,
        And = 7, Or = 8, Xor = 9, Not = 10, Where = 11, Add = 12, Subtract = 13, Multiply = 14, Divide = 15,
        Negate = 16, Abs = 17, Normalize = 18, Sqrt = 19, Exp = 20, Sigmoid = 21,
    }
}

mirror! {
    /// A reduction along an axis.
    ReduceOp => ops::axis::ReduceOp {
        Sum = 0, SumAs = 1, Mean = 2, MeanAs = 3, Max = 4, Min = 5, ArgMax = 6, ArgMin = 7,
    }
}

impl DType {
    /// The code that C# knows a dtype by.
    pub fn encode(dtype: raw::DType) -> u32 {
        (1..).find(|&code| Self::decode(code).is_ok_and(|found| found == dtype)).unwrap_or(0)
    }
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
