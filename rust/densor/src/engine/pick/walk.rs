//! Orders and shares out the loops of an advanced index.

use super::batch::{ALL, Batch, Transfer};
use super::mask::MaskScan;
use super::positions::Positions;
use super::selection::Selection;
use super::selector::Checks;
use crate::cpu::{LINE, Ptr, pool};
use crate::layout::{Axis, Loops};
use crate::memory::{Item, View};
use crate::tuning::{BATCH, PIECE_BYTES};
use crate::types::{DType, Result, Shape};
use std::ops::Range;

/// Where the offsets come from, in pieces that threads can take.
#[expect(clippy::large_enum_variant, reason = "a call has one, on the stack")]
enum Picks<'a> {
    Mask(&'a MaskScan),
    Positions { positions: Positions<'a>, count: usize, batch: usize },
}

impl Picks<'_> {
    fn pieces(&self) -> usize {
        match self {
            Self::Mask(scan) => scan.pieces(),
            Self::Positions { count, batch, .. } => count.div_ceil(*batch),
        }
    }

    fn visit(&self, pieces: Range<usize>, visit: &mut dyn FnMut(usize, &[isize])) -> Result<()> {
        match *self {
            Self::Mask(scan) => scan.visit(pieces, visit),
            Self::Positions { ref positions, count, batch } => {
                positions.visit(pieces.start * batch..count.min(pieces.end * batch), batch, visit)
            }
        }
    }
}

/// The loops around and inside the one over the offsets.
struct PickLoops<'a> {
    origin: Ptr,
    item: Item,
    other: &'a View<'a>,
    transfer: Transfer,
    /// Steps through the other tensor as the offsets go by.
    block: Loops<1>,
    /// The source's finest axis, if no selector indexes it.
    run: Axis<2>,
    /// The remaining axes.
    rest: Loops<2>,
    exceeds_cache: bool,
}

impl<'a> PickLoops<'a> {
    fn new(selection: &Selection<'a>, origin: Ptr, other: &'a View<'a>, transfer: Transfer) -> Self {
        let Selection { source, block, block_at, .. } = selection;
        let other_step = |axis: usize| other.broadcast_step(axis, selection.shape.len());
        let sizes: Shape = selection.rest.iter().map(|&axis| source.dims()[axis]).collect();
        let mut rest = Loops::new(&sizes, |i| {
            [source.step(selection.rest[i]), other_step(if i < *block_at { i } else { i + block.len() })]
        });
        rest.sort_by_operand(0);
        rest.merge();
        let indexed = selection.selectors.iter().flat_map(|selector| selector.axes());
        let finest = indexed.map(|axis| source.step(axis).unsigned_abs()).filter(|&step| step != 0).min();
        let inside = finest.is_none_or(|finest| rest.inner().steps[0].unsigned_abs() < finest);
        let run = if inside { rest.take(0) } else { Axis::UNIT };
        let mut block = Loops::new(block, |axis| [other_step(block_at + axis)]);
        block.merge();
        Self { origin, item: source.item, other, transfer, block, run, rest, exceeds_cache: selection.exceeds_cache() }
    }

    /// Transfers at `offsets`, of which the first is number `first`, for the points `rest` of the remaining axes.
    unsafe fn transfer(&self, rest: Range<usize>, owned: (u32, u32), first: usize, mut offsets: &[isize]) {
        let [other_step] = self.block.inner().steps;
        self.block.runs(first..first + offsets.len(), |[in_block], len| {
            let offsets = offsets.split_off(..len).expect("one offset for each point");
            self.rest.runs(rest.clone(), |[picked, other], len| {
                let (picked, other) = (self.origin.at(picked), self.other.origin().at(other + in_block));
                let repeat = Axis { len, ..self.rest.inner() };
                let batch = Batch {
                    picked,
                    offsets,
                    other,
                    other_step,
                    run: self.run,
                    repeat,
                    owned,
                    exceeds_cache: self.exceeds_cache,
                };
                // SAFETY: offsets are checked, the nests span both tensors, and the caller vouches for the rest.
                unsafe { self.transfer.apply(batch, self.item) };
            });
        });
    }
}

