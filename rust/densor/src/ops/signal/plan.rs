//! A recipe's tables, and the way from the samples of a few frames to their mels.

use super::mel::{FRAMES, Filters};
use super::recipe::{FeatureKind, Recipe};
use super::spectrum::{Spectrum, SpectrumScratch};
use super::waves::read_reflected;
use crate::cpu::vectorised_once;
use crate::engine::Matrix;
use crate::memory::zeroed;
use crate::tuning::KEPT_PLANS;
use crate::types::Result;
use std::f64::consts::TAU;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

const PRE_EMPHASIS: f32 = 0.97;

/// The plans that were used last, the latest first. Keeping them here leaves C# nothing to dispose.
static KEPT: Mutex<Vec<Arc<Plan>>> = Mutex::new(Vec::new());

pub struct Plan {
    pub recipe: Recipe,
    /// With zeros up to the FFT's size.
    window: Vec<f32>,
    spectrum: Spectrum,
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
    pub fn of(recipe: &Recipe) -> Arc<Self> {
        let lock = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let found = lock().iter().find(|plan| plan.recipe == *recipe).cloned();
        let plan = found.unwrap_or_else(|| {
            let (spectrum, filters) = (Spectrum::new(recipe.fft_size), Filters::new(recipe));
            Arc::new(Self { recipe: *recipe, window: window(recipe), spectrum, filters })
        });
        let mut kept = lock();
        kept.retain(|other| other.recipe != *recipe);
        kept.insert(0, plan.clone());
        kept.truncate(KEPT_PLANS);
        plan
    }

    pub fn scratch(&self) -> Result<Scratch> {
        let Recipe { frame_len, fft_size, .. } = self.recipe;
        Ok(Scratch {
            samples: zeroed(FRAMES * frame_len)?,
            emphasised: zeroed(fft_size)?,
            spectrum: self.spectrum.scratch()?,
            power: zeroed(FRAMES * self.recipe.bins())?,
            lanes: zeroed(self.recipe.bins())?,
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
        let Recipe { kind, frame_len, hop, .. } = self.recipe;
        let Scratch { samples, emphasised, spectrum, power, lanes } = scratch;
        let (len, bins) = (self.recipe.padded_len(sound.extent().cols), self.recipe.bins());
        let start = |frame: usize| (frame * hop) as isize - self.recipe.lead() as isize;

        // Frames that overlap are read as one stretch.
        let step = hop.min(frame_len);
        if step == hop {
            read_reflected(sound, len, start(frames.start), &mut samples[..(frames.len() - 1) * hop + frame_len]);
        } else {
            for (frame, own) in frames.clone().zip(samples.chunks_exact_mut(frame_len)) {
                read_reflected(sound, len, start(frame), own);
            }
        }
        vectorised_once(
            #[inline(always)]
            || {
                for (number, power) in power.chunks_exact_mut(bins).take(frames.len()).enumerate() {
                    let mut frame = &samples[number * step..][..frame_len];
                    if kind == FeatureKind::Kaldi {
                        emphasise(frame, emphasised);
                        frame = emphasised;
                    }
                    self.spectrum.power(frame, &self.window, spectrum, power);
                }
                power[frames.len() * bins..].fill(0.0);
                transpose(power, lanes);
                self.filters.apply(lanes, mels);
            },
        );
    }
}

/// A periodic Hann window, or Povey's for Kaldi. It is rounded as PyTorch's is, whose errors show in the weakest bins.
fn window(recipe: &Recipe) -> Vec<f32> {
    let kaldi = recipe.kind == FeatureKind::Kaldi;
    let turn = (TAU / (recipe.frame_len - usize::from(kaldi)) as f64) as f32;
    let hann = (0..recipe.frame_len).map(|i| 0.5 - 0.5 * f64::from(i as f32 * turn).cos() as f32);
    let mut window: Vec<f32> = hann.map(|weight| if kaldi { weight.powf(0.85) } else { weight }).collect();
    window.resize(recipe.fft_size, 0.0);
    window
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
