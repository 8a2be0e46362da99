//! Sizes for sounds, random numbers and sampling, with the `scripts/bench audio` job that chose each.

/// Samples, read and written, in a tile of resampling. They share L1 with the filter (`resample`).
pub const RESAMPLE_TILE: usize = 4 << 10;

/// Frames whose features are written at once, so that each mel's row gets whole cache lines (`whisper`).
pub const TILE_FRAMES: usize = 32;

/// The FFTs, the resampling filters and the settings of features whose tables are kept. Others are built again.
pub const KEPT_TABLES: usize = 8;

/// The most weights of a resampling filter that is kept: 4 MB, enough for 44,101 Hz to 16,000.
pub const KEPT_FILTER_WEIGHTS: usize = 1 << 20;

/// The samples in a tile of `Istft`, in frames' lengths. Frames that straddle two tiles are transformed twice.
pub const ISTFT_TILE_FRAMES: usize = 16;

/// The least and the most samples in a block of a recording. Blocks grow with the sound.
pub const RECORDING_BLOCK: (usize, usize) = (4 << 10, 1 << 20);

/// Decoded samples that are resampled at a time, in L2 (`flac-to-input`).
pub const DOWNMIX_BLOCK: usize = 32 << 10;

/// Random values that are made at a time, in L1 (`noise`). It is a multiple of 16.
pub const RANDOM_BLOCK: usize = 2 << 10;

/// The most parts of a random tensor that threads share. Each needs a copy of the generator.
pub const RANDOM_PARTS: usize = 64;

/// The least values in such a part (`noise`). It is a multiple of 16.
pub const RANDOM_PART: usize = 8 << 10;

/// Candidates for each token that top-k keeps, at which it raises its bound (`top-k-p`).
pub const CANDIDATES_PER_KEPT: usize = 2;

/// The most bits of a score that a round of top-p's histogram tells apart (`top-p`).
pub const HISTOGRAM_BITS: u32 = 11;
