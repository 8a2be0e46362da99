//! The thresholds of the matrix product.
//!
//! The first four decide the order of the additions, and so the last bits. They look at shapes alone.

/// Rows or columns up to which a product is a fold. A GEMM works on at least 8 at a time.
pub const FEW_VECTORS: usize = 4;

/// Elements of a product's three matrices up to which a batch is computed side by side (`products-12`).
pub const TINY_PRODUCT_ELEMS: usize = 1024;

/// Terms of a fold that are summed before they join the total. More would lose digits, and leave L1.
pub const FOLD_DEPTH: usize = 1024;

/// Terms that a GEMM crate is given at once, which it takes in one pass (`matmul-512`).
pub const GEMM_DEPTH: usize = 256;

/// Rows and columns of a GEMM's tile, at most (`matmul-512`, `mask-heads`), and at least when threads need more tiles.
pub const GEMM_TILE: std::ops::RangeInclusive<usize> = 64..=256;

/// Results of a fold's tile, at most, for each vector (`search`).
pub const FOLD_WIDTH: usize = 1024;

/// Elements that a fold, or a batch of tiny products, converts or transposes at once.
pub const PRODUCT_STAGE_ELEMS: usize = 8 << 10;
