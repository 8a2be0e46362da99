//! The thresholds of the pool, copies, element-wise operations and indexing.

use std::ops::Range;

/// Bytes read and written from which a call shares its work with the pool (`clamp-64k`, `mask-rows`).
pub const PARALLEL_BYTES: usize = 384 << 10;

/// Bytes that each thread must get, so that a large machine wakes few threads for a middling call.
pub const BYTES_PER_THREAD: usize = 192 << 10;

/// Bytes that a thread claims at least (`clamp-1m`, `mask-rows`).
pub const CLAIM_BYTES: usize = 256 << 10;

/// Bytes that the caller gets through before a waiting helper has begun (`mask-rows`, `clamp-boxes`).
pub const LEAD_BYTES: usize = 64 << 10;

/// Bytes in a piece of work that is never divided between threads.
pub const PIECE_BYTES: usize = 128 << 10;

/// Result bytes from which a plain copy's stores bypass the cache (`copy-large`). A computed result's never do: they
/// would need a block between, and that took up to twice as long (`clamp-32m`, `pixels`, `normalize`).
pub const STREAM_BYTES: usize = 20 << 20;

/// The same for a transpose, whose scattered stores gain from it sooner (`reverse-2048`, `reverse-large`).
pub const STREAM_TRANSPOSE_BYTES: usize = 12 << 20;

/// The least bytes in a streamed row, unless the next continues it. The part lines at its ends go through the cache.
pub const STREAM_ROW_BYTES: usize = 1 << 10;

/// Result bytes from which a transpose prefetches, which only slows one whose data is in cache (`reverse-3d`, `reverse-f64`).
pub const PREFETCH_TRANSPOSE_BYTES: usize = 10 << 20;

/// Rows that lie a multiple of this apart share so few of a cache's sets that they evict each other (`reverse-1024`).
pub const CROWDING_BYTES: usize = 1 << 10;

/// Bytes from which a new tensor asks for huge pages, as NumPy's do (`mask`, `totensor`).
pub const HUGE_PAGE_BYTES: usize = 4 << 20;

/// Bytes of a block that is converted or gathered on its way to a kernel; several share L1 (`pixels`).
pub const STAGE_BYTES: usize = 8 << 10;

/// The least and most bytes of a tile that needs no staging (`clamp-1m`, `mean-rows`).
pub const DIRECT_BYTES: Range<usize> = 64 << 10..256 << 10;

/// An inner axis shorter than this is laid end to end, so that kernels see long runs (`clamp-boxes`, `clamp-inner-85`).
pub const SHORT_AXIS: usize = 128;

/// Elements up to which a triangle's mask is written out, so that a matrix's short rows merge into one (`triangles-4`).
pub const SMALL_MATRIX: usize = 16 << 10;

/// Bytes of a tile that is transposed straight to its place. Long runs on both sides matter more than L1 (`reverse-f64`).
pub const TRANSPOSE_BYTES: usize = 256 << 10;

/// Rows shorter than this are transposed as single, wide elements (`heads-merge`, `heads-large`).
pub const WIDE_ELEMENT_BYTES: usize = 2 << 10;

/// The source columns that such a transpose reads at a time (`heads-merge`).
pub const WIDE_COLS: usize = 32;

/// Bytes from which a kernel first steps to an aligned destination address (`clamp-16k`).
pub const ALIGN_BYTES: usize = 2 << 10;

/// Offsets that indexing computes at a time (`elements`, `pairs`).
pub const BATCH: usize = 1024;

/// Bytes that positions can span from which the picked elements are prefetched (`pairs`, `elements-f64`).
pub const CACHED_PICK_BYTES: usize = 3 << 20;

/// How many elements ahead.
pub const PICKS_AHEAD: usize = 96;

/// How many elements ahead a loop over single picks prefetches its lists of positions (`pairs`, `scatter-add`).
pub const LISTS_AHEAD: usize = 256;

/// Bytes of a picked row up to which it is copied by our own loop, which prefetches as it goes (`rows`, `mask-rows`).
pub const SHORT_ROW_BYTES: usize = 4 << 10;

/// How many bytes ahead that loop, the one that packs by a dense mask, and a streamed copy prefetch (`mask-rows`,
/// `mask`, `copy-large`).
pub const AHEAD_BYTES: usize = 2 << 10;

/// True elements in 64, times the elements in a shuffle, from which a mask compresses by table instead of bit by
/// bit (`mask-10%`).
pub const DENSE_MASK: usize = 48;

/// Elements up to which a program runs without a plan (`small-broadcast`, `small-expression`).
pub const SMALL_PROGRAM_ELEMS: usize = 256;

/// Bytes read and written from which an element-wise loop prefetches its operands (`mask-fill`, `clamp-32m`).
pub const PREFETCH_BYTES: usize = 8 << 20;
