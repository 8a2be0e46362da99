//! Turns tensors of positions into byte offsets.
//!
//! Another thread may rewrite the positions at any time. So the offset and the verdict on its range both come
//! from one snapshot of each; a batch with a bad position is never used.

use super::direct::{Direct, List};
use super::selection::Selection;
use super::selector::{Selector, load_position};
use crate::cpu::{Isa, Ptr, RawKernel, dispatch, pool, prefetch_far};
use crate::engine::rectangle::RectangleCopy;
use crate::layout::{Extent, Loops, parts};
use crate::memory::{Item, Plane, Room, View, snapshot};
use crate::tuning::BATCH;
use crate::types::{DType, Error, Fault, Result};
use smallvec::SmallVec;
use std::ops::Range;

/// What one selector adds to each offset.
struct Term<'a> {
    origin: Ptr,
    /// Steps through the positions, in row-major order of the block that they broadcast to.
    loops: Loops<1>,
    kind: Kind<'a>,
}

enum Kind<'a> {
    Positions {
        selector: &'a Selector<'a>,
        size: usize,
        step: isize,
    },
    /// A mask's true elements, as offsets that need no check.
    Offsets {
        _owned: Vec<isize>,
    },
}

pub struct Positions<'a> {
    terms: SmallVec<[Term<'a>; 2]>,
    /// Whether using a batch takes so long that the hardware stops reading the positions ahead.
    exceeds_cache: bool,
}

impl<'a> Positions<'a> {
    /// The selection must have elements.
    pub fn new(selection: &Selection<'a>) -> Result<Self> {
        let (source, block, mut masks) = (selection.source, &selection.block, selection.masks.iter());
        let terms = selection.selectors.iter().map(|selector| {
            let (origin, mut loops, kind) = match selector.is_mask().then(|| masks.next()).flatten() {
                Some(mask) => {
                    let offsets = mask.offsets()?;
                    let step = if offsets.len() == 1 { 0 } else { size_of::<isize>() as isize };
                    let loops = Loops::new(block, |axis| [if axis + 1 == block.len() { step } else { 0 }]);
                    (Ptr::of(offsets.as_ptr()), loops, Kind::Offsets { _owned: offsets })
                }
                None => {
                    let loops = Loops::new(block, |axis| [selector.view.broadcast_step(axis, block.len())]);
                    let (size, step) = (source.dims()[selector.axis], source.step(selector.axis));
                    (selector.view.origin(), loops, Kind::Positions { selector, size, step })
                }
            };
            loops.merge();
            Ok(Term { origin, loops, kind })
        });
        Ok(Self { terms: terms.collect::<Result<_>>()?, exceeds_cache: selection.exceeds_cache() })
    }

    /// Checks every position, reading each once however often it repeats.
    pub fn check(&self) -> Result<()> {
        for term in &self.terms {
            let Kind::Positions { selector, size, .. } = term.kind else { continue };
            let mut loops = term.loops.clone();
            loops.drop_repeats();
            loops.sort_by_operand(0);
            loops.merge();
            let (count, [step]) = (loops.count(), loops.inner().steps);
            pool::split(count, count.saturating_mul(selector.view.item().size()), |range| {
                let mut inside = true;
                loops.runs(range.clone(), |[offset], len| {
                    let run = Stretch { at: term.origin.at(offset), step, len, size };
                    // SAFETY: the loops spans the positions.
                    inside &= unsafe {
                        match is_wide(&selector.view) {
                            true => dispatch(Check::<8>(run)),
                            false => dispatch(Check::<4>(run)),
                        }
                    };
                });
                if inside { Ok(()) } else { Err(out_of_range(selector, size, &loops, range)) }
            })?;
        }
        Ok(())
    }

