//! A transform of the plane as a 3 by 3 matrix. An affine one is stored without its last row.

use crate::engine::{Matrix, MatrixMut};
use crate::memory::{Output, View};
use crate::types::{DType, Result, argument};
use std::array::from_fn;

/// It takes the column (x, y, 1) to (x w, y w, w).
#[derive(Clone, Copy)]
pub struct Homography(pub [[f64; 3]; 3]);

impl Homography {
    pub const AFFINE_ROW: [f64; 3] = [0.0, 0.0, 1.0];

    /// Reads a finite `[2, 3]` or `[3, 3]` matrix.
    pub fn read(matrix: &View) -> Result<Self> {
        let &[rows @ (2 | 3), 3] = matrix.dims() else {
            return Err(argument(format!("matrix has shape {:?}, but must be [2, 3] or [3, 3]", matrix.dims())));
        };
        let mut own = Self([Self::AFFINE_ROW; 3]);
        Matrix::of(matrix, Some(0), Some(1), 0)?.read(own.0.as_flattened_mut(), 3);
        if !own.is_finite() {
            return Err(argument(format!("the matrix holds NaN or an infinity: {:?}", &own.0[..rows])));
        }
        Ok(own)
    }

    /// Gives the first two rows, or all three.
    pub fn write(&self, rows: usize, output: Output) -> Result<()> {
        // Adding zero turns -0 into 0, which reads better.
        let values = self.0.map(|row| row.map(|it| it + 0.0));
        MatrixMut::of(&output.place(DType::F64, &[rows, 3])?, Some(0), Some(1), 0)?.write(values.as_flattened(), 3);
        Ok(())
    }

    fn is_finite(&self) -> bool {
        self.0.as_flattened().iter().all(|it| it.is_finite())
    }

    /// The column that a point becomes, before the division.
    #[inline(always)]
    pub fn apply(&self, [x, y]: [f64; 2]) -> [f64; 3] {
        self.0.map(|[a, b, c]| a * x + b * y + c)
    }

    /// The transform that applies `first`, and then this one.
    pub fn after(&self, first: &Self) -> Self {
        Self(self.0.map(|row| from_fn(|column| (0..3).map(|k| row[k] * first.0[k][column]).sum())))
    }

    /// The same transform, with every element divided.
    pub fn divided(&self, divisor: f64) -> Self {
        Self(self.0.map(|row| row.map(|it| it / divisor)))
    }

    /// Refuses a matrix whose determinant is no more than the rounding of its terms.
    pub fn inverse(&self) -> Result<Self> {
        let at = |row: usize, column: usize| self.0[row % 3][column % 3];
        let products = |i: usize, j: usize| [at(i + 1, j + 1) * at(i + 2, j + 2), at(i + 1, j + 2) * at(i + 2, j + 1)];
        let cofactor = |i: usize, j: usize| products(i, j)[0] - products(i, j)[1];
        let determinant: f64 = (0..3).map(|j| at(2, j) * cofactor(2, j)).sum();
        let magnitude: f64 = (0..3).flat_map(|j| products(2, j).map(|it| (at(2, j) * it).abs())).sum();

        let inverse = Self(from_fn(|row| from_fn(|column| cofactor(column, row)))).divided(determinant);
        if determinant.abs() > 8.0 * f64::EPSILON * magnitude && inverse.is_finite() {
            return Ok(inverse);
        }
        let rows = if self.0[2] == Self::AFFINE_ROW { 2 } else { 3 };
        Err(argument(format!("the matrix is singular, so it has no inverse: {:?}", &self.0[..rows])))
    }
}

/// The transform that undoes a matrix, in the same shape.
pub fn invert(matrix: &View, output: Output) -> Result<()> {
    Homography::read(matrix)?.inverse()?.write(matrix.dims()[0], output)
}
