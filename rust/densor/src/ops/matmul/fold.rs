//! A few vectors times a matrix. Reading the matrix is nearly all of the cost, so that is done once, in its own order.
//!
//! Both orders make the same additions. In each block of terms, term `i` goes to partial sum `i % LANES`. The partial
//! sums are added in halves, then come the terms that did not fill a round of lanes, and the block joins the total.

use crate::cpu::vectorised;
use crate::engine::{Accumulator, Matrix, Product, grown};
use crate::layout::parts;
use crate::memory::SharedSlice;
use crate::tuning::{FOLD_DEPTH, PRODUCT_STAGE_ELEMS};
use crate::types::{Number, Result};

const LANES: usize = 8;

/// Lines of the matrix that are read together, so that no addition waits for the one before.
pub const TOGETHER: usize = 4;

/// The vectors are the rows of `a`.
pub fn multiply<T: Accumulator>(product: Product, [own_a, own_b, own_sums]: &mut [Vec<T>; 3]) -> Result<()> {
    let [count, terms, width] = product.sizes();
    let by_rows = width >= 2 * LANES && (terms < 2 * LANES || !product.b.is_column_major());
    let partial_sums = if by_rows && terms >= LANES { LANES } else { usize::from(by_rows) };
    let (totals, sums) = grown(own_sums, (1 + partial_sums) * count * width)?.split_at_mut(count * width);
    totals.fill(T::default());
    for block in parts(0..terms, FOLD_DEPTH) {
        let vectors = Rows::of(product.a.part(0..count, block.clone()), own_a)?;
        let matrix = product.b.part(block, 0..width);
        if by_rows {
            add_scaled_rows(vectors, matrix, totals, sums, own_b)?;
        } else {
            add_dot_products(vectors, matrix.transposed(), totals, own_b)?;
        }
    }
    product.c.write(totals, width);
    Ok(())
}

/// Contiguous rows of `T`: a matrix's own, or a copy of them.
#[derive(Clone, Copy)]
enum Rows<'a, T> {
    InPlace(Matrix<'a>),
    Copied { all: &'a [T], len: usize },
}

impl<'a, T: Number> Rows<'a, T> {
    fn are_in_place(matrix: Matrix) -> bool {
        matrix.part(0..1, 0..matrix.extent().cols).contiguous::<T>().is_some()
    }

    fn of(matrix: Matrix<'a>, own: &'a mut Vec<T>) -> Result<Self> {
        if Self::are_in_place(matrix) {
            return Ok(Self::InPlace(matrix));
        }
        let (all, len) = (grown(own, matrix.extent().count())?, matrix.extent().cols);
        matrix.read(all, len);
        Ok(Self::Copied { all, len })
    }

    #[inline(always)]
    fn get(&self, row: usize) -> SharedSlice<'a, T> {
        match *self {
            Self::InPlace(matrix) => matrix.part(row..row + 1, 0..matrix.extent().cols).contiguous().expect("checked"),
            Self::Copied { all, len } => all[row * len..][..len].into(),
        }
    }
}

/// For a matrix whose `lines` each hold the terms of one result.
fn add_dot_products<T: Accumulator>(vectors: Rows<T>, lines: Matrix, totals: &mut [T], own: &mut Vec<T>) -> Result<()> {
    let (width, terms) = (lines.extent().rows, lines.extent().cols);
    let count = totals.len() / width;
    let at_once = if Rows::<T>::are_in_place(lines) { width } else { PRODUCT_STAGE_ELEMS / terms };
    for part in parts(0..width, at_once) {
        let rows = Rows::of(lines.part(part.clone(), 0..terms), own)?;
        // Lines that are read together lie far apart, which makes a few long streams for the CPU to prefetch.
        let apart = part.len().div_ceil(TOGETHER);
        vectorised(
            #[inline(always)]
            || {
                for first in 0..apart {
                    let line = |i: usize| rows.get((first + i * apart).min(part.len() - 1));
                    let lines = [line(0), line(1), line(2), line(3)];
                    for vector in 0..count {
                        let totals = &mut totals[vector * width..][part.clone()];
                        for (i, sum) in dot_products(vectors.get(vector), lines).into_iter().enumerate() {
                            if let Some(total) = totals.get_mut(first + i * apart) {
                                *total = *total + sum;
                            }
                        }
                    }
                }
            },
        );
    }
    Ok(())
}

