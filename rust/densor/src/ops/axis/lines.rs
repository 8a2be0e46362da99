//! A tensor as lines along one axis, grouped into panels.

use crate::cpu::{Ptr, pool};
use crate::engine::Staging;
use crate::layout::{Axis, Extent, Loops, even_part};
use crate::memory::{Block, Plane, View, ViewMut};
use crate::types::{Result, Shape, shape};
use std::ops::Range;

/// The input and up to two outputs.
const OPERANDS: usize = 3;
/// The most lines in a panel.
pub const MOST_LINES: usize = 512;
/// Elements of each line that are fetched at a time when the lines lie side by side.
pub const GROUP: usize = 32;

pub struct Lines {
    origins: [Ptr; OPERANDS],
    pub along: Axis<OPERANDS>,
    /// From one line of a panel to the next.
    pub side: Axis<OPERANDS>,
    outer: Loops<OPERANDS>,
    /// Whether vectors should hold one element of several lines, rather than several elements of one.
    pub across: bool,
    width: usize,
}

/// Neighbouring lines: where the first starts in each operand, and their number.
#[derive(Clone, Copy)]
pub struct Panel {
    pub starts: [Ptr; OPERANDS],
    pub lines: usize,
}

impl Lines {
    /// The input has elements. Each output has its shape, apart from `axis`, which it may lack.
    pub fn new(input: &View, axis: usize, outputs: &[&ViewMut]) -> Self {
        let operand = |i: usize| if i == 0 { Some(input) } else { outputs.get(i - 1).map(|output| &***output) };
        let steps = |of: usize| {
            std::array::from_fn(|i| match operand(i) {
                Some(view) if view.rank() == input.rank() && of < view.rank() => view.step(of),
                Some(view) if of != axis => view.step(of - usize::from(of > axis)),
                _ => 0,
            })
        };
        let along = Axis { len: input.dims().get(axis).copied().unwrap_or(1), steps: steps(axis) };
        let others: Shape = shape::resized(input.dims(), axis, Some(1));
        let mut outer = Loops::new(&others, steps);
        outer.sort_by_operand(0);
        outer.merge();
        let side = outer.take(0);
        let finer = side.steps[0].unsigned_abs() < along.steps[0].unsigned_abs();
        let across = (finer && side.len >= 8) || (along.len < 32 && side.len > along.len);
        let origins = std::array::from_fn(|i| operand(i).map_or(Ptr::NULL, View::origin));
        Self { origins, along, side, outer, across, width: input.item().size() }
    }

    /// Roughly the bytes of the input.
    pub fn bytes(&self) -> usize {
        (self.along.len * self.side.len * self.outer.count()).saturating_mul(self.width)
    }

    /// Whether a kernel can work on an operand's pieces where they are.
    pub fn is_direct(&self, operand: usize, staging: &Staging) -> bool {
        let (plane, extent) =
            self.piece(Panel { starts: self.origins, lines: self.side.len }, operand, 0..self.along.len);
        staging.is_direct(plane, extent, false)
    }

    /// Panels whose pieces fit a [`Block`] at `widest` bytes an element, unless they are `direct` and need none.
    pub fn panels(&self, widest: usize, direct: bool) -> Panels<'_> {
        let room = match self.across {
            true if direct => MOST_LINES,
            true => Block::BYTES / widest / GROUP,
            false if direct => pool::direct_tile_bytes(self.bytes(), Block::BYTES) / widest / self.along.len,
            false => Block::BYTES / widest / self.along.len,
        };
        let even = even_part(self.side.len, room.clamp(1, MOST_LINES));
        let size = if self.across { even.next_multiple_of(32) } else { even };
        let mut loops = Loops::default();
        let [a, b, c] = self.side.steps.map(|step| step.wrapping_mul(size as isize));
        loops.push_outer(Axis { len: self.side.len.div_ceil(size), steps: [a, b, c, size as isize] });
        for &Axis { len, steps: [a, b, c] } in self.outer.axes() {
            loops.push_outer(Axis { len, steps: [a, b, c, 0] });
        }
        Panels { lines: self, size, loops }
    }

    /// A [piece](Lines::piece) of the input as contiguous rows.
    ///
    /// # Safety
    /// `read` is from the input's dtype, and `block` is a [`Block`] that the piece fits, unless it is direct.
    #[inline]
    pub unsafe fn fetch(&self, read: &Staging, panel: Panel, range: Range<usize>, block: Ptr) -> Plane {
        let (plane, extent) = self.piece(panel, 0, range);
        // SAFETY: the caller's promise.
        unsafe { read.fetch(plane, extent, false, block) }
    }

    /// The elements `range` of a panel's lines in one operand: a row for each element if across, else for each line.
    #[inline]
    pub fn piece(&self, panel: Panel, operand: usize, range: Range<usize>) -> (Plane, Extent) {
        let (along, side) = (self.along.steps[operand], self.side.steps[operand]);
        let plane = Plane { at: panel.starts[operand].step(range.start, along), row: side, col: along, solid: false };
        let extent = Extent { rows: panel.lines, cols: range.len() };
        if self.across { (plane.transposed(), extent.transposed()) } else { (plane, extent) }
    }
}

pub struct Panels<'a> {
    lines: &'a Lines,
    size: usize,
    /// Beside the operands' offsets, counts each panel's first line.
    loops: Loops<{ OPERANDS + 1 }>,
}

impl Panels<'_> {
    pub fn count(&self) -> usize {
        self.loops.count()
    }

    /// Visits the panels numbered `range`, up to the first that fails.
    pub fn try_for_each(&self, range: Range<usize>, visit: &mut dyn FnMut(Panel) -> Result<()>) -> Result<()> {
        let mut outcome = Ok(());
        self.loops.for_each(range, |offsets| {
            if outcome.is_ok() {
                let starts = std::array::from_fn(|i| self.lines.origins[i].at(offsets[i]));
                outcome =
                    visit(Panel { starts, lines: self.size.min(self.lines.side.len - offsets[OPERANDS] as usize) });
            }
        });
        outcome
    }
}
