//! Softmax, shifted by each line's maximum so that it cannot overflow.

use super::extreme::Extreme;
use super::fold::{self, BLOCK};
use super::lines::{GROUP, Lines, MOST_LINES, Panel};
use super::sum::{Addend, Sum};
use crate::dtype::DType;
use crate::engine::carrier::{Block, Carrier};
use crate::engine::lanes::{Run, RunKernel};
use crate::engine::nest::parts;
use crate::engine::tile::{Extent, Plane};
use crate::error::Result;
use crate::ops::map::arithmetic::multiply_kernel;
use crate::ops::map::math::shifted_exp_kernel;
use crate::ops::map::{check_float, check_result};
use crate::overlap::{in_place, write_apart};
use crate::runtime::pool;
use crate::shape;
use crate::view::{Ptr, View, ViewMut};
use arrayvec::ArrayVec;
use std::ops::Range;

/// An exponential costs about as much as moving this many elements.
const COST: usize = 8;

/// Writes the softmax along `axis` to `destination`, which has the input's shape and may overlap it.
pub fn softmax(input: &View, axis: isize, destination: &ViewMut) -> Result<()> {
    let dtype = input.dtype()?;
    check_float("Softmax", dtype)?;
    check_result("Softmax", dtype, destination.dtype()?)?;
    let (axis, _) = super::resolve(input, axis)?;
    shape::check_destination(destination.dims(), input.dims())?;
    if input.len() == 0 {
        return Ok(());
    }
    let disturbed = [*input].into_iter().filter(|input| !in_place(input, destination));
    write_apart(disturbed, destination, |destination| {
        let compute = dtype.compute();
        let lines = &Lines::new(input, axis, &[destination]);
        let (read, write) = (Carrier::new(dtype, compute), Carrier::new(compute, dtype));
        let keeps = lines.is_direct(1, &write);
        let panels = lines.panels(compute.size(), keeps && lines.is_direct(0, &read));
        let softmax =
            Softmax { lines, read, write, keeps, exp: shifted_exp_kernel(compute), multiply: multiply_kernel(compute) };
        // SAFETY: the carriers and kernels are for `compute`; the output is in place or apart.
        fold::for_each_panel(lines, &panels, lines.bytes().saturating_mul(COST), &|panel, bytes| unsafe {
            match compute {
                DType::F32 => softmax.run::<f32>(panel, bytes),
                _ => softmax.run::<f64>(panel, bytes),
            }
        })
    })
}

struct Softmax<'a> {
    lines: &'a Lines,
    read: Carrier,
    write: Carrier,
    /// Whether the output can hold the exponentials, which are then computed once instead of twice.
    keeps: bool,
    exp: RunKernel,
    multiply: RunKernel,
}

impl Softmax<'_> {
    /// Applies `kernel` to each element and its line's own value.
    unsafe fn apply<T>(&self, kernel: RunKernel, from: Plane, per_line: &[T], to: Plane, extent: Extent) {
        for row in 0..extent.rows {
            let uniform = !self.lines.across;
            let inputs = [from.element(row, 0), Ptr::of(per_line[if uniform { row } else { 0 }..].as_ptr()), Ptr::NULL];
            let period = if uniform { 1 } else { usize::MAX };
            // SAFETY: the caller's promise that these are contiguous rows of `T`.
            unsafe { kernel(&Run { output: to.element(row, 0), inputs, len: extent.cols, period, streams: false }) };
        }
    }

    /// A piece's exponentials: in the output if it keeps them, else in `blocks`.
    unsafe fn exponentials<T>(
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
            self.apply(self.exp, self.lines.fetch(&self.read, panel, range, blocks[1].address()), shifts, to, extent)
        };
        to
    }

    /// Three passes over a panel: maximum, sum of exponentials, and scaling. Threads share them as `bytes` deserves.
    unsafe fn run<T: Addend<Total = f64>>(&self, panel: Panel, bytes: usize) -> Result<()> {
        let (lines, len) = (self.lines, self.lines.along.len);
        let (mut shifts, mut scales) = (ArrayVec::<T, MOST_LINES>::new(), ArrayVec::<T, MOST_LINES>::new());
        // SAFETY: every piece lies in its tensor, and fits a block unless it is direct.
        unsafe {
            let maximum = |range, totals: &mut [_]| {
                fold::fold_input::<Extreme<T, true, false>>(lines, &self.read, panel, range, totals)
            };
            fold::fold_shared::<Extreme<T, true, false>>(lines, panel, bytes, &maximum, &mut |greatest| {
                shifts.extend(greatest.iter().map(|best| best.value));
            })?;

            let sum = |range, totals: &mut [f64]| {
                let mut blocks = [const { Block::new() }; 2];
                fold::fold::<Sum<T>>(
                    lines,
                    range,
                    &mut |range| self.exponentials(panel, range, &shifts, &mut blocks),
                    totals,
                );
            };
            fold::fold_shared::<Sum<T>>(lines, panel, bytes, &sum, &mut |sums| {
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
                        self.apply(self.multiply, from, &scales, to, extent)
                    });
                }
                Ok(())
            })
        }
    }
}
