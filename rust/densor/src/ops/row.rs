//! What a row of the table says, and the macro that reads the rows.

use super::elementwise::check_result;
use crate::types::{DType, Fault, Result};

/// An operation, as `bindings` writes it for C#.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the types document the fields")]
pub struct Row {
    pub name: &'static str,
    /// The summary, in C#'s XML.
    pub doc: &'static str,
    pub operands: &'static [&'static str],
    pub accepts: Accepts,
    pub gives: Gives,
    pub form: Form,
}

/// The dtypes that the operands may promote to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accepts {
    /// Every dtype.
    Any,
    /// All but bool.
    NotBool,
    /// The four floats. PyTorch would turn the others into f32.
    Float,
    /// Every dtype, and the operands do not promote together.
    Mixed,
}

/// The result's dtype.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gives {
    /// The one that the operands promote to.
    Same,
    /// Bool.
    Mask,
    /// i64.
    Positions,
    /// The same for a float, else i64.
    Total,
    /// The same for a float, else f32.
    Fraction,
    /// The caller's choice, which the rule may refuse.
    Asked,
    /// The caller's choice of float.
    AskedFloat,
}

/// How C# spells it. Each has an allocating form and one with a destination; an element-wise one is also lazy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `x.Name()`, or `x.Name(other)`.
    Method,
    /// A method, its operator, and the operation that has the operands exchanged.
    Comparison(&'static str, &'static str),
    /// An operator on one or two operands.
    Operator(&'static str),
    /// The same, on masks alone.
    MaskOperator(&'static str),
    /// `x.Name(axis, keepDimension)`, which reduces the axis to one element.
    Reduction,
    /// The same, with no answer for an empty axis.
    Extreme,
    /// A reduction of masks alone.
    MaskReduction,
    /// `x.Name(axis, keepDimension, correction)`, which is a reduction too.
    Spread,
    /// `x.Name()`, which reduces the whole tensor to one value.
    Whole,
    /// The same, with no answer for an empty tensor.
    WholeExtreme,
    /// The same as `Whole`, on masks alone.
    WholeMask,
    /// `x.Name(axis)`, which keeps the shape.
    Scan,
    /// `x.Name(axis = -1)`, which keeps the shape.
    Along,
    /// So many values along the axis, and their positions. Its C# is written by hand.
    Best,
    /// The same for all of the values.
    Sorted,
    /// Its C# is written by hand.
    Handwritten,
}

impl Row {
    /// Checks the dtype that the operands promote to, and the one that is asked for.
    #[inline]
    pub(crate) fn check(&self, dtype: DType, asked: DType) -> Result<()> {
        let instead = match self.accepts {
            Accepts::NotBool => (dtype == DType::Bool).then_some(DType::I32),
            Accepts::Float => (!dtype.is_float()).then_some(DType::F32),
            Accepts::Any | Accepts::Mixed => None,
        };
        if let Some(instead) = instead {
            return Err(Fault::Undefined { operation: self.public_name(), dtype, instead }.into());
        }
        let float_or = |dtype: DType, otherwise: DType| if dtype.is_float() { dtype } else { otherwise };
        let result = match self.gives {
            Gives::Same => dtype,
            Gives::Mask => DType::Bool,
            Gives::Positions => DType::I64,
            Gives::Total => float_or(dtype, DType::I64),
            Gives::Fraction => float_or(dtype, DType::F32),
            Gives::Asked => asked,
            Gives::AskedFloat => float_or(asked, DType::F32),
        };
        if result == asked { Ok(()) } else { check_result(self.public_name(), result, asked) }
    }

    /// A form that takes the result's type has the name of the one that does not.
    #[cold]
    fn public_name(&self) -> &'static str {
        self.name.strip_suffix("As").unwrap_or(self.name)
    }
}

/// Goes on from `hash` with the rows' names in order, which is what their codes mean (FNV-1a).
pub const fn hash_names(mut hash: u64, mut rows: &[Row]) -> u64 {
    while let [row, rest @ ..] = rows {
        let mut bytes = row.name.as_bytes();
        while let [byte, others @ ..] = bytes {
            (hash, bytes) = ((hash ^ *byte as u64).wrapping_mul(0x100_0000_01b3), others);
        }
        rows = rest;
    }
    hash
}

/// Declares an enum of operations, with their codes, rows and rules.
macro_rules! operations {
    (
        $(#[doc = $about:literal])+ $Op:ident: $Rule:ty;
        $($(#[doc = $doc:literal])+ $name:ident($($operand:ident),+: $accepts:ident) -> $gives:ident, $form:ident$(($($detail:expr),+))? = $rule:expr;)+
    ) => {
        $(#[doc = $about])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $Op {
            $($(#[doc = $doc])+ $name),+
        }

        impl $Op {
            /// Every operation. Its place here is its code.
            pub const ALL: &[Self] = &[$(Self::$name),+];

            /// Their rows.
            pub const ROWS: &[$crate::ops::row::Row] = &[$($crate::ops::row::Row {
                name: stringify!($name),
                doc: concat!($($doc),+),
                operands: &[$(stringify!($operand)),+],
                accepts: $crate::ops::row::Accepts::$accepts,
                gives: $crate::ops::row::Gives::$gives,
                form: $crate::ops::row::Form::$form$(($($detail),+))?,
            }),+];

            /// The operation with a code from C#.
            #[inline]
            pub fn decode(code: u32) -> $crate::types::Result<Self> {
                let unknown = || $crate::types::argument(format!("{code} is no {}", stringify!($Op)));
                Self::ALL.get(code as usize).copied().ok_or_else(unknown)
            }

            #[inline]
            pub(crate) fn row(self) -> &'static $crate::ops::row::Row {
                &Self::ROWS[self as usize]
            }

            #[inline]
            pub(crate) fn rule(self) -> $Rule {
                match self {
                    $(Self::$name => $rule),+
                }
            }
        }
    };
}
pub(super) use operations;
