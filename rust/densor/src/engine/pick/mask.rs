//! Finds the true elements of a mask without listing them.
//!
//! One pass counts the true elements of each piece, which tells every thread where its results go. The mask
//! may change before the second pass, so that one never yields more than was counted, and fails on fewer.

use super::compress::Packing;
use super::selector::{Indexed, Selector, truths};
use crate::cpu::{Isa, Ptr, RawKernel, dispatch, pool};
use crate::layout::Loops;
use crate::memory::try_with_capacity;
use crate::tuning::{BATCH, PIECE_BYTES};
use crate::types::{Fault, Result};
use smallvec::SmallVec;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const MOST_PIECES: usize = 256;

pub struct MaskScan {
    mask: Ptr,
    /// Steps through the mask, and through the source beside it.
    loops: Loops<2>,
    len: usize,
    piece_len: usize,
    /// The number of true elements before each piece, and after the last.
    before: SmallVec<[AtomicUsize; 2]>,
}

impl MaskScan {
    /// Counts the mask.
    pub fn new(source: &Indexed, selector: &Selector) -> Result<Self> {
        let (mask, len) = (&selector.view, selector.view.len());
        let row_bytes = (source.len() / len.max(1)).saturating_mul(source.item.size()).max(1);
        let piece_len = (PIECE_BYTES / row_bytes).max(len.div_ceil(MOST_PIECES)).next_power_of_two();
        let before = (0..=len.div_ceil(piece_len)).map(|_| AtomicUsize::new(0)).collect();
        let mut scan = Self { mask: mask.origin(), loops: Loops::default(), len, piece_len, before };
        if len == 0 {
            return Ok(scan);
        }
        scan.loops = Loops::new(mask.dims(), |axis| [mask.step(axis), source.step(selector.axis + axis)]);
        scan.loops.merge();
        pool::split(scan.pieces(), len, |pieces| {
            // SAFETY: the loops spans the mask.
            unsafe { dispatch(Count(&scan, pieces)) };
            Ok(())
        })?;
        let mut total = 0;
        for count in scan.before.iter_mut().map(AtomicUsize::get_mut) {
            total += *count;
            *count = total;
        }
        Ok(scan)
    }

    fn before(&self, piece: usize) -> usize {
        self.before[piece].load(Relaxed)
    }

    pub fn pieces(&self) -> usize {
        self.before.len() - 1
    }

    /// The number of true elements.
    pub fn count(&self) -> usize {
        self.before(self.pieces())
    }

    pub fn len(&self) -> usize {
        self.len
    }

    fn elements(&self, pieces: &Range<usize>) -> Range<usize> {
        pieces.start * self.piece_len..self.len.min(pieces.end * self.piece_len)
    }

    /// Gives `visit` batches of the source offsets that `pieces` pick, each with the number of its first.
    pub fn visit(&self, pieces: Range<usize>, visit: &mut dyn FnMut(usize, &[isize])) -> Result<()> {
        let (mut next, end) = (self.before(pieces.start), self.before(pieces.end));
        let mut bounded = |offsets: &[isize]| {
            if next + offsets.len() <= end && !offsets.is_empty() {
                visit(next, offsets);
            }
            next += offsets.len();
        };
        // SAFETY: the loops spans the mask.
        unsafe { dispatch(Scan(self, self.elements(&pieces), &mut bounded)) };
        if next == end { Ok(()) } else { Err(Fault::IndexChanged.into()) }
    }

    /// Every picked source offset, for a mask that broadcasts with other selectors.
    pub fn offsets(&self) -> Result<Vec<isize>> {
        let mut all = try_with_capacity(self.count())?;
        self.visit(0..self.pieces(), &mut |_, offsets| all.extend_from_slice(offsets))?;
        Ok(all)
    }

    /// Whether [`MaskScan::compress`] suits the mask's layout.
    pub fn compresses(&self) -> bool {
        let inner = self.loops.inner();
        inner.steps[0] == 1 && inner.len >= 64
    }

    /// Copies the `width` bytes at each offset that `pieces` pick to their places in a contiguous result.
    ///
    /// # Safety
    /// `source` is the source's origin; `result` has room for every true element, and is apart.
    pub unsafe fn compress(&self, pieces: Range<usize>, source: Ptr, result: Ptr, width: usize) -> Result<()> {
        let (mut next, end) = (Some(self.before(pieces.start)), self.before(pieces.end));
        self.loops.runs(self.elements(&pieces), |[mask, offset], len| {
            next = next.and_then(|next| {
                let (mask, from, to) = (self.mask.at(mask), source.at(offset), result.skip::<u8>(next * width));
                let packing =
                    Packing { mask, from, step: self.loops.inner().steps[1], len, width, to, room: end - next };
                // SAFETY: the run lies in the mask and the source, and the room in these pieces' part of the result.
                Some(next + unsafe { packing.run() }?)
            });
        });
        if next == Some(end) { Ok(()) } else { Err(Fault::IndexChanged.into()) }
    }
}

