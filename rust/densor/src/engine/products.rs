//! The matrices of a batched product.

use super::matrix::{Matrix, MatrixMut};
use crate::layout::{Axis, Extent, Loops, parts};
use crate::memory::{Plane, View, ViewMut};
use crate::types::{Number, Result};
use std::ops::Range;

/// A loop shorter than this is too short for a vector, and gives way to a longer one.
const SHORT: usize = 8;

/// `c = a b`.
#[derive(Clone, Copy)]
pub struct Product<'a> {
    pub a: Matrix<'a>,
    pub b: Matrix<'a>,
    pub c: MatrixMut<'a>,
}

impl Product<'_> {
    /// The rows of `c`, the terms of each element, and the columns.
    pub fn sizes(&self) -> [usize; 3] {
        [self.a.extent.rows, self.a.extent.cols, self.b.extent.cols]
    }

    /// The product that gives the transpose of `c`.
    pub fn transposed(self) -> Self {
        Self { a: self.b.transposed(), b: self.a.transposed(), c: self.c.transposed() }
    }

    /// The product that gives these rows and columns of `c`.
    pub fn part(self, rows: Range<usize>, cols: Range<usize>) -> Self {
        let terms = 0..self.a.extent.cols;
        let (a, b) = (self.a.part(rows.clone(), terms.clone()), self.b.part(terms, cols.clone()));
        Self { a, b, c: self.c.part(rows, cols) }
    }

    fn moved(mut self, [a, b, c]: [isize; 3]) -> Self {
        (self.a.plane, self.b.plane) = (self.a.plane.moved(a), self.b.plane.moved(b));
        self.c.0.plane = self.c.0.plane.moved(c);
        self
    }
}

/// All the products of one call, which have the same sizes and steps.
///
/// A batch axis that only `a` has gives more rows, and one that only `b` has more columns. They join the matrices'
/// own where the strides allow.
pub struct Products<'a> {
    pub first: Product<'a>,
    /// As [`Product::sizes`], if all those axes had joined. Unlike the actual ones, these do not depend on the layouts.
    pub joined_sizes: [usize; 3],
    batch: Loops<3>,
}

impl<'a> Products<'a> {
    /// The views have the shapes of a product, and elements.
    pub fn new(a: &View<'a>, b: &View<'a>, c: &ViewMut<'a>) -> Result<Self> {
        assert!(a.len() > 0 && b.len() > 0 && c.len() > 0);
        let has_rows = (a.rank() > 1).then(|| (Some(a.rank() - 2), None));
        let has_cols = (b.rank() > 1).then(|| (None, Some(b.rank() - 1)));
        let batch_axes = (3..).map(|back| (a.rank().checked_sub(back), b.rank().checked_sub(back)));
        let along = |view: &View, axis: Option<usize>| axis.map_or((1, 0), |axis| (view.dims()[axis], view.step(axis)));

        let [mut rows, mut cols, mut batch] = [(); 3].map(|()| Loops::<3>::default());
        for (axis, (of_a, of_b)) in (0..c.rank()).rev().zip(has_cols.into_iter().chain(has_rows).chain(batch_axes)) {
            let ((a_len, a_step), (b_len, b_step), len) = (along(a, of_a), along(b, of_b), c.dims()[axis]);
            let loops = match (a_len, b_len) {
                (_, 1) if a_len == len => &mut rows,
                (1, _) if b_len == len => &mut cols,
                _ if a_len == len && b_len == len => &mut batch,
                _ => panic!("not the shapes of a product"),
            };
            loops.push_outer(Axis { len, steps: [a_step, b_step, c.step(axis)] });
        }
        let ((terms, a_step), (b_terms, b_step)) = (along(a, Some(a.rank() - 1)), along(b, Some(b.rank().max(2) - 2)));
        assert_eq!(terms, b_terms);

        let joined_sizes = [rows.count(), terms, cols.count()];
        let (row, col) = (take_inner(&mut rows), take_inner(&mut cols));
        let mut outer = Loops::default();
        outer.push_outer(take_inner(&mut batch));
        for axis in [rows, cols, batch].iter().flat_map(Loops::axes) {
            outer.push_outer(*axis);
        }
        let matrix = |view: &View<'a>, [rows, cols]: [usize; 2], [row, col]: [isize; 2]| {
            let any = Matrix::of(view, None, None, 0)?;
            Result::Ok(Matrix { plane: view.plane(0, row, col), extent: Extent { rows, cols }, ..any })
        };
        let first = Product {
            a: matrix(a, [row.len, terms], [row.steps[0], a_step])?,
            b: matrix(b, [terms, col.len], [b_step, col.steps[1]])?,
            c: MatrixMut(matrix(c, [row.len, col.len], [row.steps[2], col.steps[2]])?),
        };
        Ok(Self { first, joined_sizes, batch: outer })
    }

    pub fn count(&self) -> usize {
        self.batch.count()
    }

    /// Visits the products numbered `range`, at most `most` at a time.
    pub fn runs(
        &self,
        range: Range<usize>,
        most: usize,
        mut visit: impl FnMut(ProductRun<'a>) -> Result<()>,
    ) -> Result<()> {
        assert!(range.end <= self.count());
        let (steps, mut outcome) = (self.batch.inner().steps, Ok(()));
        self.batch.runs(range, |offsets, len| {
            let all = ProductRun { first: self.first.moved(offsets), steps, len };
            if outcome.is_ok() {
                outcome = parts(0..len, most)
                    .try_for_each(|it| visit(ProductRun { first: all.get(it.start), len: it.len(), steps }));
            }
        });
        outcome
    }
}

/// Joins what it can, and takes out the innermost loop, or the longest if that is short.
fn take_inner(loops: &mut Loops<3>) -> Axis<3> {
    loops.merge();
    let longest = (0..loops.axes().len()).max_by_key(|&depth| loops.axes()[depth].len);
    loops.take(longest.filter(|_| loops.inner().len < SHORT).unwrap_or(0))
}

/// Products at even distances.
pub struct ProductRun<'a> {
    first: Product<'a>,
    steps: [isize; 3],
    len: usize,
}

impl<'a> ProductRun<'a> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, number: usize) -> Product<'a> {
        assert!(number < self.len);
        self.first.moved(self.steps.map(|step| step * number as isize))
    }

    /// Reads the operands side by side: each element of a matrix becomes a row, with a column for each product.
    pub fn read_across<T: Number>(&self, a: &mut [T], b: &mut [T], pitch: usize) {
        self.across(self.first.a, self.steps[0], |part, row| part.read(&mut a[row * pitch..], pitch));
        self.across(self.first.b, self.steps[1], |part, row| part.read(&mut b[row * pitch..], pitch));
    }

    /// Writes the results from that form.
    pub fn write_across<T: Number>(&self, c: &[T], pitch: usize) {
        self.across(self.first.c.0, self.steps[2], |part, row| MatrixMut(part).write(&c[row * pitch..], pitch));
    }

    fn across(&self, first: Matrix<'a>, step: isize, mut visit: impl FnMut(Matrix<'a>, usize)) {
        let (plane, Extent { rows, cols }) = (first.plane, first.extent);
        let (lines, len, within) = match cols {
            1 => (1, rows, plane.row),
            _ if plane.row == plane.col * cols as isize => (1, rows * cols, plane.col),
            _ => (rows, cols, plane.col),
        };
        for line in 0..lines {
            let plane = Plane { row: within, col: step, ..plane.from(line, 0) };
            visit(Matrix { plane, extent: Extent { rows: len, cols: self.len }, ..first }, line * len);
        }
    }
}