    /// The positions as one or two contiguous lists of one dtype, if the last is into a contiguous axis of `item`.
    pub fn direct(&self, item: Item) -> Option<Direct> {
        let (last, others) = self.terms.split_last()?;
        let Kind::Positions { selector: Selector { view, .. }, .. } = last.kind else { return None };
        let list = |term: &Term| {
            let Kind::Positions { selector, size, step } = term.kind else { return None };
            let contiguous = term.loops.axes().len() == 1 && term.loops.inner().steps == [view.item().size() as isize];
            (contiguous && selector.view.item() == view.item()).then_some(List { at: term.origin, size, step })
        };
        let outer = match others {
            [] => None,
            [outer] => Some(list(outer)?),
            _ => return None,
        };
        let inner = list(last).filter(|inner| inner.step == item.size() as isize)?;
        Some(Direct { outer, inner, len: last.loops.count(), wide: is_wide(view), exceeds_cache: self.exceeds_cache })
    }

    /// Gives `visit` the offsets numbered `range` in batches of at most `batch`, each with the number of its first.
    pub fn visit(&self, range: Range<usize>, batch: usize, visit: &mut dyn FnMut(usize, &[isize])) -> Result<()> {
        let mut offsets = [std::mem::MaybeUninit::<isize>::uninit(); BATCH];
        // With no term at all, the block is a single point.
        offsets[0].write(0);
        for part in parts(range, batch.min(BATCH)) {
            for (number, term) in self.terms.iter().enumerate() {
                // SAFETY: the first term writes as many offsets as the part has.
                unsafe {
                    term.add_to(part.clone(), Ptr(offsets.as_mut_ptr().cast()), number == 0, self.exceeds_cache)
                }?;
            }
            // SAFETY: as above.
            let offsets = unsafe { offsets[..part.len()].assume_init_ref() };
            visit(part.start, offsets);
        }
        Ok(())
    }
}

impl Term<'_> {
    /// Adds this term to the offsets at `sums`, which has room for `range`, at most a batch. The `first` term writes them.
    unsafe fn add_to(&self, range: Range<usize>, mut sums: Ptr, first: bool, exceeds_cache: bool) -> Result<()> {
        let ([index_step], mut inside) = (self.loops.inner().steps, true);
        self.loops.runs(range.clone(), |[offset], len| {
            let at = self.origin.at(offset);
            // SAFETY: the loops spans the positions or the offsets.
            unsafe {
                match self.kind {
                    Kind::Offsets { .. } => (0..len).for_each(|i| add(sums, i, first, at.step(i, index_step).read())),
                    Kind::Positions { selector, size, step } => {
                        let (mut room, width) = (Room::<[i64; BATCH]>::new(), selector.view.item().size());
                        let own = Plane::line(room.address(), width as isize);
                        RectangleCopy { from: Plane::line(at, index_step), to: own, extent: Extent::row(len) }
                            .run(width);
                        snapshot(own.at);
                        let run = Stretch { at: own.at, step: own.col, len, size };
                        if exceeds_cache && matches!(index_step, 4 | 8) {
                            prefetch_far(at.step(len, index_step), len * index_step as usize);
                        }
                        inside &= match (is_wide(&selector.view), first) {
                            (true, true) => dispatch(Scale::<8, true>(run, step, sums)),
                            (true, false) => dispatch(Scale::<8, false>(run, step, sums)),
                            (false, true) => dispatch(Scale::<4, true>(run, step, sums)),
                            (false, false) => dispatch(Scale::<4, false>(run, step, sums)),
                        };
                    }
                }
            }
            sums = sums.skip::<isize>(len);
        });
        match self.kind {
            Kind::Positions { selector, size, .. } if !inside => Err(out_of_range(selector, size, &self.loops, range)),
            _ => Ok(()),
        }
    }
}

fn is_wide(positions: &View) -> bool {
    positions.item() == Item::Number(DType::I64)
}

/// Looks again for the bad position among those numbered `range`.
#[cold]
fn out_of_range(selector: &Selector, size: usize, loops: &Loops<1>, range: Range<usize>) -> Error {
    let mut found = None;
    loops.for_each(range, |[offset]| {
        let at = selector.view.origin().at(offset);
        // SAFETY: the loops spans the positions.
        let index = unsafe { if is_wide(&selector.view) { load_position::<8>(at) } else { load_position::<4>(at) } };
        if !(-(size as i64)..size as i64).contains(&index) {
            found.get_or_insert(Fault::IndexOutOfRange { index, axis: selector.label, size });
        }
    });
    found.unwrap_or(Fault::IndexChanged).into()
}

