//! What picks, what it picks from, and how its values are loaded.

use crate::cpu::{Isa, Ptr};
use crate::layout::Layout;
use crate::memory::{Item, Output, View, snapshot_word};
use crate::types::DType;
use std::ops::Deref;

/// A tensor of positions along one axis, or a mask over as many axes as it has.
#[derive(Clone, Copy, Debug)]
pub struct Selector<'a> {
    pub(super) axis: usize,
    pub(super) label: usize,
    pub(super) view: View<'a>,
}

impl<'a> Selector<'a> {
    /// `label` is the axis as the user counted it, for messages.
    #[doc(hidden)]
    pub fn new(axis: usize, label: usize, view: View<'a>) -> Self {
        Self { axis, label, view }
    }

    pub(crate) fn view(&self) -> View<'a> {
        self.view
    }

    pub(crate) fn is_mask(&self) -> bool {
        matches!(self.view.item(), Item::Number(DType::Bool | DType::U8))
    }

    /// The axes that it indexes.
    pub(crate) fn axes(&self) -> std::ops::Range<usize> {
        self.axis..self.axis.saturating_add(if self.is_mask() { self.view.rank() } else { 1 })
    }
}

/// When positions are checked. Each is always checked again where it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checks {
    /// In a pass of their own, so that a refused call leaves the destination as it was.
    First,
    /// Only as they are used: the destination is new, and is dropped after an error.
    AsUsed,
}

impl Checks {
    pub fn before_writing(output: &Output) -> Self {
        match output {
            Output::Destination(_) => Self::First,
            Output::New(..) => Self::AsUsed,
        }
    }
}

/// What is picked from. Its memory may be out of reach.
#[derive(Clone, Copy)]
pub struct Indexed<'a> {
    pub layout: Layout<'a>,
    pub item: Item,
}

impl<'a> Indexed<'a> {
    pub fn of(view: &View<'a>) -> Self {
        Self { layout: **view, item: view.item() }
    }

    /// As [`View::step`].
    pub fn step(&self, axis: usize) -> isize {
        self.stride(axis).wrapping_mul(self.item.size() as isize)
    }
}

impl<'a> Deref for Indexed<'a> {
    type Target = Layout<'a>;

    fn deref(&self) -> &Layout<'a> {
        &self.layout
    }
}

/// Reads a position of `W` bytes.
#[inline(always)]
pub unsafe fn load_position<const W: usize>(at: Ptr) -> i64 {
    // SAFETY: the caller's promise.
    unsafe { if W == 8 { at.read() } else { at.read::<i32>().into() } }
}

/// A snapshot of one bit for each of `len` bytes, at most 64, that lie `step` apart.
#[inline(always)]
pub unsafe fn truths<S: Isa>(at: Ptr, step: isize, len: usize) -> u64 {
    // SAFETY: the caller's promise that the bytes are readable.
    snapshot_word(unsafe {
        match (step, len) {
            (1, 64) => S::nonzero_bits(at),
            _ => (0..len).fold(0, |bits, i| bits | u64::from(at.step(i, step).read::<u8>() != 0) << i),
        }
    })
}
