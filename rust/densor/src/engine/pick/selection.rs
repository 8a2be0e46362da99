//! The shape of an advanced index, and every check that needs no position.

use super::mask::MaskScan;
use super::selector::{Indexed, Selector};
use crate::layout::Layout;
use crate::memory::Item;
use crate::tuning::CACHED_PICK_BYTES;
use crate::types::{DType, Fault, Result, Shape, shape};
use smallvec::SmallVec;

/// A checked list of selectors.
pub struct Selection<'a> {
    pub source: Indexed<'a>,
    pub selectors: &'a [Selector<'a>],
    /// A scan for each mask among the selectors, in order.
    pub masks: SmallVec<[MaskScan; 1]>,
    /// The source's axes that no selector indexes.
    pub rest: Shape,
    /// The shape that the selectors broadcast to.
    pub block: Shape,
    /// How many axes of `rest` come before `block` in the result.
    pub block_at: usize,
    pub shape: Shape,
}

/// Checks each selector by itself.
pub fn check(source: &Layout, selectors: &[Selector]) -> Result<()> {
    let mut free = 0;
    for selector in selectors {
        let (view, axes) = (&selector.view, selector.axes());
        if !matches!(view.item(), Item::Number(DType::Bool | DType::U8 | DType::I32 | DType::I64)) {
            return Err(Fault::IndexType(view.item().to_string()).into());
        }
        if view.rank() == 0 {
            return Err(Fault::IndexType("a single value of rank 0".into()).into());
        }
        if axes.start < free || axes.end > source.rank() {
            return Err(Fault::IndexAxis { axis: selector.label, rank: source.rank() }.into());
        }
        if selector.is_mask() {
            shape::check_visits(view.dims())?;
        }
        free = axes.end;
        let sizes = &source.dims()[axes];
        if selector.is_mask() && sizes != view.dims() {
            let (mask, axes) = (view.dims().to_vec(), sizes.to_vec());
            return Err(Fault::MaskShape { mask, dtype: view.dtype()?, axes, axis: selector.label }.into());
        }
    }
    Ok(())
}

impl<'a> Selection<'a> {
    pub fn new(source: Indexed<'a>, selectors: &'a [Selector<'a>]) -> Result<Self> {
        check(&source, selectors)?;
        let (mut masks, mut block) = (SmallVec::new(), Shape::new());
        for selector in selectors {
            let count;
            let dims = if selector.is_mask() {
                let scan = MaskScan::new(&source, selector)?;
                count = [scan.count()];
                masks.push(scan);
                &count
            } else {
                selector.view.dims()
            };
            block =
                shape::broadcast(&block, dims).ok_or_else(|| Fault::IndexBroadcast(block.to_vec(), dims.to_vec()))?;
        }
        let into_nothing = |selector: &&Selector| source.dims()[selector.axes()].contains(&0);
        if let Some(selector) = selectors.iter().find(into_nothing).filter(|_| !block.contains(&0)) {
            return Err(Fault::IndexEmptyAxis { axis: selector.label }.into());
        }

        let is_free = |axis: &usize| !selectors.iter().any(|selector| selector.axes().contains(axis));
        let rest: Shape = (0..source.rank()).filter(is_free).collect();
        let adjacent = selectors.windows(2).all(|pair| pair[0].axes().end == pair[1].axis);
        let block_at = selectors.first().filter(|_| adjacent).map_or(0, |first| first.axis);
        let sizes = |axes: std::ops::Range<usize>| rest[axes].iter().map(|&axis| source.dims()[axis]);
        let shape = sizes(0..block_at).chain(block.iter().copied()).chain(sizes(block_at..rest.len()));
        let shape = shape::collect(shape)?;
        shape::check_visits(&shape)?;
        Ok(Self { source, selectors, masks, rest, block, block_at, shape })
    }

    /// Whether positions can pick from more memory than a core's own caches hold.
    pub fn exceeds_cache(&self) -> bool {
        let axes = self.selectors.iter().filter(|selector| !selector.is_mask()).map(|selector| selector.axis);
        let span = |axis: usize| self.source.dims()[axis].saturating_mul(self.source.step(axis).unsigned_abs());
        axes.map(span).any(|span| span >= CACHED_PICK_BYTES)
    }
}