/// `len` readable positions, `step` bytes apart, into an axis of `size`.
#[derive(Clone, Copy)]
struct Stretch {
    at: Ptr,
    step: isize,
    len: usize,
    size: usize,
}

impl Stretch {
    /// Folds the positions, each with its number.
    #[inline(always)]
    unsafe fn fold<const W: usize, T>(self, mut state: T, each: impl Fn(T, usize, i64) -> T) -> T {
        // SAFETY: the type's promise.
        unsafe {
            // Only a step that the compiler knows is vectorised.
            if self.step == W as isize {
                for i in 0..self.len {
                    state = each(state, i, load_position::<W>(self.at.skip::<[u8; W]>(i)));
                }
            } else {
                for i in 0..self.len {
                    state = each(state, i, load_position::<W>(self.at.step(i, self.step)));
                }
            }
        }
        state
    }

    /// Negative exactly if `position` is outside the axis.
    #[inline(always)]
    fn verdict(self, position: i64) -> i64 {
        position.wrapping_add(self.size as i64) | (self.size as i64 - 1).wrapping_sub(position)
    }
}

#[inline(always)]
unsafe fn add(sums: Ptr, i: usize, first: bool, offset: i64) {
    let sum = sums.skip::<i64>(i);
    // SAFETY: the caller's promise that there is room, and a sum already unless `first`.
    unsafe { sum.write(if first { offset } else { sum.read::<i64>().wrapping_add(offset) }) }
}

/// Whether every position is inside the axis.
struct Check<const W: usize>(Stretch);

impl<const W: usize> RawKernel for Check<W> {
    type Output = bool;
    const WIDEST: bool = true;

    #[inline(always)]
    unsafe fn run<S: Isa>(self) -> bool {
        let run = self.0;
        // SAFETY: the caller's promise.
        unsafe {
            if W == 8 {
                return run.fold::<W, _>(0, |all, _, position| all | run.verdict(position)) >= 0;
            }
            // A position is as exceeds_cache inside as its complement is, so one maximum covers both ends.
            (run.fold::<W, _>(0, |most: i32, _, position| most.max(position as i32).max(!(position as i32))) as usize)
                < run.size
        }
    }
}

/// Adds each position times a step to a sum, or writes it if `FIRST`, and tells whether all were inside the axis.
struct Scale<const W: usize, const FIRST: bool>(Stretch, isize, Ptr);

impl<const W: usize, const FIRST: bool> RawKernel for Scale<W, FIRST> {
    type Output = bool;
    const WIDEST: bool = true;

    #[inline(always)]
    unsafe fn run<S: Isa>(self) -> bool {
        let Self(run, step, sums) = self;
        // SAFETY: the caller's promise.
        unsafe {
            // Vector units do twice as much in 32 bits, and have no product of 64 bits by 64.
            if let (Ok(size), Ok(step)) = (i32::try_from(run.size), u32::try_from(step)) {
                let verdicts = |all: i64, i, position: i64| {
                    let wrapped = position + (i64::from(size) & (position >> 63));
                    add(sums, i, FIRST, (u64::from(wrapped as u32) * u64::from(step)) as i64);
                    all | run.verdict(position)
                };
                let greatest = |most: u32, i, position: i64| {
                    let wrapped = (position as i32 + (size & (position as i32 >> 31))) as u32;
                    add(sums, i, FIRST, (u64::from(wrapped) * u64::from(step)) as i64);
                    most.max(wrapped)
                };
                return if W == 8 {
                    run.fold::<W, _>(0, verdicts) >= 0
                } else {
                    run.fold::<W, _>(0, greatest) < size as u32
                };
            }
            let verdicts = |all: i64, i, position: i64| {
                add(sums, i, FIRST, (position + (run.size as i64 & (position >> 63))).wrapping_mul(step as i64));
                all | run.verdict(position)
            };
            run.fold::<W, _>(0, verdicts) >= 0
        }
    }
}
