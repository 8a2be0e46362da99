//! A batch of picked offsets, and what happens at each.

use crate::cpu::{LINE, Ptr};
use crate::layout::Axis;
use crate::memory::Item;
use crate::types::DType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    /// From the picked element to the other tensor.
    Read,
    /// From the other tensor to the picked element.
    Write,
    /// Adds the other tensor's element to the picked one.
    Add(DType),
    /// Writes the picked element's address to the other tensor, as i64.
    Locate,
}

/// Three loops: `repeat`, then the offsets, then `run`. Steps are for the picked side, then the other.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub picked: Ptr,
    /// At most [`BATCH`](crate::tuning::BATCH).
    pub offsets: &'a [isize],
    pub other: Ptr,
    /// From one offset's element of the other tensor to the next one's.
    pub other_step: isize,
    pub run: Axis<2>,
    pub repeat: Axis<2>,
    /// For [long rows](Transfer::has_long_rows): skips the offsets whose 32-bit hash is not from the first to the second of these.
    pub owned: (u32, u32),
    /// Whether the picked elements are unlikely to be in a core's own caches.
    pub exceeds_cache: bool,
}

/// The [`Batch::owned`] of a thread that shares its rows with no other.
pub const ALL: (u32, u32) = (0, u32::MAX);

impl Transfer {
    /// Whether each offset starts a contiguous row that is worth a call of its own.
    pub fn has_long_rows(self, run: Axis<2>, item: Item) -> bool {
        let suits = match (self, item) {
            (Self::Add(dtype), _) => dtype == dtype.compute(),
            (Self::Locate, _) | (_, Item::Number(DType::Bool)) => false,
            _ => true,
        };
        suits && run.steps == [item.size() as isize; 2] && run.len * item.size() > LINE
    }
}

impl Batch<'_> {
    /// The first of the cache lines that a turn picks from, and how many each of its `parts` should ask for. That is
    /// none unless it needs most of them.
    #[inline(never)]
    pub fn dense_lines(&self, parts: usize) -> (isize, usize) {
        let (low, high) =
            self.offsets.iter().fold((isize::MAX, isize::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        let lines = high.abs_diff(low) / LINE + 1;
        if lines <= self.offsets.len() { (low, lines.div_ceil(parts)) } else { (0, 0) }
    }
}
