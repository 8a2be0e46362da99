//! Thresholds for warps and regions.

/// The most columns in a tile of a warp, whose scratch is in L1 (`page`).
pub const WARP_COLUMNS: usize = 256;
/// The rows in a tile. Under a quarter turn they read the same cache lines of the source.
pub const WARP_ROWS: usize = 16;
/// A pixel that is warped takes about as long as so many bytes that are copied (`face`).
pub const WARP_COST: usize = 40;
/// Pixels of a mask that are read at a time. They are several rows, so that a transposed one is read by blocks.
pub const REGION_BAND_PIXELS: usize = 1 << 15;
