//! Folds lines in an order that depends on their length alone.
//!
//! A line is cut into at most 64 segments, and those into blocks. Blocks are folded into their segment's total,
//! and segments into the line's, from first to last. Threads share out lines or segments, which changes no bit.

use super::lines::{Lines, MOST_LINES, Panel, Panels};
use crate::cpu::{Isa, Ptr, RawKernel, dispatch, pool};
use crate::engine::Staging;
use crate::layout::{Extent, parts};
use crate::memory::{Block, Plane};
use crate::types::Result;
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
fn with_totals<F: Fold>(lines: usize, work: impl FnOnce(&mut [F::Total])) {
    let mut totals = ArrayVec::<_, MOST_LINES>::new();
    totals.extend(std::iter::repeat_n(F::NOTHING, lines));
    work(&mut totals);
}

/// The two unsafe methods must agree bit for bit, and are inlined into a [`RawKernel`].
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

impl<F: Fold> RawKernel for Segment<'_, '_, F> {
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
        unsafe { dispatch(Segment::<F> { across: lines.across, range, fetch, totals, fold: PhantomData }) }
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

/// Has `fold` fold ranges of a panel's lines as [`fold`] does, and gives `finish` their totals.
/// Threads share the segments as work of `bytes` deserves, which is 0 to keep them to this one.
pub fn fold_shared<F: Fold>(
    lines: &Lines,
    panel: Panel,
    bytes: usize,
    fold: &(impl Fn(Range<usize>, &mut [F::Total]) + Sync),
    finish: &mut dyn FnMut(&mut [F::Total]),
) -> Result<()> {
    let (len, count) = (lines.along.len, panel.lines);
    if bytes == 0 {
        with_totals::<F>(count, |totals| {
            fold(0..len, totals);
            finish(totals);
        });
        return Ok(());
    }
    let segments: Vec<_> = parts(0..len, segment_len(len)).collect();
    let partial = Mutex::new(vec![F::NOTHING; segments.len() * count]);
    pool::split(segments.len(), bytes, |numbers| {
        for number in numbers {
            with_totals::<F>(count, |totals| {
                fold(segments[number].clone(), totals);
                partial.lock().unwrap_or_else(PoisonError::into_inner)[number * count..][..count]
                    .copy_from_slice(totals);
            });
        }
        Ok(())
    })?;
    let mut partial = partial.into_inner().unwrap_or_else(PoisonError::into_inner);
    let (totals, later) = partial.split_at_mut(count);
    later.chunks(count).for_each(|later| merge::<F>(totals, later));
    finish(totals);
    Ok(())
}

/// Calls `work` on each panel, with the bytes to give [`fold_shared`]. Threads share the panels, if there are enough.
pub fn for_each_panel(
    lines: &Lines,
    panels: &Panels,
    bytes: usize,
    work: &(dyn Fn(Panel, usize) -> Result<()> + Sync),
) -> Result<()> {
    let len = lines.along.len;
    let shared = len > segment_len(len) && panels.count() < 2 * pool::threads_for(bytes) - 1;
    let (between, within) = if shared { (0, bytes / panels.count()) } else { (bytes, 0) };
    pool::split(panels.count(), between, |range| panels.try_for_each(range, &mut |panel| work(panel, within)))
}

/// Folds `range` of a panel of the input.
///
/// # Safety
/// `read` converts the input to the fold's item, and the panel's pieces fit a block unless they are direct.
pub unsafe fn fold_input<F: Fold>(
    lines: &Lines,
    read: &Staging,
    panel: Panel,
    range: Range<usize>,
    totals: &mut [F::Total],
) {
    let mut block = Block::new();
    // SAFETY: the caller's promise.
    unsafe { fold::<F>(lines, range, &mut |range| lines.fetch(read, panel, range, block.address()), totals) }
}

/// Folds every line to one element of the output. `finish` points to the first total's result.
///
/// # Safety
/// `read` converts the input to the fold's item, and `write` such a result to the output, which is apart.
pub unsafe fn reduce<F: Fold>(
    lines: &Lines,
    read: &Staging,
    write: &Staging,
    finish: &(dyn Fn(&mut [F::Total]) -> Ptr + Sync),
) -> Result<()> {
    let panels = lines.panels(read.widest(), lines.is_direct(0, read));
    // SAFETY: the caller's promise; a panel's results fit a block.
    for_each_panel(lines, &panels, lines.bytes(), &|panel, bytes| unsafe {
        let fold = |range, totals: &mut [F::Total]| fold_input::<F>(lines, read, panel, range, totals);
        fold_shared::<F>(lines, panel, bytes, &fold, &mut |totals| {
            let from = Plane::line(finish(totals), size_of::<F::Total>() as isize);
            write.carry(from, Plane::line(panel.starts[1], lines.side.steps[1]), Extent::row(panel.lines));
        })
    })
}
