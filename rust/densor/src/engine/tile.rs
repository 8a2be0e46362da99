//! Copies a rectangle of elements between any two layouts. Only their width matters.

use super::chunk::{Chunk, copy_lines, with_chunk};
use super::lanes::copy_bytes;
use super::transpose;
use crate::simd::{self, Isa, Kernel, LINE};
use crate::tuning::ALIGN_BYTES;
use crate::view::Ptr;

/// Where a rectangle's elements are: the first, and the bytes to the next row and the next column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plane {
    pub at: Ptr,
    pub row: isize,
    pub col: isize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub rows: usize,
    pub cols: usize,
}

impl Extent {
    pub fn row(cols: usize) -> Self {
        Self { rows: 1, cols }
    }

    /// The runs that a kernel sees: each row, or all of them as one if `flat`.
    pub fn runs(self, flat: bool) -> Self {
        if flat { Self::row(self.count()) } else { self }
    }

    pub fn count(self) -> usize {
        self.rows * self.cols
    }

    pub fn transposed(self) -> Self {
        Self { rows: self.cols, cols: self.rows }
    }
}

impl Plane {
    /// Rows that follow each other without gaps.
    pub fn dense(at: Ptr, width: usize, extent: Extent) -> Self {
        Self { at, row: (extent.cols * width) as isize, col: width as isize }
    }

    /// A single row.
    pub fn line(at: Ptr, step: isize) -> Self {
        Self { at, row: 0, col: step }
    }

    #[inline(always)]
    pub fn moved(self, bytes: isize) -> Self {
        Self { at: self.at.at(bytes), ..self }
    }

    #[inline(always)]
    pub fn element(self, row: usize, col: usize) -> Ptr {
        self.at.step(row, self.row).step(col, self.col)
    }

    pub fn transposed(self) -> Self {
        Self { at: self.at, row: self.col, col: self.row }
    }

    /// The same `rows`, last first.
    pub fn upside_down(self, rows: usize) -> Self {
        Self { at: self.element(rows - 1, 0), row: -self.row, col: self.col }
    }

    /// Whether each row is contiguous and, if `flat`, continues the one before.
    #[inline]
    pub fn has_runs(self, width: usize, extent: Extent, flat: bool) -> bool {
        (self.col == width as isize || extent.cols == 1)
            && (!flat || extent.rows == 1 || self.row == (extent.cols * width) as isize)
    }
}

/// A copy between two rectangles that are valid for `extent`, and apart.
#[derive(Clone, Copy)]
pub struct TileCopy {
    pub from: Plane,
    pub to: Plane,
    pub extent: Extent,
}

impl TileCopy {
    fn transposed(self) -> Self {
        Self { from: self.from.transposed(), to: self.to.transposed(), extent: self.extent.transposed() }
    }

    /// Copies elements of `width` bytes: 1, 2, 4 or 8.
    ///
    /// # Safety
    /// The rectangles are as the type describes.
    pub unsafe fn run(mut self, width: usize) {
        let step = width as isize;
        if self.extent.cols == 1 || (self.to.col != step && self.to.row == step) {
            self = self.transposed();
        }
        let Self { from, to, extent } = self;
        // SAFETY: the caller's promise; each arm touches the elements of the two rectangles alone.
        unsafe {
            if from.has_runs(width, extent, true) && to.has_runs(width, extent, true) {
                copy_bytes(from.at, to.at, extent.count() * width);
            } else if from.row == 0 && extent.rows > 4 && to.has_runs(width, extent, true) {
                // One row, repeated: copy it, then keep doubling what is there.
                Self { extent: Extent::row(extent.cols), ..self }.run(width);
                let (mut done, bytes) = (extent.cols * width, extent.count() * width);
                while done < bytes {
                    copy_bytes(to.at, to.at.skip::<u8>(done), done.min(bytes - done));
                    done *= 2;
                }
            } else if from.col == step && to.col == step {
                match extent.cols * width {
                    bytes if (LINE + 1..ALIGN_BYTES).contains(&bytes) => simd::dispatch(Rows(self, bytes)),
                    bytes => with_chunk!(bytes, chunk => for row in 0..extent.rows {
                        chunk.copy(from.element(row, 0), to.element(row, 0));
                    }),
                }
            } else {
                match width {
                    1 => simd::dispatch(Rearrange::<1>(self)),
                    2 => simd::dispatch(Rearrange::<2>(self)),
                    4 => simd::dispatch(Rearrange::<4>(self)),
                    8 => simd::dispatch(Rearrange::<8>(self)),
                    _ => unreachable!("an element of {width} bytes is copied in parts"),
                }
            }
        }
    }

    /// One element at a time, with the longer axis innermost.
    #[inline(never)]
    unsafe fn one_by_one<T: Copy>(self) {
        let short = self.extent.cols < self.extent.rows.min(16);
        let Self { from, to, extent } = if short { self.transposed() } else { self };
        for row in 0..extent.rows {
            for col in 0..extent.cols {
                // SAFETY: an element of each rectangle.
                unsafe { to.element(row, col).write(from.element(row, col).read::<T>()) };
            }
        }
    }

    /// Rows whose source repeats one element (`STEP` 0) or runs backwards (-1).
    #[inline(always)]
    unsafe fn along_rows<T: Copy, const STEP: isize>(self) {
        for row in 0..self.extent.rows {
            let (from, to) = (self.from.element(row, 0), self.to.element(row, 0));
            // SAFETY: elements of the two rectangles.
            unsafe {
                let first = from.read::<T>();
                for col in 0..self.extent.cols {
                    let value = if STEP == 0 { first } else { from.step(col, -(size_of::<T>() as isize)).read() };
                    to.skip::<T>(col).write(value);
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn rearrange<S: Isa, T: Copy, const W: usize>(self) {
        let (step, long) = (W as isize, self.extent.cols * W >= 32);
        // SAFETY: each arm is this same copy.
        unsafe {
            match self.from.col {
                _ if !S::VECTORS || self.to.col != step => self.one_by_one::<T>(),
                0 if long => self.along_rows::<T, 0>(),
                col if long && col == -step => self.along_rows::<T, -1>(),
                _ if transpose::in_registers::<S, W>(self) => {}
                _ => self.one_by_one::<T>(),
            }
        }
    }
}

/// A [`TileCopy`] of contiguous rows of so many bytes: more than a cache line, but too few to be worth a call each.
struct Rows(TileCopy, usize);

impl Kernel for Rows {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Self(TileCopy { from, to, extent }, bytes) = self;
        for row in 0..extent.rows {
            // SAFETY: the caller's promise.
            unsafe { copy_lines(from.element(row, 0), to.element(row, 0), bytes, |_| {}) };
        }
    }
}

/// A [`TileCopy`] of elements of `W` bytes whose rows are not both contiguous.
struct Rearrange<const W: usize>(TileCopy);

impl<const W: usize> Kernel for Rearrange<W> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        // SAFETY: the caller's promise.
        unsafe {
            match W {
                1 => self.0.rearrange::<S, u8, W>(),
                2 => self.0.rearrange::<S, u16, W>(),
                4 => self.0.rearrange::<S, u32, W>(),
                _ => self.0.rearrange::<S, u64, W>(),
            }
        }
    }
}
