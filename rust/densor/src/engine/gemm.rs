//! A product's operands as its loops need them, and as the GEMM crates do.

use super::gemm_crates::{Accumulator, FEW_RESULTS, Multiplication, Strided};
use super::matrix::Matrix;
use super::products::Product;
use crate::cpu::Ptr;
use crate::layout::{Extent, parts};
use crate::memory::{Growing, Plane, SharedSlice};
use crate::tuning::GEMM_DEPTH;
use crate::types::{Number, Result};
use std::marker::PhantomData;

impl Matrix<'_> {
    /// Whether a column's elements lie closer together than a row's.
    pub fn is_column_major(&self) -> bool {
        self.extent.cols == 1 || (self.extent.rows > 1 && self.plane.row.abs() < self.plane.col.abs())
    }

    /// Whether a [`Multiplication`] can have the elements where they are.
    fn is_usable_as<T: Number>(&self) -> bool {
        let Plane { at, row, col, .. } = self.plane;
        self.dtype == T::DTYPE && at.0.cast::<T>().is_aligned() && row >= 0 && col >= 0
    }

    /// The elements as a [`Multiplication`] needs them: where they are, or else in `own`.
    fn usable<T: Number>(&self, own: &mut Growing<T>) -> Result<Plane> {
        if self.is_usable_as::<T>() {
            Ok(self.plane)
        } else if self.is_column_major() {
            self.by_columns(own)
        } else {
            self.copied(own)
        }
    }

    /// The elements as columns in `own`, which are at least two elements apart.
    fn by_columns<T: Number>(&self, own: &mut Growing<T>) -> Result<Plane> {
        let padded = Extent { rows: self.extent.cols, cols: self.extent.rows.max(2) };
        let own = own.first(padded.count())?;
        self.transposed().read(own, padded.cols);
        Ok(Plane::dense(Ptr::of(own.as_ptr()), size_of::<T>(), padded).transposed())
    }

    /// The elements as dense rows of `T` in `own`.
    fn copied<T: Number>(&self, own: &mut Growing<T>) -> Result<Plane> {
        let own = own.first(self.extent.count())?;
        self.read(own, self.extent.cols);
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

    pub fn of(matrix: Matrix<'a>, own: &'a mut Growing<T>) -> Result<Self> {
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

/// Computes a product on this thread. A matrix that the crates cannot have as it is goes through `own`.
pub fn gemm<T: Accumulator>(product: Product, [own_a, own_b, own_c]: &mut [Growing<T>; 3]) -> Result<()> {
    // The crates are fastest when the result's columns are contiguous.
    let product = if product.c.0.is_column_major() { product } else { product.transposed() };
    let ([rows, terms, cols], result) = (product.sizes(), product.c.transposed());
    assert!(product.b.extent.rows == terms && product.c.0.extent == Extent { rows, cols });

    // A single row or column is computed twice over.
    let padded = Extent { rows: rows.max(2), cols: cols.max(2) };
    let in_place = result.0.is_usable_as::<T>() && padded == product.c.0.extent;
    let c = match in_place {
        true => product.c.0.plane,
        false => {
            let own = Ptr(own_c.first(padded.count())?.as_mut_ptr().cast());
            Plane::dense(own, size_of::<T>(), padded.transposed()).transposed()
        }
    };
    let strided = |Plane { at, row, col, .. }| Strided {
        at: at.0.cast::<T>(),
        row: row / size_of::<T>() as isize,
        col: col / size_of::<T>() as isize,
    };
    for block in parts(0..terms, GEMM_DEPTH) {
        let (a, b) = (product.a.part(0..rows, block.clone()), product.b.part(block.clone(), 0..cols));
        let mut a = strided(if padded.count() <= FEW_RESULTS { a.by_columns(own_a)? } else { a.usable(own_a)? });
        let mut b = strided(b.usable(own_b)?);
        a.row *= isize::from(rows > 1);
        b.col *= isize::from(cols > 1);
        let (Extent { rows, cols }, terms, adds) = (padded, block.len(), block.start > 0);
        // SAFETY: the three have just been made as the type describes.
        unsafe { T::multiply(Multiplication { rows, terms, cols, a, b, c: strided(c), adds }) };
    }
    if !in_place {
        result.write(own_c.first(padded.count())?, padded.rows);
    }
    Ok(())
}
