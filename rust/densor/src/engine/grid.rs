//! Cuts an element-wise operation into tiles. Operand 0 is the output.

use super::caching::Caching;
use super::nest::{Axis, Nest};
use super::tile::{Extent, Plane, TileCopy};
use crate::runtime::pool;
use crate::tuning::{CELL_BYTES, DIRECT_BYTES, SHORT_AXIS, STREAM_BYTES, STREAM_ROW_BYTES};
use crate::view::Ptr;
use std::ops::Range;

/// The output and up to three inputs.
pub const OPERANDS: usize = 4;
/// Beside the operands' offsets, the nest of tiles counts the first column and row of each.
const COL: usize = OPERANDS;
const ROW: usize = OPERANDS + 1;

/// The two axes that a tile spans, and all the others.
pub struct Grid {
    origins: [Ptr; OPERANDS],
    widths: [usize; OPERANDS],
    /// The output's finest axis.
    pub cols: Axis<OPERANDS>,
    pub rows: Axis<OPERANDS>,
    outer: Nest<OPERANDS>,
    /// Whether `rows` is an input's finest axis.
    transposed: bool,
}

impl Grid {
    /// `widths` are in bytes, and 0 for an unused operand.
    pub fn new(mut nest: Nest<OPERANDS>, origins: [Ptr; OPERANDS], widths: [usize; OPERANDS]) -> Self {
        let start = nest.make_ascending();
        nest.sort_by_operand(0);
        nest.merge();
        let cols = nest.take(0);
        let across = (1..OPERANDS).find_map(|input| {
            let steps = nest.axes().iter().map(|axis| axis.steps[input].unsigned_abs());
            let (step, depth) = steps.zip(0..).filter(|&(step, _)| step != 0).min()?;
            (step < cols.steps[input].unsigned_abs()).then_some(depth)
        });
        let (mut depth, mut transposed) = (across.unwrap_or(0), across.is_some());
        if nest.axes().get(depth).is_some_and(|rows| rows.len * cols.len < SHORT_AXIS) {
            // A tile this small would be all overhead.
            let lens = nest.axes().iter().map(|axis| axis.len);
            let longest = lens.zip(0..).max().map_or(depth, |found| found.1);
            if longest != depth {
                (depth, transposed) = (longest, false);
            }
        }
        let rows = nest.take(depth);
        let origins = std::array::from_fn(|operand| origins[operand].at(start[operand]));
        Self { origins, widths, cols, rows, outer: nest, transposed }
    }

    /// A copy that transposes short contiguous rows, as one whose elements are those rows, and the bytes in each.
    pub fn of_cells(&self) -> Option<(Self, usize)> {
        let (width, bytes) = (self.widths[0], self.cols.len * self.widths[0]);
        if self.cols.steps[..2] != [width as isize; 2] || bytes >= CELL_BYTES || self.outer.axes().is_empty() {
            return None;
        }
        let mut nest = self.outer.clone();
        nest.push_outer(self.rows);
        let cells = Self::new(nest, self.origins, [bytes, bytes, 0, 0]);
        cells.transposed.then_some((cells, bytes))
    }

    pub fn count(&self) -> usize {
        self.cols.len * self.rows.len * self.outer.count()
    }

    /// Roughly the bytes read and written.
    pub fn bytes(&self) -> usize {
        let moving =
            (0..OPERANDS).filter(|&i| self.cols.steps[i] != 0 && (self.rows.len == 1 || self.rows.steps[i] != 0));
        self.count().saturating_mul(moving.map(|i| self.widths[i]).sum())
    }

    /// Whether rows are so short that a kernel should see a whole tile as one run.
    pub fn is_flat(&self) -> bool {
        self.cols.len < SHORT_AXIS
    }

    pub fn is_transposing(&self) -> bool {
        self.transposed
    }

    /// Whether the first input's contiguous columns become contiguous rows, of elements of `width` bytes.
    pub fn is_plain_transpose(&self, width: usize) -> bool {
        self.transposed && [self.cols.steps[0], self.rows.steps[1]] == [width as isize; 2]
    }

    /// Whether an input has other elements between its rows, as when attention heads are split.
    pub fn interleaves(&self, input: usize) -> bool {
        let between = 1..self.rows.steps[input].unsigned_abs();
        !self.transposed && self.outer.axes().iter().any(|axis| between.contains(&axis.steps[input].unsigned_abs()))
    }

    pub fn caching(&self) -> Caching {
        Caching { streams: self.streams(), ..Caching::of(self.bytes()) }
    }

