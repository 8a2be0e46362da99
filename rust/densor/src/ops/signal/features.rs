//! Mel features. A tile of frames goes from samples to its results in cache, so no spectrogram is ever stored.

use super::mel::FRAMES;
use super::plan::Plan;
use super::recipe::{FeatureKind, Recipe};
use super::waves::samples_and_batch;
use crate::cpu::{pool, vectorised_once};
use crate::engine::{Matrix, MatrixMut, write_apart};
use crate::layout::Layout;
use crate::math::{log, log10};
use crate::memory::{View, ViewMut, try_with_capacity, zeroed};
use crate::tuning::TILE_FRAMES;
use crate::types::Result;
use crate::types::shape::{self, Shape};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The least power whose logarithm Whisper takes.
const WHISPER_LEAST: f32 = 1e-10;
/// The powers of ten below a sound's loudest mel that it keeps.
const WHISPER_RANGE: f32 = 8.0;

/// Builds a recipe's tables ahead of their use.
pub fn prepare_features(recipe: &Recipe) {
    Plan::of(recipe);
}

/// Checks the length of the sounds, and gives the result's shape.
pub fn features_shape(recipe: &Recipe, waves: &Layout) -> Result<Shape> {
    let (samples, batch) = samples_and_batch(waves)?;
    let (mels, frames) = (recipe.mels, recipe.frames(samples)?);
    let last = if recipe.kind == FeatureKind::Kaldi { [frames, mels] } else { [mels, frames] };
    shape::collect(batch.iter().copied().chain(last))
}

/// Computes the features of each sound.
pub fn features(recipe: &Recipe, waves: &View, destination: &ViewMut) -> Result<()> {
    shape::check_destination(destination.dims(), &features_shape(recipe, waves)?)?;
    if destination.len() == 0 {
        return Ok(());
    }
    let (plan, axis) = (Plan::of(recipe), waves.rank() - 1);
    let (mel_axis, frame_axis) = if recipe.kind == FeatureKind::Kaldi { (axis + 1, axis) } else { (axis, axis + 1) };
    let frames = destination.dims()[frame_axis];
    let sounds = destination.len() / (frames * recipe.mels);
    shape::check_visits(&[sounds, frames, recipe.fft_size])?;

    write_apart([*waves], destination, |destination| {
        let job = Job { plan: &plan, waves, destination, mel_axis, frame_axis, sounds, frames };
        if recipe.kind != FeatureKind::Whisper {
            return job.compute(&[]);
        }
        let mut peaks = try_with_capacity(sounds)?;
        peaks.resize_with(sounds, AtomicU32::default);
        job.compute(&peaks)?;
        job.limit_range(&peaks)
    })
}

struct Job<'a> {
    plan: &'a Plan,
    waves: &'a View<'a>,
    destination: &'a ViewMut<'a>,
    mel_axis: usize,
    frame_axis: usize,
    sounds: usize,
    frames: usize,
}

impl<'a> Job<'a> {
    /// A row for each mel of a sound.
    fn results(&self, sound: usize) -> Result<MatrixMut<'a>> {
        MatrixMut::of(self.destination, Some(self.mel_axis), Some(self.frame_axis), sound)
    }

    /// Writes every result. For Whisper, it raises each sound's peak to the [`magnitude`] of its greatest power.
    fn compute(&self, peaks: &[AtomicU32]) -> Result<()> {
        let (recipe, tiles) = (&self.plan.recipe, self.frames.div_ceil(TILE_FRAMES));
        let pitch = TILE_FRAMES.min(self.frames.next_multiple_of(FRAMES));
        let bytes = self.sounds * self.frames * (recipe.fft_size + recipe.mels) * size_of::<[f32; 2]>();
        pool::split(self.sounds * tiles, bytes, |numbers| {
            let (mut scratch, mut tile) = (self.plan.scratch()?, zeroed(recipe.mels * pitch)?);
            for number in numbers {
                let (sound, first) = (number / tiles, number % tiles * TILE_FRAMES);
                let frames = first..self.frames.min(first + TILE_FRAMES);
                let samples = Matrix::of(self.waves, None, Some(self.waves.rank() - 1), sound)?;

                // Frames from here on lie in Whisper's padding.
                let silent = (samples.extent().cols + recipe.lead()).div_ceil(recipe.hop);
                tile.fill(0.0);
                for (group, start) in (first..frames.end.min(silent)).step_by(FRAMES).enumerate() {
                    let mels = tile.as_chunks_mut().0.iter_mut().skip(group).step_by(pitch / FRAMES);
                    self.plan.mels(samples, start..frames.end.min(start + FRAMES), &mut scratch, mels);
                }
                match recipe.kind {
                    FeatureKind::Whisper => drop(peaks[sound].fetch_max(whisper_logarithms(&mut tile), Relaxed)),
                    FeatureKind::Kaldi => kaldi_logarithms(&mut tile),
                    FeatureKind::Htk | FeatureKind::Slaney => {}
                }
                self.results(sound)?.part(0..recipe.mels, frames).write(&tile, pitch);
            }
            Ok(())
        })
    }

    /// Whisper's last step, which needs a whole sound's peak. One NaN makes all of the sound NaN, as in PyTorch.
    fn limit_range(&self, peaks: &[AtomicU32]) -> Result<()> {
        let mels = self.plan.recipe.mels;
        pool::split(self.sounds * mels, self.destination.len() * size_of::<[f32; 2]>(), |numbers| {
            let mut row = zeroed::<f32>(self.frames)?;
            for number in numbers {
                let (sound, mel) = (number / mels, number % mels);
                let floor = whisper_scale(log10(f32::from_bits(peaks[sound].load(Relaxed))) - WHISPER_RANGE);
                let results = self.results(sound)?.part(mel..mel + 1, 0..self.frames);
                results.written().read(&mut row, self.frames);
                if raise(&mut row, floor) {
                    results.write(&row, self.frames);
                }
            }
            Ok(())
        })
    }
}

/// Bits whose order is that of the values' sizes, with NaN above all.
#[inline(always)]
fn magnitude(value: f32) -> u32 {
    value.abs().to_bits()
}

#[inline(always)]
fn whisper_scale(logarithm: f32) -> f32 {
    (logarithm + 4.0) / 4.0
}

/// Gives the [`magnitude`] of the greatest power.
fn whisper_logarithms(powers: &mut [f32]) -> u32 {
    vectorised_once(
        #[inline(always)]
        || {
            let mut peak = 0;
            for power in powers {
                let raised = if *power < WHISPER_LEAST { WHISPER_LEAST } else { *power };
                peak = peak.max(magnitude(raised));
                *power = whisper_scale(log10(raised));
            }
            peak
        },
    )
}

fn kaldi_logarithms(powers: &mut [f32]) {
    vectorised_once(
        #[inline(always)]
        || {
            for power in powers {
                *power = log(if *power < f32::EPSILON { f32::EPSILON } else { *power });
            }
        },
    );
}

/// Raises the values to a floor, which wins if it is NaN, and tells whether any changed.
fn raise(values: &mut [f32], floor: f32) -> bool {
    vectorised_once(
        #[inline(always)]
        || {
            let mut all_kept = true;
            for value in values {
                all_kept &= *value >= floor;
                *value = if *value >= floor { *value } else { floor };
            }
            !all_kept
        },
    )
}
