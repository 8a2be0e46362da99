//! The filter of resampling: a sinc in a Hann window.
//!
//! Results repeat their places between the samples, so each such phase has its weights stored. torchaudio stores one
//! for every pair of a phase and a sample in that cycle; here only those inside the window are.

use super::kept::Kept;
use super::ratio::{LANES, Ratio, ZEROS};
use crate::cpu::{vectorised_once, vectorised_with_fma};
use crate::math::{Fma, cos_fast, sin_fast};
use crate::memory::{try_with_capacity, zeroed};
use crate::tuning::KEPT_FILTER_WEIGHTS;
use crate::types::Result;
use std::f32::consts::PI;
use std::ops::Range;
use std::sync::Arc;

/// The most weights with which torchaudio's table is of practical size: 4 GiB, with several temporaries as large.
const TORCHAUDIO_WEIGHTS: usize = 1 << 30;

static KEPT: Kept<Ratio, Filter> = Kept::new();

/// A row for each of some consecutive results, or for all of a cycle.
pub struct Filter {
    pub ratio: Ratio,
    /// The result whose row is the first.
    origin: usize,
    /// For each row, how far its place is from the first row's.
    places: Vec<u32>,
    /// For each row, [`Ratio::taps`] weights.
    weights: Vec<[f32; LANES]>,
}

impl Filter {
    /// A filter for these results of a sound. One that is too large to keep has only the weights that they use.
    pub fn of(ratio: Ratio, samples: usize, results: Range<usize>) -> Result<Arc<Self>> {
        let narrowed = ratio.narrowed_to(samples);
        if narrowed == ratio && ratio.to * ratio.taps() <= KEPT_FILTER_WEIGHTS {
            return KEPT.get(ratio, || Self::new(ratio, 0, ratio.to));
        }
        Self::new(narrowed, results.start, results.len().min(ratio.to)).map(Arc::new)
    }

    fn new(ratio: Ratio, origin: usize, rows: usize) -> Result<Self> {
        let vectors = ratio.taps() / LANES;
        let mut places = try_with_capacity(rows)?;
        places.extend((0..rows).map(|row| (ratio.place(origin + row) - ratio.place(origin)) as u32));
        let mut weights: Vec<[f32; LANES]> = zeroed(rows * vectors)?;

        vectorised_with_fma(
            #[inline(always)]
            |fma| {
                for (result, row) in (origin..).zip(weights.chunks_exact_mut(vectors)) {
                    let phase = result % ratio.to;
                    set_distances(ratio, phase, ratio.start(phase) as i32, row.as_flattened_mut());
                }
                let gain = (ratio.cutoff() / ratio.from as f64) as f32;
                for weight in weights.as_flattened_mut() {
                    *weight = windowed_sinc(*weight, fma) * gain;
                }
            },
        );
        Ok(Self { ratio, origin, places, weights })
    }

    /// Computes results from number `first` on. The samples begin at its start, and `sums` is scratch.
    pub fn apply(&self, first: usize, samples: &[f32], sums: &mut [[f32; LANES]], results: &mut [f32]) {
        let (Ratio { from, to, .. }, taps) = (self.ratio, self.ratio.taps());
        let (places, weights) = (&self.places[..], &self.weights[..]);
        let mut row = (first - self.origin) % to;
        vectorised_once(
            #[inline(always)]
            move || {
                let mut cycle = -(places[row] as isize);
                for sum in sums.iter_mut() {
                    let samples = &samples[(cycle + places[row] as isize) as usize..][..taps];
                    *sum = products(samples.as_chunks().0, &weights[row * (taps / LANES)..][..taps / LANES]);
                    row += 1;
                    if row == to {
                        row = 0;
                        cycle += from as isize;
                    }
                }
                for (result, [a, b, c, d, e, f, g, h]) in results.iter_mut().zip(&*sums) {
                    *result = ((a + b) + (c + d)) + ((e + f) + (g + h));
                }
            },
        );
    }
}

/// How far each sample from `first` on is from a phase, in zeros of the sinc.
#[inline(always)]
fn set_distances(ratio: Ratio, phase: usize, first: i32, distances: &mut [f32]) {
    let (Ratio { from, to, .. }, cutoff) = (ratio, ratio.cutoff());
    if from * to <= TORCHAUDIO_WEIGHTS {
        // Its steps in f32. Their rounding moves a result by 1e-3 when the rates have no common factor.
        let offset = phase as f32 / to as f32;
        for (tap, distance) in distances.iter_mut().enumerate() {
            *distance = ((first + tap as i32) as f32 / from as f32 - offset) * cutoff as f32;
        }
    } else {
        let offset = phase as f64 / to as f64;
        for (tap, distance) in distances.iter_mut().enumerate() {
            *distance = ((f64::from(first + tap as i32) / from as f64 - offset) * cutoff) as f32;
        }
    }
}

#[inline(always)]
fn windowed_sinc(distance: f32, fma: Fma) -> f32 {
    let angle = distance * PI;
    let sinc = if angle == 0.0 { 1.0 } else { sin_fast(angle, fma) / angle };
    let root = cos_fast(angle / (2.0 * ZEROS), fma);
    if distance.abs() < ZEROS { sinc * (root * root) } else { 0.0 }
}

#[inline(always)]
fn products(samples: &[[f32; LANES]], weights: &[[f32; LANES]]) -> [f32; LANES] {
    let mut sums = [0.0; LANES];
    for (samples, weights) in samples.iter().zip(weights) {
        for lane in 0..LANES {
            sums[lane] += samples[lane] * weights[lane];
        }
    }
    sums
}
