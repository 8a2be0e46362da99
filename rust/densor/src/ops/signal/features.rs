//! Mel features. A tile of frames goes from samples to its results in cache, so no spectrogram is ever stored.

use super::finish::{Finish, Peak, raise};
use super::mel::FRAMES;
use super::plan::Plan;
use super::recipe::Recipe;
use super::waves::{check_channels_first, samples_and_batch};
use crate::cpu::pool;
use crate::engine::{Matrix, MatrixMut, write_apart};
use crate::memory::{Output, View, ViewMut, try_with_capacity, zeroed};
use crate::tuning::TILE_FRAMES;
use crate::types::{DType, Result, shape};

/// Builds a recipe's tables ahead of their use.
pub fn prepare_features(recipe: &Recipe) -> Result<()> {
    Plan::of(recipe).map(drop)
}

/// Computes the features of each sound.
pub fn features(recipe: &Recipe, waves: &View, output: Output) -> Result<()> {
    check_channels_first(waves)?;
    let (samples, batch) = samples_and_batch(waves)?;
    let frames = recipe.framing.count(samples)?;
    let last = if recipe.frames_first { [frames, recipe.mels] } else { [recipe.mels, frames] };
    let destination = output.place(DType::F32, &shape::collect(batch.iter().copied().chain(last))?)?;
    let sounds = destination.len() / (frames * recipe.mels);
    if sounds == 0 {
        return Ok(());
    }
    shape::check_visits(&[sounds, frames, recipe.fft_size])?;

    let plan = Plan::of(recipe)?;
    let mut peaks = try_with_capacity(sounds)?;
    peaks.resize_with(sounds, Peak::default);
    write_apart([*waves], &destination, |destination| {
        let job = Job { plan: &plan, waves, destination, frames, peaks: &peaks };
        job.compute()?;
        if recipe.finish == Finish::Whisper { job.limit_range() } else { Ok(()) }
    })
}

struct Job<'a> {
    plan: &'a Plan,
    waves: &'a View<'a>,
    destination: &'a ViewMut<'a>,
    frames: usize,
    /// One for each sound.
    peaks: &'a [Peak],
}

impl<'a> Job<'a> {
    /// A row for each mel of a sound.
    fn results(&self, sound: usize) -> Result<MatrixMut<'a>> {
        let rank = self.destination.rank();
        let results = MatrixMut::of(self.destination, Some(rank - 2), Some(rank - 1), sound)?;
        Ok(if self.plan.recipe.frames_first { results.transposed() } else { results })
    }

    fn compute(&self) -> Result<()> {
        let (recipe, sounds) = (&self.plan.recipe, self.peaks.len());
        let tiles = self.frames.div_ceil(TILE_FRAMES);
        let pitch = TILE_FRAMES.min(self.frames.next_multiple_of(FRAMES));
        let bytes = sounds * self.frames * (recipe.fft_size + recipe.mels) * size_of::<[f32; 2]>();
        pool::split(sounds * tiles, bytes, |numbers| {
            let (mut scratch, mut tile) = (self.plan.scratch()?, zeroed(recipe.mels * pitch)?);
            for number in numbers {
                let (sound, first) = (number / tiles, number % tiles * TILE_FRAMES);
                let frames = first..self.frames.min(first + TILE_FRAMES);
                let samples = Matrix::of(self.waves, None, Some(self.waves.rank() - 1), sound)?;

                // Frames from here on lie in Whisper's padding.
                let silent = recipe.framing.starting_before(samples.extent().cols);
                tile.fill(0.0);
                for (group, start) in (first..frames.end.min(silent)).step_by(FRAMES).enumerate() {
                    let mels = tile.as_chunks_mut().0.iter_mut().skip(group).step_by(pitch / FRAMES);
                    self.plan.mels(samples, start..frames.end.min(start + FRAMES), &mut scratch, mels);
                }
                recipe.finish.apply(&mut tile, &self.peaks[sound]);
                self.results(sound)?.part(0..recipe.mels, frames).write(&tile, pitch);
            }
            Ok(())
        })
    }

    /// Whisper's last step, which needs a whole sound's peak.
    fn limit_range(&self) -> Result<()> {
        let mels = self.plan.recipe.mels;
        pool::split(self.peaks.len() * mels, self.destination.len() * size_of::<[f32; 2]>(), |numbers| {
            let mut row = zeroed::<f32>(self.frames)?;
            for number in numbers {
                let (sound, mel) = (number / mels, number % mels);
                let results = self.results(sound)?.part(mel..mel + 1, 0..self.frames);
                results.written().read(&mut row, self.frames);
                if raise(&mut row, self.peaks[sound].floor()) {
                    results.write(&row, self.frames);
                }
            }
            Ok(())
        })
    }
}
