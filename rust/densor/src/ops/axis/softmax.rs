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
        let softmax = Softmax {
            lines: &Lines::new(input, axis, &[destination]),
            read: Carrier::new(dtype, compute),
            write: Carrier::new(compute, dtype),
            exp: shifted_exp_kernel(compute),
            multiply: multiply_kernel(compute),
        };
        let panels = softmax.lines.panels(compute.size());
        pool::split(panels.count(), softmax.lines.bytes().saturating_mul(COST), |range| {
            let mut blocks = [const { Block::new() }; 3];
            let blocks = blocks.each_mut().map(Block::address);
            panels.for_each(range, &mut |panel| {
                for (_, sheet) in softmax.lines.sheets(panel) {
                    // SAFETY: the carriers and kernels are for `compute`; the output is in place or apart.
                    unsafe {
                        match compute {
                            DType::F32 => softmax.run::<f32>(sheet, blocks),
                            _ => softmax.run::<f64>(sheet, blocks),
                        }
                    }
                }
            });
            Ok(())
        })
    })
}

struct Softmax<'a> {
    lines: &'a Lines,
    read: Carrier,
    write: Carrier,
    exp: RunKernel,
    multiply: RunKernel,
}

impl Softmax<'_> {
    /// Applies `kernel` to each element and its line's own value.
    unsafe fn apply<T>(&self, kernel: RunKernel, from: Plane, per_line: &[T], to: Plane, extent: Extent) {
        for row in 0..extent.rows {
            let inputs = [from.element(row, 0), Ptr::of(per_line.as_ptr()), Ptr::NULL];
            // SAFETY: the caller's promise that these are contiguous rows of `T`.
            unsafe {
                kernel(&Run { output: to.element(row, 0), inputs, len: extent.cols, uniform: !self.lines.across })
            };
        }
    }

    unsafe fn run<T: Addend<Total = f64>>(&self, sheet: Panel, [inputs, exps, results]: [Ptr; 3]) {
        let (lines, all) = (self.lines, 0..self.lines.along.len);
        let output = |range: Range<usize>| lines.piece(sheet, 1, range);
        // Where the output can hold the exponentials, they are computed once instead of twice.
        let keeps = self.write.is_direct(output(all.clone()).0, output(all.clone()).1, false);
        // SAFETY: every piece lies in its tensor and fits a block.
        unsafe {
            let mut fetch = |range| {
                let (plane, extent) = lines.piece(sheet, 0, range);
                self.read.fetch(plane, extent, false, inputs)
            };
            let mut greatest = fold::nothing::<Extreme<T, true>>(sheet.lines);
            fold::fold::<Extreme<T, true>>(lines, all.clone(), &mut fetch, &mut greatest);
            let shifts: ArrayVec<T, MOST_LINES> = greatest.iter().map(|best| best.value).collect();

            let mut exponentials = |range: Range<usize>| {
                let (kept, extent) = output(range.clone());
                let to = if keeps { kept } else { Plane::dense(exps, size_of::<T>(), extent) };
                self.apply(self.exp, fetch(range), &shifts, to, extent);
                to
            };
            let mut sums = fold::nothing::<Sum<T>>(sheet.lines);
            fold::fold::<Sum<T>>(lines, all.clone(), &mut exponentials, &mut sums);
            let scales: ArrayVec<T, MOST_LINES> = sums.iter().map(|sum| T::from_f64(1.0 / sum)).collect();

            for range in parts(all, if lines.across { GROUP } else { BLOCK }) {
                let (to, extent) = output(range.clone());
                let from = if keeps { to } else { exponentials(range) };
                self.write.fill(to, extent, false, results, |to| self.apply(self.multiply, from, &scales, to, extent));
            }
        }
    }
}
