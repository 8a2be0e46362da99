//! The thresholds of operations along an axis.

/// Interleaved lines from which vectors go across them (`argmax`, `mean`).
pub const ACROSS_LINES: usize = 16;

/// Lines shorter than this are transposed, so that vectors go across them (`argmax-rows`).
pub const SHORT_LINE: usize = 32;

/// Elements below which neighbouring lines do not pay for a panel, and distant ones make it instead (`tiny-axis`).
pub const SMALL_PANEL: usize = 256;

/// Elements that a sort or a top-k reads at a time, unless a sort's line is longer (`top-5`).
pub const RANKED_ELEMENTS: usize = 16 << 10;
