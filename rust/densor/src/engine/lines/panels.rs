//! Tensors as lines along one axis, grouped into panels.

use crate::cpu::pool;
use crate::engine::matrix::{Matrix, MatrixMut};
use crate::layout::{Axis, Extent, Loops, even_part};
use crate::memory::{Stacked, View, ViewMut};
use crate::tuning::{ACROSS_LINES, SHORT_LINE, SMALL_PANEL};
use crate::types::{Number, Result};
use arrayvec::ArrayVec;
use std::marker::PhantomData;
use std::ops::Range;

/// The input and up to two outputs.
const OPERANDS: usize = 3;
/// The most lines in a panel.
pub const MOST_LINES: usize = 512;
/// Elements of each line that are fetched at a time when vectors go along the lines.
pub const BLOCK: usize = 1024;
/// The same when they go across.
pub const GROUP: usize = 32;

/// A value for each line of a panel.
pub type PerLine<T> = Stacked<T, MOST_LINES>;

/// Neighbouring lines of each operand, as the rows of a matrix.
#[derive(Clone, Copy)]
pub struct Panel<'a> {
    pub(super) operands: [Matrix<'a>; OPERANDS],
    /// Whether vectors hold one element of several lines, rather than several elements of one.
    pub(super) across: bool,
    /// The bytes of work that threads share within the panel: 0 if they share the panels instead.
    pub shared_bytes: usize,
}

impl<'a> Panel<'a> {
    /// For storing the one element of `output`.
    #[inline]
    pub fn of_one(output: &ViewMut<'a>) -> Result<Self> {
        Ok(Self { operands: [Matrix::of(output, None, None, 0)?; OPERANDS], across: false, shared_bytes: 0 })
    }

    pub fn input(&self) -> Matrix<'a> {
        self.operands[0]
    }

    pub fn output(&self, number: usize) -> MatrixMut<'a> {
        MatrixMut(self.operands[1 + number])
    }

    pub fn lines(&self) -> usize {
        self.input().extent.rows
    }

    /// The elements in each line of the input.
    pub fn len(&self) -> usize {
        self.input().extent.cols
    }

    /// Casts one value for each line to an output whose lines have one element.
    pub fn store<T: Number>(&self, output: usize, values: &[T]) {
        self.output(output).transposed().write(values, values.len());
    }

    /// Bytes from an element of `lines` to its place in the first output, and in the next panel, if those lie alike.
    pub(super) fn later(&self, lines: Matrix) -> [isize; 2] {
        let to_output = self.operands[1].plane.at.0.addr().wrapping_sub(lines.plane.at.0.addr());
        [to_output as isize, lines.plane.row.wrapping_mul(self.lines() as isize)]
    }

    /// The elements `range` of some lines: a row for each element if across, else for each line.
    #[inline]
    pub(super) fn piece<'m>(&self, lines: Matrix<'m>, range: Range<usize>) -> Matrix<'m> {
        let part = lines.part(0..self.lines(), range);
        if self.across { part.transposed() } else { part }
    }
}

pub struct Lines<'a> {
    /// All the lines along one other axis, at the start of the rest.
    pub(super) side: Panel<'a>,
    rest: Loops<OPERANDS>,
}

