//! Folds lines in an order that depends on their length alone.
//!
//! A line is cut into at most 64 segments, and those into blocks. Blocks are folded into their segment's total,
//! and segments into the line's, from first to last. Threads share out lines or segments, which changes no bit.

use super::panels::{BLOCK, PerLine};
use super::reader::{Reader, Rows, Source};
use crate::cpu::{pool, vectorised_once};
use crate::layout::parts;
use crate::memory::{Block, SharedSlice};
use crate::types::{Number, Result};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

const MOST_SEGMENTS: usize = 64;

/// [`Fold::along`] and [`Fold::across`] must agree bit for bit. Both are `#[inline(always)]`, to be vectorised.
pub trait Fold {
    type Item: Number;
    type Total: Copy + Send + Sync;
    const NOTHING: Self::Total;
    /// Whether a line's total is the same wherever it is cut.
    const EXACT: bool;

    /// Whether no later element can change `total`.
    #[inline(always)]
    fn is_settled(_total: Self::Total) -> bool {
        false
    }

    fn merge(earlier: Self::Total, later: Self::Total) -> Self::Total;
    /// Merges one line's `block`, which starts at position `first`, into `total`.
    fn along(total: Self::Total, block: SharedSlice<Self::Item>, first: usize) -> Self::Total;
    /// Merges `block` of each line into its total, fetching each [group](super::panels::GROUP) of it once.
    fn across(totals: &mut [Self::Total], reader: &mut Reader<Self::Item>, block: Range<usize>);
}

#[inline]
pub fn segment_len(len: usize) -> usize {
    len.div_ceil(MOST_SEGMENTS).max(1).next_multiple_of(2 * BLOCK)
}

/// Merges each row, which starts at the block boundary `first` of its line, into its total.
#[inline(never)]
pub fn along<F: Fold>(rows: Rows<F::Item>, first: usize, totals: &mut [F::Total]) {
    vectorised_once(
        #[inline(always)]
        || {
            for (line, total) in totals.iter_mut().enumerate() {
                for block in parts(0..rows.extent.cols, BLOCK) {
                    if F::is_settled(*total) {
                        break;
                    }
                    *total = F::along(*total, rows.row(line).slice(block.clone()), first + block.start);
                }
            }
        },
    );
}

/// The total of each of a panel's lines.
pub fn panel<F: Fold>(source: &Source<F::Item>, totals: &mut [F::Total]) -> Result<()> {
    by_segments::<F>(source.panel.len(), source.panel.shared_bytes, totals, &|segment, totals| {
        let mut blocks = [const { Block::new() }; 2];
        let mut reader = Reader::new(source, &mut blocks);
        for block in parts(segment, BLOCK) {
            match source.panel.across {
                true => vectorised_once(
                    #[inline(always)]
                    || F::across(totals, &mut reader, block),
                ),
                false => along::<F>(reader.fetch(block.clone()), block.start, totals),
            }
        }
        Ok(())
    })
}

type Segment<'a, Total> = dyn Fn(Range<usize>, &mut [Total]) -> Result<()> + Sync + 'a;

/// Has `fold` fold each segment of lines of `len`, and merges them into `totals`, which start as [`Fold::NOTHING`].
/// Threads share the segments as `bytes` deserves.
#[inline]
pub fn by_segments<F: Fold>(len: usize, bytes: usize, totals: &mut [F::Total], fold: &Segment<F::Total>) -> Result<()> {
    if len <= segment_len(0) { fold(0..len, totals) } else { in_several::<F>(len, bytes, totals, fold) }
}

#[inline(never)]
fn in_several<F: Fold>(len: usize, bytes: usize, totals: &mut [F::Total], fold: &Segment<F::Total>) -> Result<()> {
    let (threads, lines) = (pool::threads_for(bytes), totals.len());
    // An exact fold is cut only for the threads' sake, since each segment starts from nothing.
    let least = if F::EXACT { len.div_ceil(4 * threads - 3).next_multiple_of(BLOCK) } else { 0 };
    let size = segment_len(len).max(least);
    let segment = |number: usize| number * size..len.min((number + 1) * size);
    let merge = |totals: &mut [F::Total], later: &[F::Total]| {
        totals.iter_mut().zip(later).for_each(|(total, &later)| *total = F::merge(*total, later));
    };
    if threads == 1 || len <= size {
        fold(segment(0), totals)?;
        let mut later = PerLine::empty();
        for number in 1..len.div_ceil(size) {
            fold(segment(number), later.fill(lines, |_| F::NOTHING))?;
            merge(totals, &later);
        }
        return Ok(());
    }
    let partial = Mutex::new(vec![F::NOTHING; len.div_ceil(size) * lines]);
    pool::split(len.div_ceil(size), bytes, |numbers| {
        let mut own = PerLine::empty();
        for number in numbers {
            fold(segment(number), own.fill(lines, |_| F::NOTHING))?;
            partial.lock().unwrap_or_else(PoisonError::into_inner)[number * lines..][..lines].copy_from_slice(&own);
        }
        Ok(())
    })?;
    let partial = partial.into_inner().unwrap_or_else(PoisonError::into_inner);
    totals.copy_from_slice(&partial[..lines]);
    partial[lines..].chunks(lines).for_each(|later| merge(totals, later));
    Ok(())
}
