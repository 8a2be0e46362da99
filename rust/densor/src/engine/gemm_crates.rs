//! The crates that multiply matrices: gemm for f32, where it is nearly twice as fast, and matrixmultiply for the rest.
//!
//! Either must add each element's terms in order, whatever the strides and wherever the element lies in its tile.
//! matrixmultiply always does. gemm does in its main kernel, so [`Multiplication`] keeps it from its other ones.

use crate::types::Number;
use std::ops::{Add, Mul};

/// Terms up to which gemm has a loop of its own.
const FEW_TERMS: usize = 2;

/// Elements of a result up to which gemm takes dot products, if both operands have contiguous terms.
pub const FEW_RESULTS: usize = 256;

/// A matrix's first element, and how many elements apart its rows are, and its columns.
#[derive(Clone, Copy)]
pub struct Strided<T> {
    pub at: *mut T,
    pub row: isize,
    pub col: isize,
}

/// `c = a b`, or `c += a b`.
///
/// The matrices are aligned, no stride is negative, and the elements of `c` are distinct. It has at least two rows and
/// two columns. If it has [few](FEW_RESULTS) elements, the terms of `a` are not contiguous.
pub struct Multiplication<T> {
    pub rows: usize,
    /// At most 256, which both crates take in one pass.
    pub terms: usize,
    pub cols: usize,
    pub a: Strided<T>,
    pub b: Strided<T>,
    pub c: Strided<T>,
    pub adds: bool,
}

/// A type in which products are summed.
pub trait Accumulator: Number + Add<Output = Self> + Mul<Output = Self> {
    /// # Safety
    /// The matrices are valid, and as their type describes.
    unsafe fn multiply(product: Multiplication<Self>);
}

impl Accumulator for f32 {
    unsafe fn multiply(Multiplication { rows, terms, cols, a, b, c, adds }: Multiplication<Self>) {
        let kept = adds.into();
        // SAFETY: the caller's promise. The crates use raw pointers here, and no value chooses an address.
        unsafe {
            if terms <= FEW_TERMS {
                return matrixmultiply::sgemm(
                    rows, terms, cols, 1.0, a.at, a.row, a.col, b.at, b.row, b.col, kept, c.at, c.row, c.col,
                );
            }
            let (gemm, alone) = (gemm_f32::gemm::f32::get_gemm_fn(), gemm_common::Parallelism::None);
            gemm(
                rows, cols, terms, c.at, c.col, c.row, adds, a.at, a.col, a.row, b.at, b.col, b.row, kept, 1.0, false,
                false, false, alone,
            );
        }
    }
}

impl Accumulator for f64 {
    unsafe fn multiply(Multiplication { rows, terms, cols, a, b, c, adds }: Multiplication<Self>) {
        let kept = adds.into();
        // SAFETY: as for `f32`.
        unsafe {
            matrixmultiply::dgemm(
                rows, terms, cols, 1.0, a.at, a.row, a.col, b.at, b.row, b.col, kept, c.at, c.row, c.col,
            )
        }
    }
}
