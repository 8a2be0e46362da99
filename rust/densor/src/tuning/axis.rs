//! The thresholds of operations along an axis.

/// Interleaved lines from which vectors go across them (`argmax`, `mean`).
pub const ACROSS_LINES: usize = 16;

/// Lines shorter than this are transposed, so that vectors go across them (`argmax-rows`).
pub const SHORT_LINE: usize = 32;

/// Elements below which neighbouring lines do not pay for a panel, and distant ones make it instead (`tiny-axis`).
pub const SMALL_PANEL: usize = 256;

/// Elements that a sort or a top-k reads at a time, unless a sort's line is longer (`top-5`).
pub const RANKED_ELEMENTS: usize = 16 << 10;

/// Bytes of a whole tensor that are put in order, or cast, at a time (`sum-all-reversed`).
pub const FLAT_BYTES: usize = 128 << 10;

/// The longest line that a network sorts, and the fewest lines that it sorts together (`sort-rows`).
pub const NETWORK_LEN: usize = 256;
pub const NETWORK_LINES: usize = 8;

/// The shortest line that is sorted by radix (`sort`).
pub const RADIX_LEN: usize = 768;

/// The shortest line whose sort threads share (`sort`).
pub const SHARED_SORT_LEN: usize = 16 << 10;

/// Top-k sorts a line that is at most so many times `k`: by a network (`top-2`, `top-8`), and otherwise (`sort-500`).
pub const NETWORK_TOP_RATIO: usize = 64;
pub const SORTED_TOP_RATIO: usize = 8;

/// The sizes of a reduced axis, and of all that follows it, for which lines are regrouped (`tiny-axis`, `max-middle-3`).
pub const REGROUPED_AXIS: std::ops::RangeInclusive<usize> = 1..=64;
pub const REGROUPED_INNER: std::ops::Range<usize> = 2..128;
