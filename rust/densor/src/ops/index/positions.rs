//! Turns tensors of positions into byte offsets.
//!
//! Another thread may rewrite the positions at any time. So each is loaded once, and the offset and the
//! verdict on its range both come from that one load; a batch with a bad position is never used.

use super::Selector;
use super::selection::Selection;
use crate::dtype::DType;
use crate::engine::nest::{Nest, parts};
use crate::error::{Error, Fault, Result};
use crate::runtime::pool;
use crate::simd::{self, Isa, Kernel};
use crate::tuning::BATCH;
use crate::view::{Item, Ptr, View};
use std::ops::Range;

/// What one selector adds to each offset.
struct Term<'a> {
    origin: Ptr,
    /// Steps through the positions, in row-major order of the block that they broadcast to.
    nest: Nest<1>,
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

pub struct Positions<'a>(Vec<Term<'a>>);

impl<'a> Positions<'a> {
    /// The selection must have elements.
    pub fn new(selection: &Selection<'a>) -> Result<Self> {
        let (source, block, mut masks) = (selection.source, &selection.block, selection.masks.iter());
        let terms = selection.selectors.iter().map(|selector| {
            let (origin, mut nest, kind) = match selector.is_mask().then(|| masks.next()).flatten() {
                Some(mask) => {
                    let offsets = mask.offsets()?;
                    let step = if offsets.len() == 1 { 0 } else { size_of::<isize>() as isize };
                    let nest = Nest::new(block, |axis| [if axis + 1 == block.len() { step } else { 0 }]);
                    (Ptr::of(offsets.as_ptr()), nest, Kind::Offsets { _owned: offsets })
                }
                None => {
                    let nest = Nest::new(block, |axis| [selector.view.broadcast_step(axis, block.len())]);
                    let (size, step) = (source.dims()[selector.axis], source.step(selector.axis));
                    (selector.view.origin(), nest, Kind::Positions { selector, size, step })
                }
            };
            nest.merge();
            Ok(Term { origin, nest, kind })
        });
        terms.collect::<Result<_>>().map(Self)
    }

    /// Checks every position, reading each once however often it repeats.
    pub fn check(&self) -> Result<()> {
        for term in &self.0 {
            let Kind::Positions { selector, size, .. } = term.kind else { continue };
            let mut nest = term.nest.clone();
            nest.drop_repeats();
            nest.sort_by_operand(0);
            nest.merge();
            let (count, [step]) = (nest.count(), nest.inner().steps);
            pool::split(count, count.saturating_mul(selector.view.item().size()), |range| {
                let mut inside = true;
                nest.runs(range.clone(), |[offset], len| {
                    let run = Stretch { at: term.origin.at(offset), step, len, size };
                    // SAFETY: the nest spans the positions.
                    inside &= unsafe {
                        match is_wide(&selector.view) {
                            true => simd::dispatch(Check::<8>(run)),
                            false => simd::dispatch(Check::<4>(run)),
                        }
                    };
                });
                if inside { Ok(()) } else { Err(out_of_range(selector, size, &nest, range)) }
            })?;
        }
        Ok(())
    }

    /// Gives `visit` the offsets numbered `range` in batches of at most `batch`, each with the number of its first.
    pub fn visit(&self, range: Range<usize>, batch: usize, visit: &mut dyn FnMut(usize, &[isize])) -> Result<()> {
        let mut offsets = [std::mem::MaybeUninit::<isize>::uninit(); BATCH];
        for part in parts(range, batch) {
            let offsets = &mut offsets[..part.len()];
            offsets.fill(std::mem::MaybeUninit::new(0));
            // SAFETY: just written.
            let offsets = unsafe { offsets.assume_init_mut() };
            self.0.iter().try_for_each(|term| term.add_to(part.clone(), offsets))?;
            visit(part.start, offsets);
        }
        Ok(())
    }
}

