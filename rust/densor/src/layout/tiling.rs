//! Cuts loops over `N` operands into rectangular tiles. Operand 0 is the output, and steps are in bytes.

use super::loops::{Axis, Loops, sort_few};
use crate::tuning::{SHORT_AXIS, STREAM_BYTES, STREAM_ROW_BYTES, WIDE_ELEMENT_BYTES};
use crate::types::MAX_RANK;
use arrayvec::ArrayVec;

/// The size of a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub rows: usize,
    pub cols: usize,
}

impl Extent {
    pub fn row(cols: usize) -> Self {
        Self { rows: 1, cols }
    }

    /// The runs that a kernel sees: each row, or all of them as one if `flat`.
    pub fn runs(self, flat: bool) -> Self {
        if flat { Self::row(self.count()) } else { self }
    }

    pub fn count(self) -> usize {
        self.rows * self.cols
    }

    pub fn transposed(self) -> Self {
        Self { rows: self.cols, cols: self.rows }
    }
}

/// The two axes that a tile spans, and all the others.
pub struct Tiling<const N: usize> {
    /// The offsets of the first tile.
    start: [isize; N],
    /// The bytes in an element, or 0 for an unused operand.
    widths: [usize; N],
    /// The output's finest axis.
    pub cols: Axis<N>,
    pub rows: Axis<N>,
    outer: Loops<N>,
    /// Whether `rows` is an input's finest axis.
    pub transposes: bool,
}

impl<const N: usize> Tiling<N> {
    pub fn new(mut loops: Loops<N>, widths: [usize; N]) -> Self {
        let start = loops.make_ascending();
        loops.sort_by_operand(0);
        loops.merge();
        let cols = loops.take(0);
        let across = (1..N).find_map(|input| {
            let steps = loops.axes().iter().map(|axis| axis.steps[input].unsigned_abs());
            let (step, depth) = steps.zip(0..).filter(|&(step, _)| step != 0).min()?;
            (step < cols.steps[input].unsigned_abs()).then_some(depth)
        });
        let (mut depth, mut transposes) = (across.unwrap_or(0), across.is_some());
        if loops.axes().get(depth).is_some_and(|rows| rows.len * cols.len < SHORT_AXIS) {
            // A tile this small would be all overhead.
            let lens = loops.axes().iter().map(|axis| axis.len);
            let longest = lens.zip(0..).max().map_or(depth, |found| found.1);
            if longest != depth {
                (depth, transposes) = (longest, false);
            }
        }
        let rows = loops.take(depth);
        Self { start, widths, cols, rows, outer: loops, transposes }
    }

    /// A copy that transposes short contiguous rows, as one whose elements are those rows.
    pub fn of_wide_elements(&self) -> Option<Self> {
        let (width, bytes) = (self.widths[0], self.cols.len * self.widths[0]);
        if self.cols.steps != [width as isize; N] || bytes >= WIDE_ELEMENT_BYTES || self.outer.axes().is_empty() {
            return None;
        }
        let mut loops = self.outer.clone();
        loops.push_outer(self.rows);
        Some(Self { start: self.start, ..Self::new(loops, [bytes; N]) }).filter(|wide| wide.transposes)
    }

    /// The bytes in an element of the output.
    pub fn width(&self) -> usize {
        self.widths[0]
    }

    pub fn count(&self) -> usize {
        self.cols.len * self.rows.len * self.outer.count()
    }

    /// Roughly the bytes read and written.
    pub fn bytes(&self) -> usize {
        let moving = (0..N).filter(|&i| self.cols.steps[i] != 0 && (self.rows.len == 1 || self.rows.steps[i] != 0));
        self.count().saturating_mul(moving.map(|i| self.widths[i]).sum())
    }

    /// Whether rows are so short that a kernel should see a whole tile as one run.
    pub fn is_flat(&self) -> bool {
        self.cols.len < SHORT_AXIS
    }

    /// Whether the output is large, and written in runs long enough to be worth sending past the cache.
    pub fn suits_streaming(&self) -> bool {
        let (width, row_bytes) = (self.widths[0], self.cols.len * self.widths[0]);
        let long_rows = row_bytes >= STREAM_ROW_BYTES && (!self.transposes || self.rows.len <= 4);
        let dense = self.is_flat() && self.rows.steps[0] == row_bytes as isize;
        self.count().saturating_mul(width) >= STREAM_BYTES
            && self.cols.steps[0] == width as isize
            && (long_rows || dense)
    }

    pub fn extent(&self) -> Extent {
        Extent { rows: self.rows.len, cols: self.cols.len }
    }

    /// The extent of a tile of at most `capacity` elements.
    pub fn fitting(&self, capacity: usize) -> Extent {
        // Whole vectors, unless the axis ends first.
        let fit = |len: usize, room: usize| match room {
            _ if len <= room => len,
            32.. => room / 32 * 32,
            _ => room,
        };
        // A transposing tile is about square.
        let least_rows =
            if self.transposes { fit(self.rows.len, capacity.isqrt().min((capacity / SHORT_AXIS).max(1))) } else { 1 };
        let cols = fit(self.cols.len, capacity / least_rows);
        Extent { rows: fit(self.rows.len, capacity / cols), cols }
    }

    /// Tiles of at most this extent, in the order of one operand's memory.
    pub fn tiles(&self, full: Extent, leader: usize) -> Tiles<'_, N> {
        let sides = [(&self.cols, full.cols, Side::Cols), (&self.rows, full.rows, Side::Rows)];
        let axes = sides.into_iter().chain(self.outer.axes().iter().map(|axis| (axis, 1, Side::Outer)));
        let mut cuts: ArrayVec<_, _> = (axes.filter(|(axis, size, _)| axis.len > *size))
            .map(|(axis, size, side)| Cut { axis, size, count: axis.len.div_ceil(size), side })
            .collect();
        sort_few(&mut cuts, |cut| cut.axis.steps[leader].unsigned_abs() * cut.size);
        Tiles { tiling: self, cuts }
    }
}

enum Side {
    Cols,
    Rows,
    Outer,
}

/// An axis in `count` parts of `size`.
struct Cut<'a, const N: usize> {
    axis: &'a Axis<N>,
    size: usize,
    count: usize,
    side: Side,
}

/// Numbered tiles that cover a [`Tiling`].
pub struct Tiles<'a, const N: usize> {
    tiling: &'a Tiling<N>,
    cuts: ArrayVec<Cut<'a, N>, { MAX_RANK + 1 }>,
}

impl<const N: usize> Tiles<'_, N> {
    pub fn count(&self) -> usize {
        self.cuts.iter().map(|cut| cut.count).product()
    }

    /// Where a tile starts in each operand, and its extent.
    #[inline]
    pub fn get(&self, mut number: usize) -> ([isize; N], Extent) {
        let (mut offsets, mut extent) = (self.tiling.start, self.tiling.extent());
        for cut in &self.cuts {
            let part;
            (part, number) = if number < cut.count { (number, 0) } else { (number % cut.count, number / cut.count) };
            cut.axis.advance(&mut offsets, (part * cut.size) as isize);
            let len = cut.size.min(cut.axis.len - part * cut.size);
            match cut.side {
                Side::Cols => extent.cols = len,
                Side::Rows => extent.rows = len,
                Side::Outer => {}
            }
        }
        (offsets, extent)
    }
}
