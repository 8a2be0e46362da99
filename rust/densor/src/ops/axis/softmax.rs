//! Softmax, shifted by each line's maximum so that it cannot overflow.

use super::call::AxisCall;
use super::extreme::Extreme;
use super::fold::BLOCK;
use super::lines::{GROUP, Lines, MOST_LINES, Panel};
use super::sum::{Addend, Sum};
use crate::cpu::{pool, vectorised};
use crate::engine::{Staging, write_apart};
use crate::layout::{Extent, parts};
use crate::math::Exp;
use crate::memory::{Block, Plane};
use crate::types::{DType, Number, Result};
use arrayvec::ArrayVec;
use std::ops::{Mul, Range, Sub};

/// An exponential costs about as much as moving this many elements.
const COST: usize = 8;

pub fn softmax(call: &AxisCall) -> Result<()> {
    let (input, axis, destination, dtype) = (&call.input, call.axis, &call.values, call.input.dtype()?);
    let disturbed = Some(*input).filter(|input| !input.is_in_place(destination));
    write_apart(disturbed, destination, |destination| {
        let compute = dtype.compute();
        let lines = &Lines::new(input, axis, &[destination]);
        let (read, write) = (Staging::new(dtype, compute), Staging::new(compute, dtype));
        let keeps = lines.is_direct(1, &write);
        let panels = lines.panels(compute.size(), keeps && lines.is_direct(0, &read));
        let softmax = Softmax { lines, read, write, keeps };
        // SAFETY: the stagings and kernels are for `compute`; the output is in place or apart.
        super::fold::for_each_panel(lines, &panels, lines.bytes().saturating_mul(COST), &|panel, bytes| unsafe {
            match compute {
                DType::F32 => softmax.run::<f32>(panel, bytes),
                _ => softmax.run::<f64>(panel, bytes),
            }
        })
    })
}

struct Softmax<'a> {
    lines: &'a Lines,
    read: Staging,
    write: Staging,
    /// Whether the output can hold the exponentials, which are then computed once instead of twice.
    keeps: bool,
}

impl Softmax<'_> {
    /// A piece's exponentials: in the output if it keeps them, else in `blocks`.
    unsafe fn exponentials<T: Exp + Sub<Output = T>>(
        &self,
        panel: Panel,
        range: Range<usize>,
        shifts: &[T],
        blocks: &mut [Block; 2],
    ) -> Plane {
        let (kept, extent) = self.lines.piece(panel, 1, range.clone());
        let to = if self.keeps { kept } else { Plane::dense(blocks[0].address(), size_of::<T>(), extent) };
        // SAFETY: the caller's promise.
        unsafe {
            let from = self.lines.fetch(&self.read, panel, range, blocks[1].address());
            Piece { from, to, extent, per_line: shifts, across: self.lines.across }
                .apply(|x, shift| T::exp_expand((x - shift).exp_reduce()));
        }
        to
    }

    /// Three passes over a panel: maximum, sum of exponentials, and scaling. Threads share them as `bytes` deserves.
    unsafe fn run<T: Addend<Total = f64> + Exp + Sub<Output = T> + Mul<Output = T>>(
        &self,
        panel: Panel,
        bytes: usize,
    ) -> Result<()> {
        let (lines, len) = (self.lines, self.lines.along.len);
        let (mut shifts, mut scales) = (ArrayVec::<T, MOST_LINES>::new(), ArrayVec::<T, MOST_LINES>::new());
        // SAFETY: every piece lies in its tensor, and fits a block unless it is direct.
        unsafe {
            let maximum = |range, totals: &mut [_]| {
                super::fold::fold_input::<Extreme<T, true, false>>(lines, &self.read, panel, range, totals)
            };
            super::fold::fold_shared::<Extreme<T, true, false>>(lines, panel, bytes, &maximum, &mut |greatest| {
                shifts.extend(greatest.iter().map(|best| best.value));
            })?;

            let sum = |range, totals: &mut [f64]| {
                let mut blocks = [const { Block::new() }; 2];
                super::fold::fold::<Sum<T>>(
                    lines,
                    range,
                    &mut |range| self.exponentials(panel, range, &shifts, &mut blocks),
                    totals,
                );
            };
            super::fold::fold_shared::<Sum<T>>(lines, panel, bytes, &sum, &mut |sums| {
                scales.extend(sums.iter().map(|sum| T::from_f64(1.0 / sum)));
            })?;

            pool::split(len.div_ceil(BLOCK), bytes, |numbers| {
                let (mut blocks, mut results) = ([const { Block::new() }; 2], Block::new());
                for range in
                    parts(numbers.start * BLOCK..len.min(numbers.end * BLOCK), if lines.across { GROUP } else { BLOCK })
                {
                    let (to, extent) = lines.piece(panel, 1, range.clone());
                    let from = if self.keeps { to } else { self.exponentials(panel, range, &shifts, &mut blocks) };
                    self.write.fill(to, extent, false, results.address(), |to| {
                        Piece { from, to, extent, per_line: &scales, across: lines.across }.apply(|x, scale| x * scale)
                    });
                }
                Ok(())
            })
        }
    }
}

/// Contiguous rows of `T`, laid out as [`Lines::piece`] says, and a value for each of their lines.
struct Piece<'a, T> {
    from: Plane,
    to: Plane,
    extent: Extent,
    per_line: &'a [T],
    across: bool,
}

impl<T: Number> Piece<'_, T> {
    /// Writes `rule` of each element and its line's value.
    #[inline(always)]
    unsafe fn apply(&self, rule: impl Fn(T, T) -> T) {
        vectorised(
            #[inline(always)]
            || {
                for row in 0..self.extent.rows {
                    let (from, to) = (self.from.element(row, 0), self.to.element(row, 0));
                    for col in 0..self.extent.cols {
                        let own = self.per_line[if self.across { col } else { row }];
                        // SAFETY: elements of the piece.
                        unsafe { to.skip::<T>(col).write(rule(from.skip::<T>(col).read(), own)) };
                    }
                }
            },
        );
    }
}
