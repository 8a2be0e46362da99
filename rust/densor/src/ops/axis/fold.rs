//! Folds lines in an order that depends on their length alone.
//!
//! A line is cut into at most 64 segments, and those into blocks. Blocks are folded into their segment's total,
//! and segments into the line's, from first to last. Threads share out lines or segments, which changes no bit.

use super::lines::{Lines, MOST_LINES, Panel};
use crate::engine::carrier::{Block, Carrier};
use crate::engine::nest::parts;
use crate::engine::tile::{Extent, Plane};
use crate::error::Result;
use crate::runtime::pool;
use crate::simd::{self, Isa, Kernel};
use crate::view::Ptr;
use arrayvec::ArrayVec;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// Elements in a block.
pub const BLOCK: usize = 1024;
const MOST_SEGMENTS: usize = 64;

/// Gives a range of a panel's elements as contiguous rows of the fold's item, laid out as [`Lines::piece`] says.
pub type Fetch<'a> = dyn FnMut(Range<usize>) -> Plane + 'a;

/// Runs `work` on a total for each of so many lines, each [`Fold::NOTHING`].
#[inline(always)]
pub fn with_totals<F: Fold>(lines: usize, work: impl FnOnce(&mut [F::Total])) {
    let mut totals = ArrayVec::<_, MOST_LINES>::new();
    totals.extend(std::iter::repeat_n(F::NOTHING, lines));
    work(&mut totals);
}

/// The two unsafe methods must agree bit for bit, and are inlined into a [`Kernel`].
pub trait Fold {
    type Total: Copy + Send + Sync;
    const NOTHING: Self::Total;

    fn merge(earlier: Self::Total, later: Self::Total) -> Self::Total;
    /// Merges one line's `block`, which is contiguous at `elements`, into `total`.
    unsafe fn along(total: Self::Total, elements: Ptr, block: Range<usize>) -> Self::Total;
    /// Merges `block` of each line into its total, fetching each group of it once.
    unsafe fn across(totals: &mut [Self::Total], fetch: &mut Fetch, block: Range<usize>);
}

fn segment_len(len: usize) -> usize {
    len.div_ceil(MOST_SEGMENTS).next_multiple_of(2 * BLOCK)
}

fn merge<F: Fold>(totals: &mut [F::Total], later: &[F::Total]) {
    for (total, &later) in totals.iter_mut().zip(later) {
        *total = F::merge(*total, later);
    }
}

struct Segment<'a, 'f, F: Fold> {
    across: bool,
    range: Range<usize>,
    fetch: &'a mut Fetch<'f>,
    totals: &'a mut [F::Total],
    fold: PhantomData<F>,
}

impl<F: Fold> Kernel for Segment<'_, '_, F> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        for block in parts(self.range, BLOCK) {
            // SAFETY: the caller's promise for `fetch`.
            unsafe {
                if self.across {
                    F::across(self.totals, self.fetch, block);
                } else {
                    let rows = (self.fetch)(block.clone());
                    for (line, total) in self.totals.iter_mut().enumerate() {
                        *total = F::along(*total, rows.element(line, 0), block.clone());
                    }
                }
            }
        }
    }
}

/// Folds the segments within `range` of a panel's lines into `totals`, which start as [`Fold::NOTHING`].
///
/// # Safety
/// `fetch` gives valid rows of the fold's item, for as many lines as there are totals.
pub unsafe fn fold<F: Fold>(lines: &Lines, range: Range<usize>, fetch: &mut Fetch, totals: &mut [F::Total]) {
    let mut run = |range, totals: &mut [F::Total]| {
        // SAFETY: the caller's promise.
        unsafe { simd::dispatch(Segment::<F> { across: lines.across, range, fetch, totals, fold: PhantomData }) }
    };
    let mut segments = parts(range, segment_len(lines.along.len));
    run(segments.next().unwrap_or_default(), totals);
    for segment in segments {
        with_totals::<F>(totals.len(), |later| {
            run(segment, later);
            merge::<F>(totals, later);
        });
    }
}

/// Gives `finish` the totals of the segments within `range` of a panel's lines.
unsafe fn fold_panel<F: Fold>(
    lines: &Lines,
    read: &Carrier,
    panel: Panel,
    range: Range<usize>,
    finish: &dyn Fn(&mut [F::Total]),
) {
    let mut block = Block::new();
    // SAFETY: a piece lies in the input and fits a block, and `read` gives the fold's item.
    with_totals::<F>(panel.lines, |totals| unsafe {
        let mut fetch = |range| {
            let (plane, extent) = lines.piece(panel, 0, range);
            read.fetch(plane, extent, false, block.address())
        };
        fold::<F>(lines, range, &mut fetch, totals);
        finish(totals);
    });
}

/// Folds every line to one element of the output. `finish` points to the first total's result.
///
/// # Safety
/// `read` converts the input to the fold's item, and `write` such a result to the output, which is apart.
pub unsafe fn reduce<F: Fold>(
    lines: &Lines,
    read: &Carrier,
    write: &Carrier,
    finish: &(dyn Fn(&mut [F::Total]) -> Ptr + Sync),
) -> Result<()> {
    let (len, panels) = (lines.along.len, lines.panels(read.widest(), lines.is_direct(0, read)));
    let store = |panel: Panel, totals: &mut [F::Total]| {
        let from = Plane::line(finish(totals), size_of::<F::Total>() as isize);
        // SAFETY: the caller's promise; a panel's results fit a block.
        unsafe { write.carry(from, Plane::line(panel.starts[1], lines.side.steps[1]), Extent::row(panel.lines)) };
    };
    let segments = len.div_ceil(segment_len(len));
    if segments == 1 || panels.count() >= 2 * pool::threads_for(lines.bytes()) - 1 {
        return pool::split(panels.count(), lines.bytes(), |range| {
            // SAFETY: the caller's promise.
            panels.for_each(range, &mut |panel| unsafe {
                fold_panel::<F>(lines, read, panel, 0..len, &|totals| store(panel, totals))
            });
            Ok(())
        });
    }

    // Too few panels to share out: share each one's segments.
    let mut all = Vec::new();
    panels.for_each(0..panels.count(), &mut |panel| all.push(panel));
    all.into_iter().try_for_each(|panel| {
        let partial = Mutex::new(vec![F::NOTHING; segments * panel.lines]);
        pool::split(segments, lines.bytes() / panels.count(), |numbers| {
            for (number, range) in parts(0..len, segment_len(len)).enumerate().take(numbers.end).skip(numbers.start) {
                let keep = |totals: &mut [F::Total]| {
                    let mut partial = partial.lock().unwrap_or_else(PoisonError::into_inner);
                    partial[number * panel.lines..][..panel.lines].copy_from_slice(totals);
                };
                // SAFETY: the caller's promise.
                unsafe { fold_panel::<F>(lines, read, panel, range, &keep) };
            }
            Ok(())
        })?;
        let mut partial = partial.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (totals, later) = partial.split_at_mut(panel.lines);
        later.chunks(panel.lines).for_each(|later| merge::<F>(totals, later));
        store(panel, totals);
        Ok(())
    })
}
