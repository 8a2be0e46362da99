//! A view of bytes as one slice, for an operation that computes where it reads.

use super::shared_slice::SharedSlice;
use super::view::{Item, View};
use crate::types::DType;

/// The memory from a view's lowest element to its highest, with all that lies between them.
#[derive(Clone, Copy)]
pub struct Span<'a> {
    pub bytes: SharedSlice<'a, u8>,
    /// Where the element at index zero is.
    pub origin: usize,
}

impl<'a> Span<'a> {
    /// That of a view of bytes, unless its owner vouches for the elements alone.
    pub fn of(view: &View<'a>) -> Option<Self> {
        let (low, high) = view.reach();
        let lowest = view.plane(low, 0, 0);
        (lowest.solid && view.item() == Item::Number(DType::U8)).then(|| Self {
            // SAFETY: a solid view lies within a buffer that is readable as a whole.
            bytes: unsafe { SharedSlice::new(lowest.at, (high + 1 - low) as usize) },
            origin: low.unsigned_abs(),
        })
    }
}
