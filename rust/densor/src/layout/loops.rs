//! Nested loops over several operands that share a shape.

use crate::types::MAX_RANK;
use smallvec::SmallVec;
use std::ops::Range;

/// A view's axes, and one for the parts of a wide element.
const CAPACITY: usize = MAX_RANK + 1;

/// So many loops need no allocation. Room for all would be a kilobyte, which small calls would spend their time moving.
const USUAL: usize = 6;

/// One loop: its length, and how far each of `N` operands moves at each turn.
#[derive(Clone, Copy, Debug)]
pub struct Axis<const N: usize> {
    pub len: usize,
    pub steps: [isize; N],
}

impl<const N: usize> Axis<N> {
    /// The loop that runs once.
    pub const UNIT: Self = Self { len: 1, steps: [0; N] };

    #[inline(always)]
    pub fn advance(&self, offsets: &mut [isize; N], turns: isize) {
        for (offset, step) in offsets.iter_mut().zip(self.steps) {
            *offset += step * turns;
        }
    }
}

/// Loops, innermost first. None is of length 1, and none may be of length 0.
#[derive(Clone, Debug, Default)]
pub struct Loops<const N: usize> {
    axes: SmallVec<[Axis<N>; USUAL]>,
}

impl<const N: usize> Loops<N> {
    /// The loops that visit `dims` in row-major order.
    #[inline]
    pub fn new(dims: &[usize], steps: impl Fn(usize) -> [isize; N]) -> Self {
        let mut loops = Self::default();
        for (axis, &len) in dims.iter().enumerate().rev() {
            loops.push_outer(Axis { len, steps: steps(axis) });
        }
        loops
    }

    #[inline]
    pub fn push_outer(&mut self, axis: Axis<N>) {
        if axis.len != 1 {
            assert!(self.axes.len() < CAPACITY);
            self.axes.push(axis);
        }
    }

    pub fn axes(&self) -> &[Axis<N>] {
        &self.axes
    }

    pub fn inner(&self) -> Axis<N> {
        self.axes.first().copied().unwrap_or(Axis::UNIT)
    }

    /// Takes a loop out; past the last, that is [`Axis::UNIT`].
    pub fn take(&mut self, depth: usize) -> Axis<N> {
        if depth < self.axes.len() { self.axes.remove(depth) } else { Axis::UNIT }
    }

    /// The number of points visited.
    pub fn count(&self) -> usize {
        self.axes.iter().map(|axis| axis.len).product()
    }

    /// Puts the loops in the order of one operand's memory.
    pub fn sort_by_operand(&mut self, operand: usize) {
        sort_few(&mut self.axes, |axis| axis.steps[operand].unsigned_abs());
    }

    /// Turns around each loop in which operand 0 moves backwards, and gives the offsets at which to start.
    pub fn make_ascending(&mut self) -> [isize; N] {
        let mut start = [0; N];
        for axis in self.axes.iter_mut().filter(|axis| axis.steps[0] < 0) {
            axis.advance(&mut start, axis.len as isize - 1);
            axis.steps = axis.steps.map(|step| -step);
        }
        start
    }

    /// Drops the loops in which no operand moves.
    pub fn drop_repeats(&mut self) {
        self.axes.retain(|axis| axis.steps != [0; N]);
    }

    /// Joins neighbouring loops wherever one continues the other. The order of the points stays.
    pub fn merge(&mut self) {
        let (axes, mut kept) = (&mut self.axes[..], 0);
        for next in 1..axes.len() {
            let (inner, outer) = (axes[kept], axes[next]);
            let continues = |i: usize| inner.steps[i].checked_mul(inner.len as isize) == Some(outer.steps[i]);
            if (0..N).all(continues) {
                axes[kept].len *= outer.len;
            } else {
                kept += 1;
                axes[kept] = outer;
            }
        }
        self.axes.truncate(kept + 1);
    }

    /// Visits the points numbered `range` as stretches of the innermost loop: their first offsets, and length.
    #[inline(always)]
    pub fn runs(&self, range: Range<usize>, mut visit: impl FnMut([isize; N], usize)) {
        let (axes, mut turns) = (self.axes(), [0; CAPACITY]);
        let mut offsets = [0; N];
        let mut rest = range.start;
        for (axis, turn) in axes.iter().zip(&mut turns) {
            (*turn, rest) = if rest < axis.len { (rest, 0) } else { (rest % axis.len, rest / axis.len) };
            axis.advance(&mut offsets, *turn as isize);
        }
        let inner = self.inner();
        let mut left = range.len();
        while left > 0 {
            let len = left.min(inner.len - turns[0]);
            visit(offsets, len);
            left -= len;
            inner.advance(&mut offsets, -(std::mem::take(&mut turns[0]) as isize));
            for (axis, turn) in axes.iter().zip(&mut turns).skip(1) {
                if *turn + 1 < axis.len {
                    *turn += 1;
                    axis.advance(&mut offsets, 1);
                    break;
                }
                axis.advance(&mut offsets, -(std::mem::take(turn) as isize));
            }
        }
    }

    /// Visits the offsets of the points numbered `range`.
    #[inline]
    pub fn for_each(&self, range: Range<usize>, mut visit: impl FnMut([isize; N])) {
        let inner = self.inner();
        self.runs(range, |mut offsets, len| {
            for _ in 0..len {
                visit(offsets);
                inner.advance(&mut offsets, 1);
            }
        });
    }
}

/// `range` in consecutive parts of at most `size`.
#[inline(always)]
pub fn parts(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    let mut start = range.start;
    std::iter::from_fn(move || {
        let part = start..range.end.min(start + size);
        start = part.end;
        (part.start < part.end).then_some(part)
    })
}

/// The least size that cuts `len`, which is not 0, into as few parts as `most` does.
#[inline]
pub fn even_part(len: usize, most: usize) -> usize {
    len.div_ceil(len.div_ceil(most))
}

/// The starts of blocks of `size` that cover `0..len`. The last overlaps the one before instead of ending short.
#[inline(always)]
pub fn covering(len: usize, size: usize) -> impl Iterator<Item = usize> {
    (0..len.div_ceil(size)).map(move |block| (block * size).min(len - size))
}

/// An insertion sort: there are few loops, and they are usually in order.
pub(super) fn sort_few<T>(items: &mut [T], key: impl Fn(&T) -> usize) {
    for end in 1..items.len() {
        for at in (1..=end).rev() {
            if key(&items[at - 1]) <= key(&items[at]) {
                break;
            }
            items.swap(at - 1, at);
        }
    }
}
