//! Copies a rectangle of elements between any two layouts. Only their width matters.

use super::chunk::{Chunk, Exact, copy_bytes, copy_lines, with_chunk};
use super::transpose;
use super::transpose::LANE;
use crate::cpu::{Isa, LINE, RawKernel, dispatch};
use crate::layout::{Extent, parts};
use crate::memory::{Block, Plane};
use crate::tuning::ALIGN_BYTES;

/// A copy between two rectangles that are valid for `extent`, and apart.
#[derive(Clone, Copy)]
pub struct RectangleCopy {
    pub from: Plane,
    pub to: Plane,
    pub extent: Extent,
}

impl RectangleCopy {
    fn transposed(self) -> Self {
        Self { from: self.from.transposed(), to: self.to.transposed(), extent: self.extent.transposed() }
    }

    /// Copies elements of `width` bytes.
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
                    bytes if (LINE + 1..ALIGN_BYTES).contains(&bytes) => dispatch(Rows(self, bytes)),
                    bytes => with_chunk!(bytes, chunk => for row in 0..extent.rows {
                        chunk.copy(from.element(row, 0), to.element(row, 0));
                    }),
                }
            } else {
                match width {
                    1 => dispatch(Rearrange::<1>(self)),
                    2 => dispatch(Rearrange::<2>(self)),
                    4 => dispatch(Rearrange::<4>(self)),
                    8 => dispatch(Rearrange::<8>(self)),
                    ..=LINE => with_chunk!(width, chunk => self.one_by_one(chunk)),
                    _ => (0..extent.rows).for_each(|row| {
                        let [from, to] = [from, to].map(|plane| plane.from(row, 0).transposed());
                        dispatch(Rows(Self { from, to, extent: Extent { rows: extent.cols, cols: 1 } }, width));
                    }),
                }
            }
        }
    }

    /// One element at a time, with the longer axis innermost.
    #[inline(never)]
    unsafe fn one_by_one(self, chunk: impl Chunk) {
        let short = self.extent.cols < self.extent.rows.min(16);
        let Self { from, to, extent } = if short { self.transposed() } else { self };
        for row in 0..extent.rows {
            for col in 0..extent.cols {
                // SAFETY: an element of each rectangle.
                unsafe { chunk.copy(from.element(row, col), to.element(row, col)) };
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
                _ if !S::VECTORS || self.to.col != step => self.one_by_one(Exact::<T>::new()),
                0 if long => self.along_rows::<T, 0>(),
                col if long && col == -step => self.along_rows::<T, -1>(),
                _ if transpose::in_registers::<S, W>(self.from, self.to, self.extent) || through_planes::<W>(self) => {}
                _ => self.one_by_one(Exact::<T>::new()),
            }
        }
    }
}

/// A [`RectangleCopy`] of contiguous rows of so many bytes: more than a cache line, but too few to be worth a call each.
struct Rows(RectangleCopy, usize);

impl RawKernel for Rows {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Self(RectangleCopy { from, to, extent }, bytes) = self;
        for row in 0..extent.rows {
            // SAFETY: the caller's promise.
            unsafe { copy_lines(from.element(row, 0), to.element(row, 0), bytes, |_| {}) };
        }
    }
}

/// A [`RectangleCopy`] of elements of `W` bytes whose rows are not both contiguous.
struct Rearrange<const W: usize>(RectangleCopy);

impl<const W: usize> RawKernel for Rearrange<W> {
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

/// Reorders or repeats a few channels (BGR to RGB, grey to RGB) by way of one plane for each.
#[inline(never)]
unsafe fn through_planes<const W: usize>(RectangleCopy { from, to, extent }: RectangleCopy) -> bool {
    let step = W as isize;
    let splits = from.col.abs() == step && (step * extent.cols as isize..=LANE as isize).contains(&from.row);
    let few = extent.cols * W < LANE && extent.rows >= 4 * LANE && to.has_runs(W, extent, true);
    if !few || !(splits || (from.col, from.row) == (0, step)) {
        return false;
    }
    let mut block = Block::new();
    let block = block.address();
    for rows in parts(0..extent.rows, 512 / W) {
        let (from, to) = (from.moved(rows.start as isize * from.row), to.moved(rows.start as isize * to.row));
        let extent = Extent { rows: rows.len(), cols: extent.cols };
        let planes = Plane::dense(block, W, extent.transposed()).transposed();
        // SAFETY: the block holds 16 planes of 512 bytes, and is apart from both rectangles.
        unsafe {
            RectangleCopy { from, to: planes, extent }.run(W);
            RectangleCopy { from: planes, to, extent }.run(W);
        }
    }
    true
}
