//! What a header says, or why it cannot be used.

use crate::types::{DType, Error, Fault, Shape};

/// What a header says.
#[derive(Debug)]
pub struct Header {
    /// The element type. Two raw bytes are given as bf16, which is for the caller to confirm.
    pub dtype: DType,
    /// The shape.
    pub shape: Shape,
    /// Whether the elements are stored column-major.
    pub fortran_order: bool,
    /// Whether each element's most significant byte comes first.
    pub big_endian: bool,
}

/// The refusal of a file.
pub fn invalid(cause: impl ToString) -> Error {
    Fault::Npy(cause.to_string()).into()
}