impl Term<'_> {
    fn add_to(&self, range: Range<usize>, mut offsets: &mut [isize]) -> Result<()> {
        let ([index_step], mut inside) = (self.nest.inner().steps, true);
        self.nest.runs(range.clone(), |[offset], len| {
            let (at, sums) = (self.origin.at(offset), offsets.split_off_mut(..len).expect("one offset for each"));
            // SAFETY: the nest spans the positions or the offsets.
            unsafe {
                match self.kind {
                    Kind::Offsets { .. } => {
                        (0..len).for_each(|i| sums[i] += at.step(i, index_step).read::<isize>());
                    }
                    Kind::Positions { selector, size, step } => {
                        let run = Stretch { at, step: index_step, len, size };
                        inside &= match is_wide(&selector.view) {
                            true => simd::dispatch(Scale::<8>(run, step, sums)),
                            false => simd::dispatch(Scale::<4>(run, step, sums)),
                        };
                    }
                }
            }
        });
        match self.kind {
            Kind::Positions { selector, size, .. } if !inside => Err(out_of_range(selector, size, &self.nest, range)),
            _ => Ok(()),
        }
    }
}

fn is_wide(positions: &View) -> bool {
    positions.item() == Item::Number(DType::I64)
}

/// Reads a position of `W` bytes.
#[inline(always)]
unsafe fn load<const W: usize>(at: Ptr) -> i64 {
    // SAFETY: the caller's promise.
    unsafe { if W == 8 { at.read() } else { at.read::<i32>().into() } }
}

/// Looks again for the bad position among those numbered `range`.
#[cold]
fn out_of_range(selector: &Selector, size: usize, nest: &Nest<1>, range: Range<usize>) -> Error {
    let mut found = None;
    nest.for_each(range, |[offset]| {
        let at = selector.view.origin().at(offset);
        // SAFETY: the nest spans the positions.
        let index = unsafe { if is_wide(&selector.view) { load::<8>(at) } else { load::<4>(at) } };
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
    /// Gives `each` every position counted from the start, and tells whether all of them were inside the axis.
    #[inline(always)]
    unsafe fn wrap<const W: usize>(self, mut each: impl FnMut(usize, i64)) -> bool {
        let size = self.size as i64;
        // The sign bit of this collects every position that is below 0 or above the last.
        let mut outside = 0;
        let mut visit = |i: usize, step: isize| {
            // SAFETY: the type's promise.
            let position = unsafe { load::<W>(self.at.step(i, step)) };
            let position = position + if position < 0 { size } else { 0 };
            outside |= position | (size - 1).wrapping_sub(position);
            each(i, position);
        };
        // Only a step that the compiler knows is vectorised.
        if self.step == W as isize {
            for i in 0..self.len {
                visit(i, W as isize);
            }
        } else {
            for i in 0..self.len {
                visit(i, self.step);
            }
        }
        outside >= 0
    }
}

struct Check<const W: usize>(Stretch);

impl<const W: usize> Kernel for Check<W> {
    type Output = bool;

    #[inline(always)]
    unsafe fn run<S: Isa>(self) -> bool {
        // SAFETY: the caller's promise.
        unsafe { self.0.wrap::<W>(|_, _| {}) }
    }
}

/// Adds each position times a step to a sum, and checks it.
struct Scale<'a, const W: usize>(Stretch, isize, &'a mut [isize]);

impl<const W: usize> Kernel for Scale<'_, W> {
    type Output = bool;

    #[inline(always)]
    unsafe fn run<S: Isa>(self) -> bool {
        let Self(run, step, sums) = self;
        let sums = &mut sums[..run.len];
        let mut add = |i: usize, offset: i64| sums[i] = sums[i].wrapping_add(offset as isize);
        // SAFETY: the caller's promise.
        unsafe {
            match (u32::try_from(run.size), u32::try_from(step)) {
                // Vector units multiply 32 bits by 32 in one instruction, but not 64 by 64.
                (Ok(_), Ok(step)) => {
                    run.wrap::<W>(|i, position| add(i, (u64::from(position as u32) * u64::from(step)) as i64))
                }
                _ => run.wrap::<W>(|i, position| add(i, position.wrapping_mul(step as i64))),
            }
        }
    }
}
