//! A product's operands as its loops need them, and the call to the GEMM crate.

use super::matrix::Matrix;
use super::products::Product;
use crate::cpu::Ptr;
use crate::layout::{Extent, parts};
use crate::memory::{Plane, SharedSlice, zeroed};
use crate::tuning::GEMM_DEPTH;
use crate::types::{Number, Result};
use std::marker::PhantomData;
use std::ops::{Add, Mul};

/// The rows, terms and columns; then alpha, `a`, `b`, beta and `c`, each matrix with its strides.
type Gemm<T> =
    unsafe fn(usize, usize, usize, T, *const T, isize, isize, *const T, isize, isize, T, *mut T, isize, isize);

/// A type in which products are summed.
pub trait Accumulator: Number + Add<Output = Self> + Mul<Output = Self> {
    const GEMM: Gemm<Self>;
}

impl Accumulator for f32 {
    const GEMM: Gemm<Self> = matrixmultiply::sgemm;
}

impl Accumulator for f64 {
    const GEMM: Gemm<Self> = matrixmultiply::dgemm;
}

/// The first `len` elements of `own`, which grows if it must. They hold whatever they last held.
pub fn grown<T: Number>(own: &mut Vec<T>, len: usize) -> Result<&mut [T]> {
    if own.len() < len {
        *own = zeroed(len)?;
    }
    Ok(&mut own[..len])
}

impl Matrix<'_> {
    /// Whether a column's elements lie closer together than a row's.
    pub fn is_column_major(&self) -> bool {
        self.extent.cols == 1 || (self.extent.rows > 1 && self.plane.row.abs() < self.plane.col.abs())
    }

    fn is_usable_as<T: Number>(&self) -> bool {
        self.dtype == T::DTYPE && self.plane.at.0.cast::<T>().is_aligned()
    }

    /// The elements as aligned values of `T`: where they are, or else in `own`.
    fn aligned<T: Number>(&self, own: &mut Vec<T>) -> Result<Plane> {
        if self.is_usable_as::<T>() {
            Ok(self.plane)
        } else if self.is_column_major() {
            Ok(self.transposed().copied(own)?.transposed())
        } else {
            self.copied(own)
        }
    }

    /// The elements as dense rows of `T` in `own`.
    fn copied<T: Number>(&self, own: &mut Vec<T>) -> Result<Plane> {
        self.read(grown(own, self.extent.count())?, self.extent.cols);
        Ok(Plane::dense(Ptr::of(own.as_ptr()), size_of::<T>(), self.extent))
    }
}

/// Contiguous rows of `T`: a matrix's own, or a copy of them.
#[derive(Clone, Copy)]
pub struct Rows<'a, T> {
    plane: Plane,
    extent: Extent,
    elements: PhantomData<&'a T>,
}

impl<'a, T: Number> Rows<'a, T> {
    pub fn are_in_place(matrix: Matrix) -> bool {
        matrix.dtype == T::DTYPE && matrix.plane.has_runs(size_of::<T>(), matrix.extent, false)
    }

    pub fn of(matrix: Matrix<'a>, own: &'a mut Vec<T>) -> Result<Self> {
        let plane = if Self::are_in_place(matrix) { matrix.plane } else { matrix.copied(own)? };
        Ok(Self { plane, extent: matrix.extent, elements: PhantomData })
    }

    #[inline(always)]
    pub fn get(self, row: usize) -> SharedSlice<'a, T> {
        assert!(row < self.extent.rows);
        // SAFETY: `of` saw that the rows are contiguous values of `T`, and borrowed them for `'a`.
        unsafe { SharedSlice::new(self.plane.element(row, 0), self.extent.cols) }
    }
}

/// Computes a product on this thread. A matrix that is misaligned or of another type goes through `own`.
///
/// The crate adds each element's terms in order, whatever the strides and wherever the element lies in its tile.
pub fn gemm<T: Accumulator>(product: Product, [own_a, own_b, own_c]: &mut [Vec<T>; 3]) -> Result<()> {
    // The crate is fastest when the result's columns are contiguous.
    let product = if product.c.0.is_column_major() { product } else { product.transposed() };
    let ([rows, terms, cols], result) = (product.sizes(), product.c.transposed());
    assert!(product.b.extent.rows == terms && product.c.0.extent == Extent { rows, cols });

    let in_place = result.0.is_usable_as::<T>();
    let c = match in_place {
        true => product.c.0.plane,
        false => {
            let own = Ptr(grown(own_c, rows * cols)?.as_mut_ptr().cast());
            Plane::dense(own, size_of::<T>(), result.0.extent).transposed()
        }
    };
    for block in parts(0..terms, GEMM_DEPTH) {
        let a = product.a.part(0..rows, block.clone()).aligned(own_a)?;
        let b = product.b.part(block.clone(), 0..cols).aligned(own_b)?;
        let [a, b, c] =
            [a, b, c].map(|it| (it.at.0.cast::<T>(), [it.row, it.col].map(|it| it / size_of::<T>() as isize)));
        let (one, kept) = (T::from_i64(1), T::from_i64((block.start > 0).into()));
        // SAFETY: the three are aligned matrices of `T` with these sizes, and the elements of `c` are distinct. The
        // crate reaches them through raw pointers, and no value chooses an address.
        unsafe {
            T::GEMM(rows, block.len(), cols, one, a.0, a.1[0], a.1[1], b.0, b.1[0], b.1[1], kept, c.0, c.1[0], c.1[1]);
        }
    }
    if !in_place {
        result.write(own_c, rows);
    }
    Ok(())
}
