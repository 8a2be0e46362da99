//! The limits that docs/limits.md states.

/// The most axes that a tensor may have.
pub const MAX_RANK: usize = 32;

/// The most tensors that one element-wise program reads.
pub const MAX_TENSORS: usize = 32;

/// The most operations in one expression.
pub const MAX_STEPS: usize = 128;

/// The most elements that one call visits. Only a view that repeats elements can have so many.
pub const MAX_VISITS: usize = 1 << 36;

/// The most pixels along a side of an image.
pub const MAX_SIDE: usize = 1 << 20;