impl<'a> Lines<'a> {
    /// There is at least one line. Each output has the input's shape, apart from `axis`, which it may lack.
    #[inline(always)]
    pub fn new(input: &View<'a>, axis: usize, outputs: &[ViewMut<'a>]) -> Result<Self> {
        let views: ArrayVec<_, OPERANDS> = std::iter::once(input).chain(outputs.iter().map(|it| &**it)).collect();
        Self::of(&views, axis)
    }

    /// The lines of the first view, and those at the same indices in the others, which may have more.
    #[inline(always)]
    pub(super) fn of(views: &[&View<'a>], axis: usize) -> Result<Self> {
        let mut rest = Loops::default();
        let side = Self::split_off_side(views, axis, &mut rest)?;
        Ok(Self { side, rest })
    }

    /// Gives the lines along one other axis, and leaves the loops over the remaining ones in `rest`.
    fn split_off_side(views: &[&View<'a>], axis: usize, rest: &mut Loops<OPERANDS>) -> Result<Panel<'a>> {
        let first = views[0];
        let size_and_step = |view: &View, of: usize| {
            let lacks_axis = view.rank() < first.rank();
            let own = of - usize::from(lacks_axis && of > axis);
            if (lacks_axis && of == axis) || own >= view.rank() { (1, 0) } else { (view.dims()[own], view.step(own)) }
        };
        assert!(views.iter().all(|view| view.rank() <= first.rank().max(1)));
        for (of, &len) in first.dims().iter().enumerate().rev().filter(|&(of, _)| of != axis) {
            assert!(views.iter().all(|view| (1..=size_and_step(view, of).0).contains(&len)));
            let steps = std::array::from_fn(|i| views.get(i).map_or(0, |view| size_and_step(view, of).1));
            rest.push_outer(Axis { len, steps });
        }
        let (len, step) = size_and_step(first, axis);
        rest.sort_by_operand(0);
        rest.merge();
        // The nearest lines make a panel, unless they are too few to pay for one.
        let longest = (0..rest.axes().len()).rev().max_by_key(|&depth| rest.axes()[depth].len);
        let side = rest.take(longest.filter(|_| rest.inner().len.saturating_mul(len) < SMALL_PANEL).unwrap_or(0));

        let matrix = |view: &View, row, (cols, col)| -> Result<Matrix<'a>> {
            let (plane, extent) = (view.plane(0, row, col), Extent { rows: side.len, cols });
            Ok(Matrix { plane, extent, dtype: view.dtype()?, view: PhantomData })
        };
        let mut operands = [matrix(first, 0, (0, 0))?; OPERANDS];
        for (i, view) in views.iter().enumerate() {
            operands[i] = matrix(view, side.steps[i], size_and_step(view, axis))?;
        }
        let interleaved = side.steps[0].unsigned_abs() < step.unsigned_abs();
        let across = (interleaved && side.len >= ACROSS_LINES) || (len < SHORT_LINE && side.len > len);
        Ok(Panel { operands, across, shared_bytes: 0 })
    }

    /// The only panel, if the lines are so few that no driver would cut them up.
    #[inline]
    pub(super) fn as_one_panel(&self) -> Option<&Panel<'a>> {
        (self.rest.axes().is_empty() && self.side.lines() * self.side.len().max(1) <= SMALL_PANEL).then_some(&self.side)
    }

    /// Roughly the bytes of the input.
    pub fn bytes(&self) -> usize {
        (self.side.len() * self.side.lines() * self.rest.count()).saturating_mul(self.side.input().dtype.size())
    }

    /// Panels of at most so many lines.
    pub fn panels(&self, most: usize) -> Panels<'a> {
        let most = most.clamp(1, MOST_LINES);
        let even = even_part(self.side.lines(), most);
        let size = if self.side.across { even.next_multiple_of(32).min(most) } else { even };
        let mut loops = Loops::default();
        let [a, b, c] = self.side.operands.map(|lines| lines.plane.row.wrapping_mul(size as isize));
        loops.push_outer(Axis { len: self.side.lines().div_ceil(size), steps: [a, b, c, size as isize] });
        for &Axis { len, steps: [a, b, c] } in self.rest.axes() {
            loops.push_outer(Axis { len, steps: [a, b, c, 0] });
        }
        loops.sort_by_operand(0);
        Panels { side: self.side, size, loops }
    }
}

pub struct Panels<'a> {
    side: Panel<'a>,
    size: usize,
    /// Beside the operands' offsets, counts each panel's first line.
    loops: Loops<{ OPERANDS + 1 }>,
}

impl Panels<'_> {
    /// Calls `work` on each panel, with scratch that it may keep between them. Threads share the panels as `bytes`
    /// deserves. If there are too few, and their lines are `divisible`, `work` is left to share each.
    pub fn for_each<S: Default>(
        &self,
        bytes: usize,
        divisible: bool,
        work: &(dyn Fn(Panel, &mut S) -> Result<()> + Sync),
    ) -> Result<()> {
        let count = self.loops.count();
        let too_few = divisible && count < 2 * pool::threads_for(bytes) - 1;
        let shared_bytes = if too_few && pool::threads_for(bytes / count) > 1 { bytes / count } else { 0 };
        pool::split(count, if shared_bytes > 0 { 0 } else { bytes }, |range| {
            let (mut scratch, mut outcome) = (S::default(), Ok(()));
            self.loops.for_each(range, |offsets| {
                let mut panel = Panel { shared_bytes, ..self.side };
                for (i, lines) in panel.operands.iter_mut().enumerate() {
                    lines.plane = lines.plane.moved(offsets[i]);
                    lines.extent.rows = self.size.min(lines.extent.rows - offsets[OPERANDS] as usize);
                }
                if outcome.is_ok() {
                    outcome = work(panel, &mut scratch);
                }
            });
            outcome
        })
    }
}
