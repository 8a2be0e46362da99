//! A change of sample rate, as `torchaudio.functional.resample` makes it by default.

use super::sinc::{Filter, LANES, Ratio};
use super::waves::{MAX_RATE, read_padded, samples_and_batch, within};
use crate::cpu::pool;
use crate::engine::{Matrix, MatrixMut, copy, write_apart};
use crate::layout::Layout;
use crate::memory::{View, ViewMut, zeroed};
use crate::tuning::RESAMPLE_TILE;
use crate::types::Result;
use crate::types::shape::{self, Shape};

/// Checks the rates, and gives the result's shape.
pub fn resample_shape(waves: &Layout, from_rate: i64, to_rate: i64) -> Result<Shape> {
    let ratio = checked_ratio(from_rate, to_rate)?;
    let (samples, batch) = samples_and_batch(waves)?;
    shape::collect(batch.iter().copied().chain([ratio.resampled_len(samples)]))
}

/// Resamples the last axis.
pub fn resample(waves: &View, from_rate: i64, to_rate: i64, destination: &ViewMut) -> Result<()> {
    shape::check_destination(destination.dims(), &resample_shape(waves, from_rate, to_rate)?)?;
    if destination.len() == 0 {
        return Ok(());
    }
    if from_rate == to_rate {
        return copy(waves, destination);
    }
    shape::check_visits(waves.dims())?;
    let filter = Filter::new(checked_ratio(from_rate, to_rate)?, destination.dims()[waves.rank() - 1])?;
    write_apart([*waves], destination, |destination| filter_tiles(&filter, waves, destination))
}

fn checked_ratio(from_rate: i64, to_rate: i64) -> Result<Ratio> {
    Ok(Ratio::new(within("fromRate", from_rate, 1..=MAX_RATE)?, within("toRate", to_rate, 1..=MAX_RATE)?))
}

fn filter_tiles(filter: &Filter, waves: &View, destination: &ViewMut) -> Result<()> {
    let (axis, Ratio { from, to }) = (waves.rank() - 1, filter.ratio);
    let len = destination.dims()[axis];
    let tile = (RESAMPLE_TILE * to / (from + to)).max(1).next_multiple_of(LANES).min(len);
    let tiles = len.div_ceil(tile);
    let bytes = destination.len().saturating_mul(filter.taps());
    pool::split(destination.len() / len * tiles, bytes, |numbers| {
        let mut samples = zeroed(tile * from / to + 1 + filter.taps())?;
        let (mut sums, mut results) = (zeroed(tile)?, zeroed(tile)?);
        for number in numbers {
            let (sound, first) = (number / tiles, number % tiles * tile);
            let count = tile.min(len - first);
            read_padded(Matrix::of(waves, None, Some(axis), sound)?, filter.start(first), &mut samples);
            filter.apply(first, &samples, &mut sums[..count], &mut results[..count]);
            MatrixMut::of(destination, None, Some(axis), sound)?
                .part(0..1, first..first + count)
                .write(&results, count);
        }
        Ok(())
    })
}