#[inline(always)]
fn dot_products<T: Accumulator>(vector: SharedSlice<T>, mut lines: [SharedSlice<T>; TOGETHER]) -> [T; TOGETHER] {
    let (terms, whole) = (vector.len(), vector.len() / LANES * LANES);
    for line in &mut lines {
        *line = line.slice(0..terms);
    }
    let mut partial = [[T::default(); LANES]; TOGETHER];
    for round in 0..terms / LANES {
        let x = vector.load::<LANES>(round * LANES);
        for (sums, line) in partial.iter_mut().zip(lines) {
            let y = line.load::<LANES>(round * LANES);
            for lane in 0..LANES {
                sums[lane] = sums[lane] + x[lane] * y[lane];
            }
        }
    }
    // Without this the compiler lays the sums out to suit the additions below, and shuffles them at every round.
    let partial = std::hint::black_box(&partial);
    let mut results = [T::default(); TOGETHER];
    for (result, [a, b, c, d, e, f, g, h]) in results.iter_mut().zip(*partial) {
        *result = ((a + e) + (c + g)) + ((b + f) + (d + h));
    }
    for term in whole..terms {
        for (result, line) in results.iter_mut().zip(lines) {
            *result = *result + vector.get(term) * line.get(term);
        }
    }
    results
}

/// For a matrix whose rows each hold one term of every result. `sums` has a plane like `totals` for each partial sum.
fn add_scaled_rows<T: Accumulator>(
    vectors: Rows<T>,
    matrix: Matrix,
    totals: &mut [T],
    sums: &mut [T],
    own: &mut Vec<T>,
) -> Result<()> {
    let (terms, width, plane) = (matrix.extent().rows, matrix.extent().cols, totals.len());
    let (count, whole) = (plane / width, terms / LANES * LANES);
    sums.fill(T::default());
    for part in parts(0..whole, TOGETHER * LANES) {
        let rows = Rows::of(matrix.part(part.clone(), 0..width), own)?;
        vectorised(
            #[inline(always)]
            || {
                for lane in 0..LANES {
                    for vector in 0..count {
                        let (sums, factors) =
                            (&mut sums[lane * plane + vector * width..][..width], vectors.get(vector));
                        let term = |i: usize| (factors.get(part.start + lane + i * LANES), rows.get(lane + i * LANES));
                        if part.len() == TOGETHER * LANES {
                            add_scaled(sums, [term(0), term(1), term(2), term(3)]);
                        } else {
                            for i in 0..part.len() / LANES {
                                add_scaled(sums, [term(i)]);
                            }
                        }
                    }
                }
            },
        );
    }
    let last = Rows::of(matrix.part(whole.min(terms - 1)..terms, 0..width), own)?;
    vectorised(
        #[inline(always)]
        || {
            let mut len = sums.len();
            while len > plane {
                len /= 2;
                let (low, high) = sums.split_at_mut(len);
                add(low, high);
            }
            for vector in 0..count {
                for term in whole..terms {
                    let scaled = (vectors.get(vector).get(term), last.get(term - whole));
                    add_scaled(&mut sums[vector * width..][..width], [scaled]);
                }
            }
            add(totals, sums);
        },
    );
    Ok(())
}

/// Adds each row times its factor, in order.
#[inline(always)]
fn add_scaled<T: Accumulator, const N: usize>(sums: &mut [T], mut terms: [(T, SharedSlice<T>); N]) {
    for (_, row) in &mut terms {
        *row = row.slice(0..sums.len());
    }
    let (rounds, rest) = sums.as_chunks_mut::<LANES>();
    for (round, sums) in rounds.iter_mut().enumerate() {
        let mut next = *sums;
        for (factor, row) in terms {
            let y = row.load::<LANES>(round * LANES);
            for lane in 0..LANES {
                next[lane] = next[lane] + factor * y[lane];
            }
        }
        *sums = next;
    }
    for (i, sum) in rest.iter_mut().enumerate() {
        for (factor, row) in terms {
            *sum = *sum + factor * row.get(rounds.len() * LANES + i);
        }
    }
}

#[inline(always)]
fn add<T: Accumulator>(sums: &mut [T], more: &[T]) {
    for (sum, &term) in sums.iter_mut().zip(more) {
        *sum = *sum + term;
    }
}
