//! A change of sample rate, as `torchaudio.functional.resample` makes it by default: of a whole sound, or in pieces.

use super::ratio::{LANES, Ratio};
use super::sinc::{Filter, add_parts};
use super::waves::{MAX_RATE, check_channels_first, read_padded, samples_and_batch, within};
use crate::cpu::pool;
use crate::engine::{Matrix, MatrixMut, copy, write_apart};
use crate::memory::{Output, View, ViewMut, zeroed};
use crate::tuning::RESAMPLE_TILE;
use crate::types::{DType, Result, shape};
use std::ops::Range;

/// How far a sound that comes in pieces has got.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The samples that no later result reads. The caller keeps those after them.
    pub dropped: usize,
    /// The results so far.
    pub given: usize,
}

impl Progress {
    /// The progress once the sound has so many samples, and every result that they settle is given.
    pub(super) fn at(ratio: Ratio, samples: usize, is_last: bool) -> Self {
        let all = ratio.resampled_len(samples);
        if is_last || ratio.is_one() {
            return Self { dropped: samples, given: all };
        }
        let given = all.min(ratio.settled_len(samples));
        Self { dropped: ratio.start(given).clamp(0, samples as isize) as usize, given }
    }
}

/// Refuses rates outside the limits.
pub fn check_rates(from_rate: i64, to_rate: i64) -> Result<()> {
    checked_ratio(from_rate, to_rate).map(drop)
}

/// Resamples the last axis.
pub fn resample(waves: &View, from_rate: i64, to_rate: i64, output: Output) -> Result<()> {
    check_channels_first(waves)?;
    resample_piece(waves, from_rate, to_rate, Progress::default(), true, output).map(drop)
}

/// Gives the results that follow `before`. `kept` has every sample after the dropped ones.
pub fn resample_piece(
    kept: &View,
    from_rate: i64,
    to_rate: i64,
    before: Progress,
    is_last: bool,
    output: Output,
) -> Result<Progress> {
    let ratio = checked_ratio(from_rate, to_rate)?;
    let (len, batch) = samples_and_batch(kept)?;
    shape::check_visits(kept.dims())?;
    let samples = before.dropped + len;
    let after = Progress::at(ratio, samples, is_last);
    let results = before.given..after.given;
    let destination = output.place(DType::F32, &shape::collect(batch.iter().copied().chain([results.len()]))?)?;

    if ratio.is_one() {
        copy(kept, &destination)?;
    } else if destination.len() > 0 {
        let filter = Filter::of(ratio, samples, results)?;
        write_apart([*kept], &destination, |destination| filter_sounds(&filter, kept, before, destination))?;
    }
    Ok(after)
}

fn checked_ratio(from_rate: i64, to_rate: i64) -> Result<Ratio> {
    Ok(Ratio::new(within("fromRate", from_rate, 1..=MAX_RATE)?, within("toRate", to_rate, 1..=MAX_RATE)?))
}

fn filter_sounds(filter: &Filter, kept: &View, before: Progress, destination: &ViewMut) -> Result<()> {
    let axis = kept.rank() - 1;
    let len = destination.dims()[axis];
    let tile_len = Tile::len(filter.ratio, len);
    let tiles = len.div_ceil(tile_len);
    let bytes = destination.len().saturating_mul(filter.ratio.taps());
    pool::split(destination.len() / len * tiles, bytes, |numbers| {
        let mut tile = Tile::new(filter, tile_len)?;
        for number in numbers {
            let (sound, first) = (number / tiles, number % tiles * tile_len);
            let end = len.min(first + tile_len);
            let samples = Matrix::of(kept, None, Some(axis), sound)?;
            let results = tile.compute(samples, before.dropped, before.given + first..before.given + end);
            MatrixMut::of(destination, None, Some(axis), sound)?.part(0..1, first..end).write(results, results.len());
        }
        Ok(())
    })
}

/// One thread's memory.
pub(super) struct Tile<'a> {
    filter: &'a Filter,
    samples: Vec<f32>,
    sums: Vec<[f32; LANES]>,
    halves: Vec<f32>,
}

impl<'a> Tile<'a> {
    /// How many of so many results to compute at a time.
    pub fn len(Ratio { from, to, .. }: Ratio, results: usize) -> usize {
        (RESAMPLE_TILE * to / (from + to)).max(1).next_multiple_of(LANES).min(results)
    }

    pub fn new(filter: &'a Filter, len: usize) -> Result<Self> {
        let samples = zeroed(filter.ratio.place(len - 1) + 1 + filter.ratio.taps())?;
        Ok(Self { filter, samples, sums: zeroed(len)?, halves: zeroed(len * LANES / 2)? })
    }

    /// Computes some results of a sound, whose first `dropped` samples are gone.
    pub fn compute(&mut self, sound: Matrix, dropped: usize, results: Range<usize>) -> &[f32] {
        let (first, sums) = (results.start, &mut self.sums[..results.len()]);
        read_padded(sound, self.filter.ratio.start(first) - dropped as isize, &mut self.samples);
        self.filter.apply(first, &self.samples, sums);
        add_parts(sums, &mut self.halves)
    }
}
