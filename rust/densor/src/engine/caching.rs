//! How a loop over contiguous memory treats the caches.

use crate::simd;
use crate::tuning::{PREFETCH_BYTES, RUN_AHEAD_BYTES, STRAND_BYTES, STRANDS, STRANDS_FROM_BYTES};

/// Two bytes, which the compiler loads singly. It loads three across their stores, and that stalls (`clamp-16k`).
#[derive(Clone, Copy, Default)]
pub struct Caching {
    /// Whether stores may bypass the cache. If so, [`Caching::fence`] must follow before anyone reads them.
    pub streams: bool,
    pub prefetch: Prefetch,
}

/// How to ask early for lines. A loop that streams does so anyway.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Prefetch {
    #[default]
    Never,
    InOrder,
    /// A long run is gone through in [`Strands`].
    InStrands,
}

impl Caching {
    /// For data that is in a core's own caches.
    pub const PLAIN: Self = Self { streams: false, prefetch: Prefetch::Never };

    /// For an operation that reads and writes so many bytes, through the cache.
    #[inline]
    pub fn of(bytes: usize) -> Self {
        let prefetch = match bytes {
            STRANDS_FROM_BYTES.. if simd::tuned_for_intel() => Prefetch::InStrands,
            PREFETCH_BYTES.. if simd::tuned_for_intel() => Prefetch::InOrder,
            _ => Prefetch::Never,
        };
        Self { streams: false, prefetch }
    }

    #[inline(always)]
    pub fn prefetches(self) -> bool {
        self.prefetch != Prefetch::Never
    }

    /// The same, but streaming only if `allowed`.
    #[inline(always)]
    pub fn streaming_if(self, allowed: bool) -> Self {
        Self { streams: self.streams && allowed, ..self }
    }

    pub fn fence(self) {
        if self.streams {
            simd::stream_fence();
        }
    }

    /// The order for so many `blocks` of `bytes` each.
    #[inline(always)]
    pub fn strands(self, blocks: usize, bytes: usize) -> Strands {
        match self.prefetch == Prefetch::InStrands && blocks * bytes >= STRANDS * STRAND_BYTES {
            true => {
                Strands { count: STRANDS, len: blocks / STRANDS, ahead: (RUN_AHEAD_BYTES / STRANDS).div_ceil(bytes) }
            }
            false => Strands { count: 1, len: blocks, ahead: RUN_AHEAD_BYTES / bytes },
        }
    }
}

/// Equal parts of a run, from which a loop takes a block in turn. The hardware reads only so far ahead of any one
/// place, so several keep more requests on their way to memory. Fewer than `count` blocks are left over at the end.
#[derive(Clone, Copy)]
pub struct Strands {
    pub count: usize,
    /// The blocks in each.
    pub len: usize,
    /// How many blocks ahead to prefetch.
    pub ahead: usize,
}

impl Strands {
    pub fn blocks(self) -> usize {
        self.count * self.len
    }

    /// Visits the number of each block, and then of the others below `all`.
    #[inline(always)]
    pub fn for_each(self, all: usize, mut visit: impl FnMut(usize)) {
        // A single strand takes the plain loop alone, which is faster.
        let turns = if self.count > 1 { self.len } else { 0 };
        for turn in 0..turns {
            for strand in 0..self.count {
                visit(strand * self.len + turn);
            }
        }
        for block in turns * self.count..all {
            visit(block);
        }
    }
}
