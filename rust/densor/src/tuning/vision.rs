//! Thresholds for images. None changes a result.

/// The most bytes of a row, before or after resizing, in one strip. 32 such rows are held three times over, in L2.
pub const STRIP_BYTES: usize = 3072;
/// The fewest columns of a strip, so that neighbouring strips share a small part of their source pixels.
pub const STRIP_COLUMNS: usize = 16;
/// Narrows a strip whose window has so many rows that it would hold more than this.
pub const WINDOW_BYTES: usize = 1 << 18;
/// A band resizes some of its neighbour's rows again, so there are only enough to even out the threads (`classify`).
pub const TILES_PER_THREAD: usize = 2;
/// A byte that is resized takes about as long as so many that are copied.
pub const RESIZE_COST: usize = 4;
