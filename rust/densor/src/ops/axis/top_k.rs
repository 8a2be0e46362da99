//! The `k` greatest or least elements of each line, best first. Ties go to the lower position, and NaN is greatest.

use super::call::AxisCall;
use super::candidates::{Candidate, Candidates, Sift, sifter};
use super::fold::BLOCK;
use super::lines::{Lines, Panel};
use crate::cpu::{Ptr, pool};
use crate::engine::{RectangleCopy, Staging, Temporary};
use crate::layout::{Extent, parts};
use crate::memory::{Block, Plane};
use crate::tuning::PARALLEL_BYTES;
use crate::types::{Result, argument};
use std::mem::offset_of;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

pub fn top_k(call: &AxisCall) -> Result<()> {
    let (input, values, k, largest, dtype) = (&call.input, &call.values, call.count, call.flag, call.input.dtype()?);
    let positions = &call.positions.ok_or_else(|| argument("the positions have no destination"))?;
    let own = Temporary::if_overlapping(input, if input.overlaps(values) { values } else { positions })?;
    let input = own.as_ref().map_or(*input, |own| own.view());
    let mut lines = Lines::new(&input, call.axis, &[values, positions]);
    lines.across = false;

    let (k, read, panels) = (k as usize, Staging::new(dtype, dtype), lines.panels(dtype.size(), false));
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
    read: Staging,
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
                RectangleCopy { from, to, extent: Extent::row(self.k) }.run(width);
            }
        }
        Ok(())
    }
}
