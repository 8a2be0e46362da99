//! Many tiny products, side by side: each lane of a vector works on a product of its own.

use crate::cpu::{pool, vectorised_once};
use crate::engine::{Accumulator, Products};
use crate::memory::Growing;
use crate::tuning::PRODUCT_STAGE_ELEMS;
use crate::types::Result;

/// Fewer products than this would leave lanes empty.
pub const LEAST_BATCH: usize = 8;

/// Products whose sums stay in registers together.
const LANES: usize = 16;

/// Columns that are summed together, so that no addition waits for the one before.
const ABREAST: usize = 3;

pub fn multiply<T: Accumulator>(products: &Products, work: usize) -> Result<()> {
    let [m, k, n] = products.first.sizes();
    let elements = m * k + k * n + m * n;
    let most = (PRODUCT_STAGE_ELEMS / elements).next_multiple_of(LANES);
    pool::split(products.count(), work, |range| {
        let mut own = Growing::<T>::default();
        products.runs(range, most, |run| {
            let pitch = run.len().next_multiple_of(LANES);
            let (a, rest) = own.first(elements * pitch)?.split_at_mut(m * k * pitch);
            let (b, c) = rest.split_at_mut(k * n * pitch);
            run.read_across(a, b, pitch);
            vectorised_once(
                #[inline(always)]
                || side_by_side(a.as_chunks().0, b.as_chunks().0, c.as_chunks_mut().0, [m, k, n]),
            );
            run.write_across(c, pitch);
            Ok(())
        })
    })
}

/// Each element of a matrix is a row of groups of lanes.
#[inline(always)]
fn side_by_side<T: Accumulator>(a: &[[T; LANES]], b: &[[T; LANES]], c: &mut [[T; LANES]], [m, k, n]: [usize; 3]) {
    let groups = c.len() / (m * n);
    for i in 0..m {
        for first in (0..n).step_by(ABREAST) {
            // Past the last column it repeats.
            let columns: [usize; ABREAST] = std::array::from_fn(|j| (first + j).min(n - 1));
            for group in 0..groups {
                let mut sums = [[T::default(); LANES]; ABREAST];
                for term in 0..k {
                    let x = &a[(i * k + term) * groups + group];
                    for (sums, j) in sums.iter_mut().zip(columns) {
                        let y = &b[(term * n + j) * groups + group];
                        for lane in 0..LANES {
                            sums[lane] = sums[lane] + x[lane] * y[lane];
                        }
                    }
                }
                for (sums, j) in sums.into_iter().zip(columns) {
                    c[(i * n + j) * groups + group] = sums;
                }
            }
        }
    }
}
