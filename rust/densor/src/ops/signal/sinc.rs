//! The filter of resampling: a sinc in a Hann window.
//!
//! Results repeat their places between the samples, so each such phase has its weights stored. torchaudio stores one
//! for every pair of a phase and a sample in that cycle; here only those inside the window are.

use crate::cpu::vectorised_once;
use crate::math::{cos_fast, sin_fast};
use crate::memory::{try_with_capacity, zeroed};
use crate::types::Result;
use std::f32::consts::PI;

/// A result is summed in so many interleaved parts, at every SIMD level.
pub const LANES: usize = 8;
/// The sinc's zeros on each side.
const ZEROS: f32 = 6.0;
/// The cutoff, as a share of the lower rate's Nyquist frequency.
const ROLLOFF: f64 = 0.99;
/// The most weights with which torchaudio's table is of practical size: 4 GiB, with several temporaries as large.
const TORCHAUDIO_WEIGHTS: usize = 1 << 30;

/// Two rates in their lowest terms: `from` samples give `to` results.
#[derive(Clone, Copy)]
pub struct Ratio {
    pub from: usize,
    pub to: usize,
}

impl Ratio {
    pub fn new(from: usize, to: usize) -> Self {
        let (mut divisor, mut rest) = (from, to);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Self { from: from / divisor, to: to / divisor }
    }

    /// torchaudio rounds the length to f32, then up, and has results for no more than one cycle past the whole ones.
    pub fn resampled_len(self, len: usize) -> usize {
        if self.from == self.to {
            return len;
        }
        let rounded = ((self.to as f64 * len as f64 / self.from as f64) as f32).ceil() as usize;
        rounded.min((len / self.from + 1).saturating_mul(self.to))
    }
}

pub struct Filter {
    pub ratio: Ratio,
    /// The samples that a result weighs on each side.
    width: usize,
    /// For each phase, the sample of its cycle at or before it.
    places: Vec<u32>,
    /// For each phase, [`Filter::taps`] weights, from `width - 1` samples before its place.
    weights: Vec<[f32; LANES]>,
}

impl Filter {
    /// The filter for sounds of so many results.
    pub fn new(ratio: Ratio, results: usize) -> Result<Self> {
        let Ratio { from, to } = ratio;
        let cutoff = from.min(to) as f64 * ROLLOFF;
        let width = (f64::from(ZEROS) * from as f64 / cutoff).ceil() as usize;
        let (phases, vectors) = (to.min(results), (2 * width).div_ceil(LANES));
        let mut places = try_with_capacity(phases)?;
        places.extend((0..phases).map(|phase| (phase * from / to) as u32));
        let mut weights: Vec<[f32; LANES]> = zeroed(phases * vectors)?;

        vectorised_once(
            #[inline(always)]
            || {
                for (phase, row) in weights.chunks_exact_mut(vectors).enumerate() {
                    let first = places[phase] as i32 + 1 - width as i32;
                    set_distances(ratio, cutoff, phase, first, row.as_flattened_mut());
                }
                let gain = (cutoff / from as f64) as f32;
                for weight in weights.as_flattened_mut() {
                    *weight = windowed_sinc(*weight) * gain;
                }
            },
        );
        Ok(Self { ratio, width, places, weights })
    }

    /// The samples that a result reads.
    pub fn taps(&self) -> usize {
        (2 * self.width).next_multiple_of(LANES)
    }

    /// The first of them, which may lie before the sound.
    pub fn start(&self, result: usize) -> isize {
        (result * self.ratio.from / self.ratio.to + 1) as isize - self.width as isize
    }

    /// Computes results from number `first` on. The samples begin at its start, and `sums` is scratch.
    pub fn apply(&self, first: usize, samples: &[f32], sums: &mut [[f32; LANES]], results: &mut [f32]) {
        let (Ratio { from, to }, taps) = (self.ratio, self.taps());
        let (places, weights) = (&self.places[..], &self.weights[..]);
        vectorised_once(
            #[inline(always)]
            move || {
                let mut phase = first % to;
                let mut cycle = -(places[phase] as isize);
                for sum in sums.iter_mut() {
                    let samples = &samples[(cycle + places[phase] as isize) as usize..][..taps];
                    *sum = products(samples.as_chunks().0, &weights[phase * (taps / LANES)..][..taps / LANES]);
                    phase += 1;
                    if phase == to {
                        (phase, cycle) = (0, cycle + from as isize);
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
fn set_distances(Ratio { from, to }: Ratio, cutoff: f64, phase: usize, first: i32, distances: &mut [f32]) {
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
fn windowed_sinc(distance: f32) -> f32 {
    let angle = distance * PI;
    let sinc = if angle == 0.0 { 1.0 } else { sin_fast(angle) / angle };
    let root = cos_fast(angle / (2.0 * ZEROS));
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
