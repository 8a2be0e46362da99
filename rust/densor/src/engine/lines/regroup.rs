//! Reductions over a short axis that a few more elements follow, as in `[250000, 2, 2]`.
//!
//! No one axis of such a tensor has many neighbouring lines. So a slab at a time is copied with the short axis
//! outermost, where all the lines of the slab lie side by side.

use crate::cpu::pool;
use crate::engine::rectangle::RectangleCopy;
use crate::layout::{Extent, Layout, parts};
use crate::memory::{Block, Plane, View, ViewMut};
use crate::tuning::{REGROUPED_AXIS, REGROUPED_INNER, SMALL_PANEL};
use crate::types::Result;

/// A row-major tensor as `[outer, size, inner]`, and its row-major reduction over the middle axis.
pub struct Regrouping<'a> {
    input: View<'a>,
    output: ViewMut<'a>,
    outer: usize,
    size: usize,
    inner: usize,
}

/// Reduces axis 0 of a matrix into a vector.
type Reduce<'a> = dyn Fn(View, ViewMut) -> Result<()> + Sync + 'a;

impl<'a> Regrouping<'a> {
    /// Nothing, unless it pays. The two views are apart.
    #[inline]
    pub fn of(input: &View<'a>, axis: usize, output: &ViewMut<'a>) -> Option<Self> {
        if input.len() <= SMALL_PANEL || !input.is_row_major() || !output.is_row_major() {
            return None;
        }
        let (before, rest) = input.dims().split_at(axis);
        let (outer, size, inner): (usize, _, usize) = (before.iter().product(), rest[0], rest[1..].iter().product());
        let several_fit = size * inner * input.item().size() <= Block::BYTES / 2;
        let pays = REGROUPED_AXIS.contains(&size) && REGROUPED_INNER.contains(&inner) && outer > 1 && several_fit;
        (pays && output.len() == outer * inner).then_some(Self { input: *input, output: *output, outer, size, inner })
    }

    pub fn run(&self, reduce: &Reduce) -> Result<()> {
        let &Self { input, output, outer, size, inner } = self;
        // The elements that follow the axis move as one.
        let (group, output_group) = (inner * input.item().size(), inner * output.item().size());
        let slab = Block::BYTES / (size * group);
        pool::split(outer.div_ceil(slab), 2 * outer * size * group, |slabs| {
            let mut block = Block::new();
            for part in parts(slabs.start * slab..outer.min(slabs.end * slab), slab) {
                let (extent, lines) = (Extent { rows: size, cols: part.len() }, part.len() * inner);
                let from = input.plane(0, group as isize, (size * group) as isize).from(0, part.start);
                let to = Plane::dense(block.address(), group, extent);
                let (dims, strides) = ([size, lines], [lines as isize, 1]);
                let results = output.origin().skip::<u8>(part.start * output_group);
                // SAFETY: the slab lies in the row-major input and fits the block, and its results lie in the output.
                let (own, results) = unsafe {
                    RectangleCopy { from, to, extent }.run(group);
                    let own = View::trusted(to.at, input.item(), Layout::new(&dims, &strides)?);
                    (own, ViewMut::new(View::trusted(results, output.item(), Layout::new(&dims[1..], &strides[1..])?))?)
                };
                reduce(own, results)?;
            }
            Ok(())
        })
    }
}
