//! PyTorch's advanced indexing, on a view to which integers, slices and new axes have been applied.

mod advanced;

pub use advanced::*;
