//! All of a tensor's elements as one line.

use super::fold::{self, Fold};
use super::reader::Rows;
use crate::cpu::Ptr;
use crate::engine::copy_plan::copy_apart;
use crate::engine::staging::Staging;
use crate::layout::{Extent, Layout, Loops, parts};
use crate::memory::{Block, Item, Plane, SharedSlice, View, ViewMut, try_with_capacity};
use crate::tuning::FLAT_BYTES;
use crate::types::{DType, Number, Result, Shape, Strides, shape};
use std::marker::PhantomData;
use std::ops::Range;

const _: () = assert!(FLAT_BYTES.is_power_of_two());

pub struct Flat<'a> {
    view: View<'a>,
    any_order: bool,
}

impl<'a> Flat<'a> {
    /// In row-major order, or in that of memory if `any_order` gives the same result.
    #[inline]
    pub fn new(view: View<'a>, any_order: bool) -> Self {
        Self { view, any_order }
    }

    /// The first element, and the loops through all of them.
    fn loops(&self) -> (Ptr, Loops<1>) {
        let view = &self.view;
        let mut loops = Loops::new(if view.len() == 0 { &[] } else { view.dims() }, |axis| [view.step(axis)]);
        let mut start = view.origin();
        if self.any_order {
            start = start.at(loops.make_ascending()[0]);
            loops.sort_by_operand(0);
        }
        loops.merge();
        (start, loops)
    }

    /// Roughly the bytes of the elements.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.view.len().saturating_mul(self.view.item().size())
    }

    /// Folds the elements, cast to `via` and then to the fold's item, in the same order as any line of their length.
    pub fn fold<F: Fold>(&self, via: DType) -> Result<F::Total> {
        let mut total = [F::NOTHING];
        fold::by_segments::<F>(self.view.len(), self.bytes(), &mut total, &|segment, total| {
            self.stage(via, F::Item::DTYPE, segment, &mut |at, run| {
                let (plane, extent) = (Plane::line(at, size_of::<F::Item>() as isize), Extent::row(run.len()));
                fold::along::<F>(Rows { plane, extent, elements: PhantomData }, run.start, total);
            })
        })?;
        Ok(total[0])
    }

    /// Gives `visit` the elements `range`, cast to `T`, in runs, each with the number of its first.
    pub fn runs<T: Number>(&self, range: Range<usize>, visit: &mut dyn FnMut(SharedSlice<T>, usize)) -> Result<()> {
        self.stage(T::DTYPE, T::DTYPE, range, &mut |at, run| {
            // SAFETY: `stage` gives so many elements of `T`.
            visit(unsafe { SharedSlice::new(at, run.len()) }, run.start);
        })
    }

    /// Gives `visit` contiguous runs of dtype `to`. All but the last are whole blocks.
    #[inline]
    fn stage(
        &self,
        via: DType,
        to: DType,
        range: Range<usize>,
        visit: &mut dyn FnMut(Ptr, Range<usize>),
    ) -> Result<()> {
        assert!(range.start <= range.end && range.end <= self.view.len());
        if self.view.is_row_major() && self.view.item() == Item::Number(to) && via == to {
            visit(self.view.origin().step(range.start, to.size() as isize), range);
            return Ok(());
        }
        self.stage_strided(Staging::via(self.view.dtype()?, via, to), to, range, visit)
    }

    #[inline(never)]
    fn stage_strided(
        &self,
        read: Staging,
        to: DType,
        range: Range<usize>,
        visit: &mut dyn FnMut(Ptr, Range<usize>),
    ) -> Result<()> {
        let (start, loops) = self.loops();
        let inner = loops.inner();
        if read.is_identity() && inner.len == self.view.len() && inner.steps[0] == to.size() as isize {
            visit(start.step(range.start, inner.steps[0]), range);
            return Ok(());
        }
        let size = FLAT_BYTES / read.widest();
        let bytes = size.min(range.len()) * to.size();
        let (mut block, mut heap) =
            (Block::new(), try_with_capacity::<u8>(if bytes > Block::BYTES { bytes } else { 0 })?);
        let own = if bytes > Block::BYTES { Ptr(heap.as_mut_ptr()) } else { block.address() };
        for run in parts(range, size) {
            let mut next = run.start;
            while next < run.end {
                let (from, dims, strides) = self.largest_box(start, &loops, next..run.end);
                let (count, dense) = shape::dense_strides(&dims, false, size)?;
                let at = own.step(next - run.start, to.size() as isize);
                // SAFETY: the box holds elements of the view, and the room has a place for each of the run's.
                unsafe {
                    let source = View::trusted(from, self.view.item(), Layout::new(&dims, &strides)?);
                    let target = View::trusted(at, Item::Number(to), Layout::new(&dims, &dense)?);
                    copy_apart(&source, &ViewMut::new(target)?, read.clone())?;
                }
                next += count;
            }
            visit(own, run);
        }
        Ok(())
    }

    /// The longest start of `range` that is a strided view: whole inner loops, and a part of the next.
    fn largest_box(&self, start: Ptr, loops: &Loops<1>, range: Range<usize>) -> (Ptr, Shape, Strides) {
        let (mut at, mut dims, mut strides) = (start, Shape::new(), Strides::new());
        let (mut number, mut count, mut grows) = (range.start, 1, true);
        for axis in loops.axes() {
            let turn = number % axis.len;
            (at, number) = (at.step(turn, axis.steps[0]), number / axis.len);
            if grows {
                let taken = (axis.len - turn).min(range.len() / count);
                dims.insert(0, taken);
                strides.insert(0, axis.steps[0] / self.view.item().size() as isize);
                (count, grows) = (count * taken, taken == axis.len);
            }
        }
        (at, dims, strides)
    }
}