/// Applies `transfer` between each selected element and its counterpart in `other`.
///
/// # Safety
/// `origin` is that of the selection's source, unless the transfer only locates.
/// `other` broadcasts to the selection's shape. Whichever side `transfer` writes is writable, has distinct
/// elements of the right item, and is apart from the other side and from the selectors.
pub unsafe fn walk(selection: &Selection, origin: Ptr, other: &View, transfer: Transfer, checks: Checks) -> Result<()> {
    if selection.shape.contains(&0) {
        return Ok(());
    }
    let (item, size) = (selection.source.item, other.item().size());
    let loops = PickLoops::new(selection, origin, other, transfer);
    let (count, rests, run_bytes) = (loops.block.count(), loops.rest.count(), loops.run.len.saturating_mul(size));
    // A scattered element costs about as much as 32 contiguous bytes do, and a long row a cache line more on each side.
    let cost = if run_bytes > LINE { run_bytes.saturating_add(LINE) } else { run_bytes.max(16) };
    let mut bytes = (count * rests).saturating_mul(cost).saturating_mul(2);

    // Whether each offset picks one contiguous run, and those follow each other in the other tensor.
    let packed = loops.block.axes().len() == 1
        && loops.block.inner().steps == [run_bytes as isize]
        && rests == 1
        && (loops.run.len == 1 || loops.run.steps == [size as isize; 2]);

    let picks = match (selection.selectors, &selection.masks[..]) {
        ([_], [scan]) => {
            bytes = bytes.saturating_add(scan.len());
            let plain = transfer == Transfer::Read && item != Item::Number(DType::Bool) && run_bytes <= LINE;
            if plain && packed && scan.compresses() {
                // SAFETY: `other` is contiguous, with one run for each true element.
                return pool::split(scan.pieces(), bytes, |pieces| unsafe {
                    scan.compress(pieces, origin, other.origin(), run_bytes)
                });
            }
            Picks::Mask(scan)
        }
        _ => {
            let positions = Positions::new(selection)?;
            if checks == Checks::First {
                positions.check()?;
            }
            // SAFETY: the caller's promise. Each element of a result has one writer, and one thread does all the adding.
            let finish = |range| unsafe {
                positions.visit(range, BATCH, &mut |first, offsets| loops.transfer(0..1, ALL, first, offsets))
            };
            match (transfer, positions.direct(item).filter(|_| packed && loops.run.len == 1)) {
                (Transfer::Add(dtype), Some(direct)) => {
                    // SAFETY: as above.
                    return finish(unsafe { direct.add(origin, other.origin(), dtype) }..count);
                }
                (Transfer::Read, Some(direct)) if item != Item::Number(DType::Bool) => {
                    return pool::split(count.div_ceil(BATCH), bytes, |batches| {
                        let range = batches.start * BATCH..count.min(batches.end * BATCH);
                        // SAFETY: as above.
                        finish(unsafe { direct.read(origin, other.origin(), range.clone()) }..range.end)
                    });
                }
                _ => {}
            }
            Picks::Positions { positions, count, batch: (PIECE_BYTES / 2 / run_bytes).clamp(1, BATCH) }
        }
    };

    // One batch of offsets serves a group of the remaining points, few enough to stay in cache between batches.
    let group = (PIECE_BYTES / count.saturating_mul(run_bytes)).clamp(16.min(rests), rests);
    let (groups, pieces) = (rests.div_ceil(group), picks.pieces());
    let visit = |number: usize, pieces: Range<usize>| {
        let rest = number * group..rests.min((number + 1) * group);
        // SAFETY: the caller's promise. The splits below give each written element to one thread.
        picks.visit(pieces, &mut |first, offsets| unsafe { loops.transfer(rest.clone(), ALL, first, offsets) })
    };
    let may_repeat = matches!((transfer, &picks), (Transfer::Write | Transfer::Add(_), Picks::Positions { .. }));
    let threads = pool::threads_for(bytes);
    if !may_repeat {
        pool::split(groups * pieces, bytes, |units| {
            (units.start / pieces..units.end.div_ceil(pieces)).try_for_each(|number| {
                let first = number * pieces;
                visit(number, units.start.max(first) - first..units.end.min(first + pieces) - first)
            })
        })
    } else if groups >= threads || !transfer.has_long_rows(loops.run, item) {
        pool::split(groups, bytes, |mut numbers| numbers.try_for_each(|number| visit(number, 0..pieces)))
    } else {
        // Every thread reads all positions in order, and writes the rows that hash to it.
        pool::split(threads, bytes, |owners| {
            let owned = (((owners.start << 32) / threads) as u32, ((owners.end << 32) / threads - 1) as u32);
            // SAFETY: the caller's promise; equal offsets have one owner.
            picks.visit(0..pieces, &mut |first, offsets| unsafe { loops.transfer(0..rests, owned, first, offsets) })
        })
    }
}
