//! Moves tiles between any layout and dtype and the contiguous runs that kernels work on.

use super::caching::Caching;
use super::cast::Cast;
use super::lanes::Run;
use super::stream;
use super::tile::{Extent, Plane, TileCopy};
use crate::dtype::DType;
use crate::tuning::SHORT_AXIS;
use crate::view::Ptr;
use std::mem::MaybeUninit;

/// Room on the stack for a `T`, from the start of a cache line.
#[repr(align(64))]
pub struct Room<T>(MaybeUninit<T>);

/// Room for one tile.
pub type Block = Room<[u8; 16 << 10]>;

impl Block {
    pub const BYTES: usize = size_of::<Self>();
}

impl<T> Room<T> {
    #[inline(always)]
    pub const fn new() -> Self {
        Self(MaybeUninit::uninit())
    }

    #[inline(always)]
    pub fn address(&mut self) -> Ptr {
        Ptr(self.0.as_mut_ptr().cast())
    }
}

/// A copy with a cast.
///
/// Every unsafe method needs planes that are valid for the extent, and apart. Unless it can use the caller's
/// memory as it is, it also needs the extent to fit a [`Block`] at the [widest](Carrier::widest) element.
#[derive(Clone, Default)]
pub struct Carrier {
    cast: Cast,
    from_width: usize,
    to_width: usize,
    /// Only stores to the destination itself are streamed.
    pub caching: Caching,
}

impl Carrier {
    pub fn new(from: DType, to: DType) -> Self {
        Self::via(from, to, to)
    }

    /// Casts twice, so that values round or wrap as `via` would hold them.
    pub fn via(from: DType, via: DType, to: DType) -> Self {
        Self { cast: Cast::new(from, via, to), from_width: from.size(), to_width: to.size(), ..Self::default() }
    }

    /// Moves elements of 1, 2, 4 or 8 bytes unchanged.
    pub fn of_width(width: usize) -> Self {
        Self { from_width: width, to_width: width, ..Self::default() }
    }

    pub fn canonical_bools() -> Self {
        Self { cast: Cast::canonical_bools(), ..Self::of_width(1) }
    }

    pub fn widest(&self) -> usize {
        self.from_width.max(self.to_width)
    }

    pub fn is_identity(&self) -> bool {
        self.cast.is_identity()
    }

    /// Whether a kernel can work on `plane` as it is.
    #[inline]
    pub fn is_direct(&self, plane: Plane, extent: Extent, flat: bool) -> bool {
        self.is_identity() && plane.has_runs(self.from_width, extent, flat)
    }

    /// The widest element that [`Carrier::carry`] puts in a block of its own, if it needs one.
    pub fn staged_width(&self, from: Plane, to: Plane, extent: Extent) -> Option<usize> {
        let sides = [(from, self.from_width), (to, self.to_width)].into_iter();
        let staged = sides.filter(|(plane, width)| !plane.has_runs(*width, extent, extent.cols < SHORT_AXIS));
        staged.map(|(_, width)| width).max().filter(|_| !self.is_identity())
    }

    pub unsafe fn carry(&self, from: Plane, to: Plane, extent: Extent) {
        let (width, flat) = (self.from_width, extent.cols < SHORT_AXIS);
        // SAFETY: the type's contract.
        unsafe {
            if !self.is_identity() {
                self.convert(from, to, extent, flat);
            } else if self.caching.streams && from.has_runs(width, extent, flat) && to.has_runs(width, extent, flat) {
                stream::rows(TileCopy { from, to, extent: extent.runs(flat) }, width, self.caching);
            } else {
                TileCopy { from, to, extent }.run(width);
            }
        }
    }

    #[inline(never)]
    unsafe fn convert(&self, from: Plane, to: Plane, extent: Extent, short: bool) {
        let (mut before, mut after) = (Block::new(), Block::new());
        // The narrow end of a large tile need not fit a block, so it is only laid flat where it does, or already is.
        let fits = |plane: Plane, width| extent.count() * width <= Block::BYTES || plane.has_runs(width, extent, true);
        let flat = short && fits(from, self.from_width) && fits(to, self.to_width);
        // SAFETY: the type's contract.
        unsafe {
            let from = Self::of_width(self.from_width).fetch(from, extent, flat, before.address());
            Self::of_width(self.to_width).fill(to, extent, flat, after.address(), |rows| {
                let (runs, caching) = (extent.runs(flat), self.caching.streaming_if(rows == to));
                for row in 0..runs.rows {
                    let run = Run::unary(from.element(row, 0), rows.element(row, 0), runs.cols);
                    self.cast.run(&Run { caching, ..run });
                }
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

    /// Has `write` fill contiguous rows, as [`Carrier::fetch`] lays them out, and sees that they end up in `to`.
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