    /// Whether the output is large, and written in runs long enough to be worth sending past the cache.
    fn streams(&self) -> bool {
        let (width, row_bytes) = (self.widths[0], self.cols.len * self.widths[0]);
        let long_rows = row_bytes >= STREAM_ROW_BYTES && (!self.transposed || self.rows.len <= 4);
        let dense = self.is_flat() && self.rows.steps[0] == row_bytes as isize;
        self.count().saturating_mul(width) >= STREAM_BYTES
            && self.cols.steps[0] == width as isize
            && (long_rows || dense)
            && !self.origins[1..].contains(&self.origins[0])
    }

    pub fn plane(&self, operand: usize) -> Plane {
        Plane { at: self.origins[operand], row: self.rows.steps[operand], col: self.cols.steps[operand] }
    }

    pub fn extent(&self) -> Extent {
        Extent { rows: self.rows.len, cols: self.cols.len }
    }

    /// The elements, of `width` bytes, in a tile that needs no staging.
    pub fn direct_capacity(&self, width: usize) -> usize {
        pool::direct_tile_bytes(self.count().saturating_mul(width), DIRECT_BYTES.start) / width
    }

    /// Tiles of at most `capacity` elements, in the order of the output's memory.
    pub fn tiles(&self, capacity: usize) -> Tiles<'_> {
        // Whole vectors, unless the axis ends first.
        let fit = |len: usize, room: usize| match room {
            _ if len <= room => len,
            32.. => room / 32 * 32,
            _ => room,
        };
        // A transposing tile is about square.
        let least_rows =
            if self.transposed { fit(self.rows.len, capacity.isqrt().min(capacity / SHORT_AXIS)) } else { 1 };
        let cols = fit(self.cols.len, capacity / least_rows);
        self.tiles_of(Extent { rows: fit(self.rows.len, capacity / cols), cols }, 0)
    }

    /// Tiles of at most this extent, in the order of one operand's memory.
    pub fn tiles_of(&self, Extent { rows, cols }: Extent, leader: usize) -> Tiles<'_> {
        let mut nest = Nest::default();
        let outer = self.outer.axes().iter().map(|axis| (axis, 1, None));
        for (axis, size, counter) in
            [(&self.cols, cols, Some(COL)), (&self.rows, rows, Some(ROW))].into_iter().chain(outer)
        {
            let steps = std::array::from_fn(|i| match axis.steps.get(i) {
                Some(step) => step.wrapping_mul(size as isize),
                None => isize::from(counter == Some(i)) * size as isize,
            });
            nest.push_outer(Axis { len: axis.len.div_ceil(size), steps });
        }
        nest.sort_by_operand(leader);
        Tiles { grid: self, full: Extent { rows, cols }, nest }
    }
}

pub struct Tiles<'a> {
    grid: &'a Grid,
    full: Extent,
    nest: Nest<{ OPERANDS + 2 }>,
}

impl Tiles<'_> {
    pub fn count(&self) -> usize {
        self.nest.count()
    }

    /// Visits each operand's part of the tiles numbered `range`.
    #[inline]
    pub fn for_each(&self, range: Range<usize>, mut visit: impl FnMut([Plane; OPERANDS], Extent)) {
        self.for_each_at(range, |planes, extent, _| visit(planes, extent));
    }

    /// Visits the tiles numbered `range` as copies of the first input, each with the one after it, or else itself.
    #[inline]
    pub fn for_each_copy(&self, range: Range<usize>, mut visit: impl FnMut(TileCopy, TileCopy)) {
        let mut waiting = None;
        self.for_each(range, |[to, from, ..], extent| {
            let next = TileCopy { from, to, extent };
            if let Some(copy) = waiting.replace(next) {
                visit(copy, next);
            }
        });
        if let Some(last) = waiting {
            visit(last, last);
        }
    }

    /// [`Tiles::for_each`], with the number of each tile's first column.
    #[inline]
    pub fn for_each_at(&self, range: Range<usize>, mut visit: impl FnMut([Plane; OPERANDS], Extent, usize)) {
        let grid = self.grid;
        self.nest.for_each(range, |offsets| {
            let extent = Extent {
                rows: self.full.rows.min(grid.rows.len - offsets[ROW] as usize),
                cols: self.full.cols.min(grid.cols.len - offsets[COL] as usize),
            };
            visit(std::array::from_fn(|i| grid.plane(i).moved(offsets[i])), extent, offsets[COL] as usize);
        });
    }
}
