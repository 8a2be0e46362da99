//! A recipe's tables, and the way from the samples of a few frames to their mels.

use super::kept::Kept;
use super::mel::{FRAMES, Filters};
use super::recipe::Recipe;
use super::spectrum::{Spectrum, SpectrumScratch};
use crate::cpu::vectorised_once;
use crate::engine::Matrix;
use crate::memory::zeroed;
use crate::types::Result;
use std::ops::Range;
use std::sync::Arc;

const PRE_EMPHASIS: f32 = 0.97;

static KEPT: Kept<Recipe, Plan> = Kept::new();

pub struct Plan {
    pub recipe: Recipe,
    /// With zeros up to the FFT's size.
    window: Vec<f32>,
    spectrum: Arc<Spectrum>,
    filters: Filters,
}

/// One thread's memory.
pub struct Scratch {
    samples: Vec<f32>,
    emphasised: Vec<f32>,
    spectrum: SpectrumScratch,
    /// The bins of one frame after those of another.
    power: Vec<f32>,
    /// The same, transposed.
    lanes: Vec<[f32; FRAMES]>,
}

impl Plan {
    pub fn of(recipe: &Recipe) -> Result<Arc<Self>> {
        KEPT.get(*recipe, || {
            let Recipe { framing, fft_size, .. } = *recipe;
            let mut window = zeroed(fft_size)?;
            recipe.window.fill(recipe.window_period, 0, &mut window[..framing.len]);
            let filters = Filters::new(recipe.scale, recipe.rate, fft_size, recipe.mels);
            Ok(Self { recipe: *recipe, window, spectrum: Spectrum::of(fft_size)?, filters })
        })
    }

    pub fn scratch(&self) -> Result<Scratch> {
        Ok(Scratch {
            samples: zeroed(FRAMES * self.recipe.framing.len)?,
            emphasised: zeroed(self.recipe.fft_size)?,
            spectrum: self.spectrum.scratch()?,
            power: zeroed(FRAMES * self.spectrum.bins())?,
            lanes: zeroed(self.spectrum.bins())?,
        })
    }

    /// The power in each mel of up to [`FRAMES`] frames of a sound. Lanes past the last frame get zeros.
    pub fn mels<'a>(
        &self,
        sound: Matrix,
        frames: Range<usize>,
        scratch: &mut Scratch,
        mels: impl Iterator<Item = &'a mut [f32; FRAMES]>,
    ) {
        let Scratch { samples, emphasised, spectrum, power, lanes } = scratch;
        let (count, bins) = (frames.len(), self.spectrum.bins());
        let frames = self.recipe.framing.read(sound, frames, samples);
        vectorised_once(
            #[inline(always)]
            || {
                for (number, power) in power.chunks_exact_mut(bins).take(count).enumerate() {
                    let mut frame = frames.get(number);
                    if self.recipe.emphasis {
                        emphasise(frame, emphasised);
                        frame = emphasised;
                    }
                    self.spectrum.forward(frame, &self.window, spectrum, power);
                }
                power[count * bins..].fill(0.0);
                transpose(power, lanes);
                self.filters.apply(lanes, mels);
            },
        );
    }
}

/// Takes away the frame's mean, and then most of each sample's predecessor. The first is its own.
#[inline(always)]
fn emphasise(frame: &[f32], emphasised: &mut [f32]) {
    let (vectors, rest) = frame.as_chunks::<16>();
    let mut sums = [0.0; 16];
    for vector in vectors {
        for lane in 0..16 {
            sums[lane] += vector[lane];
        }
    }
    let mean = (sums.iter().sum::<f32>() + rest.iter().sum::<f32>()) / frame.len() as f32;
    let emphasis = |sample: f32, before: f32| (sample - mean) - PRE_EMPHASIS * (before - mean);
    emphasised[0] = emphasis(frame[0], frame[0]);
    for ((result, &sample), &before) in emphasised[1..].iter_mut().zip(&frame[1..]).zip(frame) {
        *result = emphasis(sample, before);
    }
}

#[inline(always)]
fn transpose(rows: &[f32], columns: &mut [[f32; FRAMES]]) {
    let len = columns.len();
    let rows: [&[f32]; FRAMES] = std::array::from_fn(|row| &rows[row * len..][..len]);
    for (place, column) in columns.iter_mut().enumerate() {
        for row in 0..FRAMES {
            column[row] = rows[row][place];
        }
    }
}