/// Counts the true elements of some pieces, each into the entry after its own in `before`.
struct Count<'a>(&'a MaskScan, Range<usize>);

impl RawKernel for Count<'_> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Self(scan, pieces) = self;
        let counts = &scan.before[1..];
        let [step, _] = scan.loops.inner().steps;
        let (mut piece, mut left, mut count) = (pieces.start, scan.piece_len, 0);
        scan.loops.runs(
            scan.elements(&pieces),
            #[inline(always)]
            |[offset, _], mut len| {
                let mut at = scan.mask.at(offset);
                while len > 0 {
                    if left == 0 {
                        counts[piece].store(count, Relaxed);
                        (piece, left, count) = (piece + 1, scan.piece_len, 0);
                    }
                    let part = len.min(left);
                    // SAFETY: bytes of the run.
                    count += unsafe { count_true::<S>(at, step, part) };
                    (at, len, left) = (at.step(part, step), len - part, left - part);
                }
            },
        );
        counts[piece].store(count, Relaxed);
    }
}

/// How many are true of `len` bytes that lie `step` apart.
#[inline(always)]
unsafe fn count_true<S: Isa>(at: Ptr, step: isize, len: usize) -> usize {
    // SAFETY: the caller's promise that the bytes are readable.
    unsafe {
        if step == 0 {
            return len * usize::from(at.read::<u8>() != 0);
        }
        let mut count = truths::<S>(at.step(len / 64 * 64, step), step, len % 64).count_ones() as usize;
        for word in 0..len / 64 {
            count += truths::<S>(at.step(64 * word, step), step, 64).count_ones() as usize;
        }
        count
    }
}

/// Yields the source offsets beside the true elements of a range.
struct Scan<'a>(&'a MaskScan, Range<usize>, &'a mut dyn FnMut(&[isize]));

impl RawKernel for Scan<'_> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Self(scan, elements, flush) = self;
        let [mask_step, source_step] = scan.loops.inner().steps;
        let (mut batch, mut filled) = ([MaybeUninit::<isize>::uninit(); BATCH], 0);
        scan.loops.runs(
            elements,
            #[inline(always)]
            |[mask, source], len| {
                let mut done = 0;
                while done < len {
                    let (at, room) = (scan.mask.at(mask), batch.as_mut_ptr());
                    let first = |done: usize| source + done as isize * source_step;
                    // SAFETY: bytes of the run, and the batch has room for 64 more.
                    unsafe {
                        // This loop makes no call, so that its values stay in registers.
                        while mask_step == 1 && len - done > 64 && filled <= BATCH - 128 {
                            filled += list(
                                truths::<S>(at.skip::<u8>(done), 1, 64),
                                first(done),
                                source_step,
                                room.add(filled),
                            );
                            done += 64;
                        }
                        let bits = truths::<S>(at.step(done, mask_step), mask_step, (len - done).min(64));
                        filled += list(bits, first(done), source_step, room.add(filled));
                        done += 64;
                    }
                    if filled > BATCH - 128 {
                        // SAFETY: the first `filled` are written.
                        flush(unsafe { batch[..filled].assume_init_ref() });
                        filled = 0;
                    }
                }
            },
        );
        // SAFETY: as above.
        flush(unsafe { batch[..filled].assume_init_ref() });
    }
}

/// Writes the offset of each set bit, given the first bit's, and gives their number. It may write up to 64 in any case.
#[inline(always)]
unsafe fn list(mut bits: u64, first: isize, step: isize, mut to: *mut MaybeUninit<isize>) -> usize {
    let count = bits.count_ones() as usize;
    // Two at a time, wanted or not, since a branch for each bit cannot be predicted.
    loop {
        for _ in 0..2 {
            // SAFETY: the caller's promise.
            unsafe {
                to.write(MaybeUninit::new(first.wrapping_add((bits.trailing_zeros() as isize).wrapping_mul(step))));
                to = to.add(1);
            }
            bits &= bits.wrapping_sub(1);
        }
        if bits == 0 {
            return count;
        }
    }
}
