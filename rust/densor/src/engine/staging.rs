//! Moves tiles between any layout and dtype and the contiguous runs that kernels work on.

use super::cast::Cast;
use super::rectangle::RectangleCopy;
use super::stream;
use crate::cpu::{Ptr, stream_fence};
use crate::layout::{Extent, parts};
use crate::memory::{Block, Item, Plane};
use crate::tuning::SHORT_AXIS;
use crate::types::{DType, Result};

/// A copy with a cast.
///
/// Every unsafe method needs planes that are valid for the extent, and apart. Unless it can use the caller's
/// memory as it is, it also needs the extent to fit a [`Block`] at the [widest](Staging::widest) element.
#[derive(Clone, Default)]
pub struct Staging {
    cast: Cast,
    from_width: usize,
    to_width: usize,
    /// Whether the stores of a plain [`Staging::carry`] bypass the cache. The target's rows must then be contiguous, and [`Staging::fence`]
    /// must follow before anyone reads them.
    pub streams: bool,
}

impl Staging {
    #[inline]
    pub fn new(from: DType, to: DType) -> Self {
        Self::via(from, to, to)
    }

    /// Casts twice, so that values round or wrap as `via` would hold them.
    #[inline]
    pub fn via(from: DType, via: DType, to: DType) -> Self {
        Self { cast: Cast::new(from, via, to), from_width: from.size(), to_width: to.size(), ..Self::default() }
    }

    /// Moves elements of so many bytes unchanged.
    #[inline]
    pub fn of_width(width: usize) -> Self {
        Self { from_width: width, to_width: width, ..Self::default() }
    }

    /// [`Staging::new`] for a result, whose bools are 0 or 1.
    #[inline]
    pub fn canonical(from: DType, to: DType) -> Self {
        match (from, to) {
            (DType::Bool, DType::Bool) => Self { cast: Cast::canonical_bools(), ..Self::of_width(1) },
            _ => Self::new(from, to),
        }
    }

    /// The same for any items. One that is no number moves as several of the widest integer that divides it.
    pub fn storing(from: Item, to: Item) -> Result<Self> {
        Ok(match from {
            Item::Bytes(size) if from == to => Self::of_width(1 << size.trailing_zeros().min(3)),
            _ => Self::canonical(from.dtype()?, to.dtype()?),
        })
    }

    /// The bytes in an element before, and after.
    pub fn widths(&self) -> (usize, usize) {
        (self.from_width, self.to_width)
    }

    #[inline]
    pub fn widest(&self) -> usize {
        self.from_width.max(self.to_width)
    }

    #[inline]
    pub fn is_identity(&self) -> bool {
        self.cast.is_identity()
    }

    /// Whether a kernel can work on `plane` as it is.
    #[inline]
    pub fn is_direct(&self, plane: Plane, extent: Extent, flat: bool) -> bool {
        self.is_identity() && plane.has_runs(self.from_width, extent, flat)
    }

    /// The widest element that [`Staging::carry`] puts in a block of its own, if it needs one.
    pub fn staged_width(&self, from: Plane, to: Plane, extent: Extent) -> Option<usize> {
        let lacks_runs = |plane: Plane, width| !plane.has_runs(width, extent, extent.cols < SHORT_AXIS);
        let before = lacks_runs(from, self.from_width) && (self.streams || !self.is_identity());
        let after = !self.is_identity() && lacks_runs(to, self.to_width);
        before.then_some(self.from_width).max(after.then_some(self.to_width))
    }

    pub fn fence(&self) {
        if self.streams {
            stream_fence();
        }
    }

    pub unsafe fn carry(&self, from: Plane, to: Plane, extent: Extent) {
        let copy = RectangleCopy { from, to, extent };
        // SAFETY: the type's contract.
        unsafe {
            match (self.is_identity(), self.streams) {
                (true, false) => copy.run(self.to_width),
                (true, true) if from.has_runs(self.to_width, extent, false) => stream::rows(copy, self.to_width),
                _ => self.through_blocks(copy),
            }
        }
    }

