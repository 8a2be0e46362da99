//! A caller's memory, which other threads may write at any time, and our own.

mod output;
mod plane;
mod scratch;
mod shared_slice;
mod snapshot;
mod span;
mod view;

pub use output::*;
pub use plane::*;
pub use scratch::*;
pub use shared_slice::*;
pub use snapshot::*;
pub use span::*;
pub use view::*;
