//! The `k` greatest or least elements of each line, best first. Ties go to the lower position, and NaN is greatest.

use super::candidates::{Candidate, Candidates, Sift, sifter};
use super::fold::BLOCK;
use super::lines::{Lines, Panel};
use crate::dtype::DType;
use crate::engine::carrier::{Block, Carrier};
use crate::engine::nest::parts;
use crate::engine::tile::{Extent, Plane, TileCopy};
use crate::error::{Fault, Result};
use crate::ops::map::{check_not_bool, check_result};
use crate::overlap::{Temporary, ranges_overlap};
use crate::runtime::pool;
use crate::shape::{self, Shape};
use crate::tuning::PARALLEL_BYTES;
use crate::view::{Ptr, View, ViewMut};
use std::mem::offset_of;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// The shape of both results, or the error that [`top_k`] would give.
pub fn top_k_shape(input: &View, k: isize, axis: isize) -> Result<Shape> {
    check_not_bool("TopK", input.dtype()?)?;
    let (axis, size) = super::resolve(input, axis)?;
    // A result of rank 0 has no way to be empty.
    match usize::try_from(k) {
        Ok(0) if input.rank() == 0 => {
            Err(Fault::Argument("k is 0, but must be 1 for a tensor of rank 0".into()).into())
        }
        Ok(k) if k <= size => Ok(super::resized(input, axis, Some(k))),
        _ => Err(Fault::TopK { k, axis, size }.into()),
    }
}

/// Writes the values and their positions. Either may overlap the input, but not the other.
pub fn top_k(input: &View, k: isize, axis: isize, largest: bool, values: &ViewMut, positions: &ViewMut) -> Result<()> {
    let (shape, dtype) = (top_k_shape(input, k, axis)?, input.dtype()?);
    check_result("TopK", dtype, values.dtype()?)?;
    check_result("TopK's positions", DType::I64, positions.dtype()?)?;
    shape::check_destination(values.dims(), &shape)?;
    shape::check_destination(positions.dims(), &shape)?;
    if ranges_overlap(values, positions) {
        return Err(Fault::Argument("the destinations for values and positions overlap".into()).into());
    }
    if values.len() == 0 {
        return Ok(());
    }
    let own = Temporary::if_overlapping(input, if ranges_overlap(input, values) { values } else { positions })?;
    let input = own.as_ref().map_or(*input, |own| own.view());
    let mut lines = Lines::new(&input, super::resolve(&input, axis)?.0, &[values, positions]);
    lines.across = false;

    let (k, read, panels) = (k as usize, Carrier::new(dtype, dtype), lines.panels(dtype.size(), false));
    // Threads share the lines if there are enough, and else each line, in parts long enough to find a good bar.
    let (len, bytes) = (lines.along.len, lines.bytes().saturating_mul(4));
    let shares = pool::threads_for(bytes / (input.len() / len)).min(len / k.saturating_mul(64));
    let shares = if panels.count() < pool::threads_for(bytes) { shares } else { 1 };
    let search = Search { lines: &lines, read, sift: sifter(dtype), k, largest };
    pool::split(panels.count(), if shares > 1 { 0 } else { bytes }, |range| {
        let mut best = search.candidates()?;
        panels.try_for_each(range, &mut |panel| {
            (0..panel.lines).try_for_each(|line| {
                let starts = std::array::from_fn(|i| panel.starts[i].step(line, lines.side.steps[i]));
                // SAFETY: `sift` and `read` are for the input's dtype, and the outputs are apart from it.
                unsafe { search.line(Panel { starts, lines: 1 }, shares, &mut best) }
            })
        })
    })
}

struct Search<'a> {
    lines: &'a Lines,
    read: Carrier,
    sift: Sift,
    k: usize,
    largest: bool,
}

impl Search<'_> {
    fn candidates(&self) -> Result<Candidates> {
        Candidates::new(self.k, self.largest, self.lines.along.len)
    }

    unsafe fn offer(&self, line: Panel, range: Range<usize>, best: &mut Candidates) {
        let mut block = Block::new();
        for range in parts(range, BLOCK) {
            // SAFETY: pieces lie in the input and fit a block.
            unsafe { (self.sift)(best, self.lines.fetch(&self.read, line, range.clone(), block.address()).at, range) };
        }
    }

    /// Searches a line in so many `shares`, each of at least `k` elements, and writes its results.
    unsafe fn line(&self, line: Panel, shares: usize, best: &mut Candidates) -> Result<()> {
        let len = self.lines.along.len;
        best.clear();
        // SAFETY: the ranges lie in the line; each output's line has `k` elements.
        unsafe {
            if shares > 1 {
                let (best, boundary) =
                    (Mutex::new(&mut *best), |share: usize| if share == shares { len } else { len / shares * share });
                pool::split(shares, shares * PARALLEL_BYTES, |numbers| {
                    let mut own = self.candidates()?;
                    self.offer(line, boundary(numbers.start)..boundary(numbers.end), &mut own);
                    best.lock().unwrap_or_else(PoisonError::into_inner).merge(own);
                    Ok(())
                })?;
            } else {
                self.offer(line, 0..len, best);
            }
            let sorted = Ptr::of(best.sorted().as_ptr());
            let fields =
                [(1, offset_of!(Candidate, bits), self.read.widest()), (2, offset_of!(Candidate, position), 8)];
            for (output, field, width) in fields {
                let from = Plane::line(sorted.skip::<u8>(field), size_of::<Candidate>() as isize);
                let to = Plane::line(line.starts[output], self.lines.along.steps[output]);
                TileCopy { from, to, extent: Extent::row(self.k) }.run(width);
            }
        }
        Ok(())
    }
}
