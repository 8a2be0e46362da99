//! A rectangle of elements in memory.

use crate::cpu::Ptr;
use crate::layout::Extent;

/// Where a rectangle's elements are: the first, and the bytes to the next row and the next column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plane {
    pub at: Ptr,
    pub row: isize,
    pub col: isize,
    /// Whether the bytes between the elements may be read too.
    pub solid: bool,
}

impl Plane {
    /// Rows that follow each other without gaps.
    pub fn dense(at: Ptr, width: usize, extent: Extent) -> Self {
        Self { at, row: (extent.cols * width) as isize, col: width as isize, solid: true }
    }

    /// A single row.
    pub fn line(at: Ptr, step: isize) -> Self {
        Self { at, row: 0, col: step, solid: false }
    }

    #[inline(always)]
    pub fn moved(self, bytes: isize) -> Self {
        Self { at: self.at.at(bytes), ..self }
    }

    #[inline(always)]
    pub fn element(self, row: usize, col: usize) -> Ptr {
        self.at.step(row, self.row).step(col, self.col)
    }

    /// The part from this row and column on.
    #[inline(always)]
    pub fn from(self, row: usize, col: usize) -> Self {
        Self { at: self.element(row, col), ..self }
    }

    pub fn transposed(self) -> Self {
        Self { row: self.col, col: self.row, ..self }
    }

    /// The same `rows`, last first.
    pub fn upside_down(self, rows: usize) -> Self {
        Self { at: self.element(rows - 1, 0), row: -self.row, ..self }
    }

    /// Whether each row is contiguous and, if `flat`, continues the one before.
    #[inline]
    pub fn has_runs(self, width: usize, extent: Extent, flat: bool) -> bool {
        (self.col == width as isize || extent.cols == 1)
            && (!flat || extent.rows == 1 || self.row == (extent.cols * width) as isize)
    }
}