    /// [`Staging::carry`] for any extent.
    #[inline]
    pub unsafe fn carry_in_parts(&self, from: Plane, to: Plane, extent: Extent) {
        let one_run = from.has_runs(self.from_width, extent, true) && to.has_runs(self.to_width, extent, true);
        // SAFETY: the type's contract. A plain copy needs no block, and neither does a cast of one run.
        unsafe {
            match (self.is_identity(), one_run && !self.streams) {
                _ if extent.count() == 0 => {}
                (true, true) => std::ptr::copy(from.at.0, to.at.0, extent.count() * self.to_width),
                (false, true) => self.cast.run(from.at, to.at, extent.count()),
                (true, false) => self.carry(from, to, extent),
                (false, false) => self.cast_in_parts(from, to, extent),
            }
        }
    }

    unsafe fn cast_in_parts(&self, from: Plane, to: Plane, extent: Extent) {
        let capacity = self.staged_width(from, to, extent).map_or(isize::MAX as usize, |width| Block::BYTES / width);
        // Few rows, such as a pixel's channels, stay together.
        let cols = extent.cols.min(capacity / extent.rows.clamp(1, 16)).max(1);
        for rows in parts(0..extent.rows, capacity / cols) {
            for cols in parts(0..extent.cols, cols) {
                let [from, to] = [from, to].map(|plane| plane.from(rows.start, cols.start));
                // SAFETY: a part of both rectangles, which fits a block.
                unsafe { self.carry(from, to, Extent { rows: rows.len(), cols: cols.len() }) };
            }
        }
    }

    #[inline(never)]
    unsafe fn through_blocks(&self, RectangleCopy { from, to, extent }: RectangleCopy) {
        let (mut before, mut after) = (Block::new(), Block::new());
        // The narrow end of a large tile need not fit a block, so it is only laid flat where it does, or already is.
        let fits = |plane: Plane, width| extent.count() * width <= Block::BYTES || plane.has_runs(width, extent, true);
        let flat = extent.cols < SHORT_AXIS && fits(from, self.from_width) && fits(to, self.to_width);
        let store = Self { streams: self.streams, ..Self::of_width(self.to_width) };
        // SAFETY: the type's contract.
        unsafe {
            let from = Self::of_width(self.from_width).fetch(from, extent, flat, before.address());
            if self.is_identity() {
                return store.carry(from, to, extent);
            }
            store.fill(to, extent, flat, after.address(), |rows| {
                let runs = extent.runs(flat);
                (0..runs.rows).for_each(|row| self.cast.run(from.element(row, 0), rows.element(row, 0), runs.cols));
            });
        }
    }

    /// The tile as contiguous rows, one after the other if `flat`: where it is, or else in `block`.
    #[inline]
    pub unsafe fn fetch(&self, from: Plane, extent: Extent, flat: bool, block: Ptr) -> Plane {
        if self.is_direct(from, extent, flat) {
            return from;
        }
        // Rows that repeat are fetched once.
        let repeats = from.row == 0 && !flat;
        let extent = if repeats { Extent::row(extent.cols) } else { extent };
        assert!(extent.count() * self.widest() <= Block::BYTES);
        let staged = Plane::dense(block, self.to_width, extent);
        // SAFETY: the type's contract.
        unsafe { self.carry(from, staged, extent) };
        if repeats { Plane { row: 0, ..staged } } else { staged }
    }

    /// Has `write` fill contiguous rows, as [`Staging::fetch`] lays them out, and sees that they end up in `to`.
    #[inline]
    pub unsafe fn fill(&self, to: Plane, extent: Extent, flat: bool, block: Ptr, write: impl FnOnce(Plane)) {
        let direct = self.is_direct(to, extent, flat);
        assert!(direct || extent.count() * self.widest() <= Block::BYTES);
        let rows = if direct { to } else { Plane::dense(block, self.from_width, extent) };
        write(rows);
        if !direct {
            // SAFETY: the type's contract.
            unsafe { self.carry(rows, to, extent) };
        }
    }
}
