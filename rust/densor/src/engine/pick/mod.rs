//! Reads, writes or adds at the elements that positions and masks pick.
//!
//! A `Selection` works out the result's shape. Positions or a mask then yield the checked byte offsets of the picked
//! elements in small batches, and a `Transfer` works on each.

mod batch;
mod columns;
mod compress;
mod direct;
mod drivers;
mod mask;
mod positions;
mod rows;
mod selection;
mod selector;
mod transfer;
mod walk;

pub use drivers::*;
pub use selector::Selector;
