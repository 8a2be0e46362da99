//! A few vectors times a matrix. Reading the matrix is nearly all of the cost, so that is done once, in its own order.
//!
//! Both orders make the same additions. In each block of terms, term `i` goes to partial sum `i % LANES`. The partial
//! sums are added in halves, then come the terms that did not fill a round of lanes, and the block joins the total.
#![allow(clippy::needless_range_loop, reason = "adapters are not always inlined, and then nothing is vectorised")]

use crate::cpu::vectorised_once;
use crate::engine::{Accumulator, Matrix, Product, Rows};
use crate::layout::parts;
use crate::memory::{Growing, SharedSlice};
use crate::tuning::{FOLD_DEPTH, PRODUCT_STAGE_ELEMS};
use crate::types::Result;

const LANES: usize = 8;

/// Lines of the matrix that are read together, so that no addition waits for the one before.
pub const TOGETHER: usize = 4;

/// The vectors are the rows of `a`.
pub fn multiply<T: Accumulator>(product: Product, [own_a, own_b, own_sums]: &mut [Growing<T>; 3]) -> Result<()> {
    let [count, terms, width] = product.sizes();
    let by_rows = width >= 2 * LANES && (terms < 2 * LANES || !product.b.is_column_major());
    let partial_sums = if by_rows && terms >= LANES { LANES } else { usize::from(by_rows) };
    let (totals, sums) = own_sums.first((1 + partial_sums) * count * width)?.split_at_mut(count * width);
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

/// For a matrix whose `lines` each hold the terms of one result.
fn add_dot_products<T: Accumulator>(
    vectors: Rows<T>,
    lines: Matrix,
    totals: &mut [T],
    own: &mut Growing<T>,
) -> Result<()> {
    let (width, terms) = (lines.extent().rows, lines.extent().cols);
    let count = totals.len() / width;
    let at_once = if Rows::<T>::are_in_place(lines) { width } else { PRODUCT_STAGE_ELEMS / terms };
    for part in parts(0..width, at_once) {
        let rows = Rows::of(lines.part(part.clone(), 0..terms), own)?;
        // Lines that are read together lie far apart, which makes a few long streams for the CPU to prefetch.
        let apart = part.len().div_ceil(TOGETHER);
        vectorised_once(
            #[inline(always)]
            || {
                for first in 0..apart {
                    let mut lines = [rows.get(first); TOGETHER];
                    for i in 1..TOGETHER {
                        lines[i] = rows.get((first + i * apart).min(part.len() - 1));
                    }
                    for vector in 0..count {
                        let totals = &mut totals[vector * width..][part.clone()];
                        let sums = dot_products(vectors.get(vector), lines);
                        for i in 0..TOGETHER {
                            if let Some(total) = totals.get_mut(first + i * apart) {
                                *total = *total + sums[i];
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
        for i in 0..TOGETHER {
            let y = lines[i].load::<LANES>(round * LANES);
            for lane in 0..LANES {
                partial[i][lane] = partial[i][lane] + x[lane] * y[lane];
            }
        }
    }
    // Unless the sums are hidden, the compiler lays them out to suit the additions below, and shuffles them at every
    // round. Unless what is hidden is a copy, it stores them at every round.
    let copy = [partial[0], partial[1], partial[2], partial[3]];
    let partial = std::hint::black_box(&copy);
    let mut results = [T::default(); TOGETHER];
    for i in 0..TOGETHER {
        let [a, b, c, d, e, f, g, h] = partial[i];
        results[i] = ((a + e) + (c + g)) + ((b + f) + (d + h));
    }
    for term in whole..terms {
        for i in 0..TOGETHER {
            results[i] = results[i] + vector.get(term) * lines[i].get(term);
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
    own: &mut Growing<T>,
) -> Result<()> {
    let (terms, width, plane) = (matrix.extent().rows, matrix.extent().cols, totals.len());
    let (count, whole) = (plane / width, terms / LANES * LANES);
    sums.fill(T::default());
    for part in parts(0..whole, TOGETHER * LANES) {
        let rows = Rows::of(matrix.part(part.clone(), 0..width), own)?;
        vectorised_once(
            #[inline(always)]
            || {
                for lane in 0..LANES {
                    for vector in 0..count {
                        let sums = &mut sums[lane * plane + vector * width..][..width];
                        let factors = vectors.get(vector).slice(part.clone());
                        if part.len() == TOGETHER * LANES {
                            add_scaled::<T, TOGETHER>(sums, factors, rows, lane);
                        } else {
                            for round in 0..part.len() / LANES {
                                add_scaled::<T, 1>(sums, factors, rows, round * LANES + lane);
                            }
                        }
                    }
                }
            },
        );
    }
    let last = Rows::of(matrix.part(whole.min(terms - 1)..terms, 0..width), own)?;
    vectorised_once(
        #[inline(always)]
        || {
            let mut len = sums.len();
            while len > plane {
                len /= 2;
                let (low, high) = sums.split_at_mut(len);
                add(low, high);
            }
            for vector in 0..count {
                let factors = vectors.get(vector).slice(whole..terms);
                for term in 0..terms - whole {
                    add_scaled::<T, 1>(&mut sums[vector * width..][..width], factors, last, term);
                }
            }
            add(totals, sums);
        },
    );
    Ok(())
}

/// Adds `N` rows times their factors, in order: number `first`, and those that follow it in its lane.
#[inline(always)]
fn add_scaled<T: Accumulator, const N: usize>(sums: &mut [T], factors: SharedSlice<T>, rows: Rows<T>, first: usize) {
    let mut terms = [(factors.get(first), rows.get(first).slice(0..sums.len())); N];
    for i in 1..N {
        terms[i] = (factors.get(first + i * LANES), rows.get(first + i * LANES).slice(0..sums.len()));
    }
    let (rounds, rest) = sums.as_chunks_mut::<LANES>();
    for round in 0..rounds.len() {
        let mut next = rounds[round];
        for &(factor, row) in &terms {
            let y = row.load::<LANES>(round * LANES);
            for lane in 0..LANES {
                next[lane] = next[lane] + factor * y[lane];
            }
        }
        rounds[round] = next;
    }
    for i in 0..rest.len() {
        for &(factor, row) in &terms {
            rest[i] = rest[i] + factor * row.get(rounds.len() * LANES + i);
        }
    }
}

#[inline(always)]
fn add<T: Accumulator>(sums: &mut [T], more: &[T]) {
    for i in 0..sums.len().min(more.len()) {
        sums[i] = sums[i] + more[i];
    }
}
