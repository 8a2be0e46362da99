//! Pieces of a panel as contiguous rows of one type.

use super::map::{Map, Piece};
use super::panels::Panel;
use crate::engine::matrix::Matrix;
use crate::engine::staging::Staging;
use crate::layout::Extent;
use crate::memory::{Block, Plane, SharedSlice};
use crate::types::Number;
use std::marker::PhantomData;
use std::ops::Range;

/// Contiguous rows of readable elements.
#[derive(Clone, Copy)]
pub struct Rows<'a, T> {
    pub(super) plane: Plane,
    pub(super) extent: Extent,
    pub(super) elements: PhantomData<&'a T>,
}

impl<'a, T: Number> Rows<'a, T> {
    #[inline(always)]
    pub fn row(self, number: usize) -> SharedSlice<'a, T> {
        assert!(number < self.extent.rows);
        // SAFETY: one of the rows.
        unsafe { SharedSlice::new(self.plane.element(number, 0), self.extent.cols) }
    }
}

/// Where a panel's elements come from.
#[derive(Clone, Copy)]
pub struct Source<'a, T> {
    pub panel: &'a Panel<'a>,
    pub lines: Matrix<'a>,
    /// Converts them to `T`, unless their pieces are contiguous rows of it already.
    pub read: Option<&'a Staging>,
    pub map: Option<&'a dyn Map<T>>,
    /// Where the map's results go, if not to a block: writable lines whose pieces are contiguous rows of `T`.
    pub kept: Option<Matrix<'a>>,
}

pub struct Reader<'a, T> {
    source: &'a Source<'a, T>,
    blocks: &'a mut [Block; 2],
}

impl<'a, T: Number> Reader<'a, T> {
    pub(super) fn new(source: &'a Source<'a, T>, blocks: &'a mut [Block; 2]) -> Self {
        Self { source, blocks }
    }

    /// The elements `range` of every line: a row for each element if across, else for each line.
    #[inline(never)]
    pub fn fetch(&mut self, range: Range<usize>) -> Rows<'_, T> {
        let &Source { panel, lines, read, map, kept } = self.source;
        let Matrix { mut plane, extent, .. } = panel.piece(lines, range.clone());
        if let Some(read) = read {
            // SAFETY: the piece lies in the lines, and `fetch` checks that it fits the block.
            plane = unsafe { read.fetch(plane, extent, false, self.blocks[0].address()) };
        }
        if let Some(map) = map {
            assert!(extent.count() * size_of::<T>() <= Block::BYTES);
            let own = Plane::dense(self.blocks[1].address(), size_of::<T>(), extent);
            let to = kept.map_or(own, |kept| panel.piece(kept, range).plane);
            let later = if read.is_none() && !panel.across { panel.later(lines) } else { [0; 2] };
            // SAFETY: both are contiguous rows of `T`, of this extent.
            unsafe { map.run(Piece { from: plane, to, extent, across: panel.across, later }) };
            plane = to;
        }
        Rows { plane, extent, elements: PhantomData }
    }
}
