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

    /// Sums results from number `first` on, each in [`LANES`] parts. The samples begin at its start.
    pub fn apply(&self, first: usize, samples: &[f32], sums: &mut [[f32; LANES]]) {
        let (weights, vectors) = (&self.weights[..], self.ratio.taps() / LANES);
        // A row of a known length stays in registers. These serve up to three samples for each result (`resample`).
        vectorised_once(
            #[inline(always)]
            move || match vectors {
                2 => self.apply_rows(first, samples, sums, |row| weights.as_chunks::<2>().0[row]),
                3 => self.apply_rows(first, samples, sums, |row| weights.as_chunks::<3>().0[row]),
                4 => self.apply_rows(first, samples, sums, |row| weights.as_chunks::<4>().0[row]),
                5 => self.apply_rows(first, samples, sums, |row| weights.as_chunks::<5>().0[row]),
                _ => self.apply_rows(first, samples, sums, |row| &weights[row * vectors..][..vectors]),
            },
        );
    }

    /// Takes each row once, through all the cycles.
    #[inline(always)]
    fn apply_rows<Row: AsRef<[[f32; LANES]]>>(
        &self,
        first: usize,
        samples: &[f32],
        sums: &mut [[f32; LANES]],
        weights_of: impl Fn(usize) -> Row,
    ) {
        let (Ratio { from, to, .. }, places) = (self.ratio, &self.places[..]);
        let first_row = (first - self.origin) % to;
        for first_sum in 0..to.min(sums.len()) {
            let (row, cycle) =
                (first_row + first_sum).checked_sub(to).map_or((first_row + first_sum, 0), |row| (row, from));
            let weights = weights_of(row);
            let taps = weights.as_ref().len() * LANES;
            let mut start = cycle + places[row] as usize - places[first_row] as usize;
            let mut sum = first_sum;
            while sum < sums.len() {
                sums[sum] = products(samples[start..start + taps].as_chunks().0, weights.as_ref());
                start += from;
                sum += to;
            }
        }
    }
}

/// Adds up the parts of each sum, neighbours first. `scratch` has half their room, and gets the results.
///
/// Three passes over pairs take half the time of one over eights, which needs a transposition (`resample`).
pub fn add_parts<'a>(sums: &mut [[f32; LANES]], scratch: &'a mut [f32]) -> &'a [f32] {
    let len = sums.len();
    let parts = sums.as_flattened_mut();
    add_pairs(parts, &mut scratch[..4 * len]);
    add_pairs(scratch, &mut parts[..2 * len]);
    add_pairs(parts, &mut scratch[..len]);
    &scratch[..len]
}

fn add_pairs(pairs: &[f32], sums: &mut [f32]) {
    vectorised_once(
        #[inline(always)]
        move || sums.iter_mut().zip(pairs.as_chunks().0).for_each(|(sum, [a, b])| *sum = a + b),
    );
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
