//! Softmax, shifted by each line's maximum so that it cannot overflow.

use super::extreme::Extreme;
use super::fold::{self, BLOCK};
use super::lines::{GROUP, Lines, MOST_LINES, Panel};
use super::sum::{Addend, Sum};
use crate::dtype::DType;
use crate::engine::caching::Caching;
use crate::engine::carrier::{Block, Carrier};
use crate::engine::lanes::{Lanes, Run, RunKernel};
use crate::engine::nest::parts;
use crate::engine::tile::{Extent, Plane};
use crate::error::Result;
use crate::ops::map::math::shifted_exp_kernel;
use crate::ops::map::{check_float, check_result};
use crate::overlap::{in_place, write_apart};
use crate::runtime::pool;
use crate::shape;
use crate::simd::{self, Isa, Kernel};
use crate::view::{Ptr, View, ViewMut};
use arrayvec::ArrayVec;
use std::ops::{Mul, Range};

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
        let caching = if lines.across { Caching::PLAIN } else { Caching::of(lines.bytes().saturating_mul(2)) };
        let panels = lines.panels(compute.size(), keeps && lines.is_direct(0, &read) && !caching.prefetches());
        let softmax = Softmax { lines, read, write, keeps, caching, exp: shifted_exp_kernel(compute) };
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
    /// If it prefetches, panels are as small as a [`Block`], and each is fetched while the one before is worked on.
    caching: Caching,
    exp: RunKernel,
}

impl Softmax<'_> {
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
            let from = self.lines.fetch(&self.read, panel, range, blocks[1].address());
            let piece = Piece { from, to, extent, per_line: shifts, across: self.lines.across };
            for row in 0..extent.rows {
                (self.exp)(&Run { caching: self.caching, ..piece.run(row) });
            }
        }
        to
    }

    /// Three passes over a panel: maximum, sum of exponentials, and scaling. Threads share them as `bytes` deserves.
    unsafe fn run<T: Addend<Total = f64> + Mul<Output = T>>(&self, panel: Panel, bytes: usize) -> Result<()> {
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
                        simd::dispatch(Scale(Piece { from, to, extent, per_line: &scales, across: lines.across }))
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

impl<T> Piece<'_, T> {
    /// A row's elements, with their lines' values as the second input.
    #[inline(always)]
    fn run(&self, row: usize) -> Run {
        let (first, period) = if self.across { (0, usize::MAX) } else { (row, 1) };
        let inputs = [self.from.element(row, 0), Ptr::of(self.per_line[first..].as_ptr()), Ptr::NULL];
        Run { inputs, period, ..Run::unary(Ptr::NULL, self.to.element(row, 0), self.extent.cols) }
    }
}

/// Multiplies each element by its line's value. Short rows would spend much of their time in a call each (`softmax-rows`).
struct Scale<'a, T>(Piece<'a, T>);

impl<T: Copy + Mul<Output = T>> Kernel for Scale<'_, T> {
    type Output = ();
    const WIDEST: bool = true;

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        for row in 0..self.0.extent.rows {
            let run = self.0.run(row);
            let product = Lanes::new(
                &run,
                #[inline(always)]
                |x: T, scale: T, ()| x * scale,
            );
            // SAFETY: the caller's promise for the piece.
            unsafe { product.run::<S>() };
        }
    }
}
