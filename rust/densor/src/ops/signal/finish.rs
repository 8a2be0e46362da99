//! The last step of features: from the power in each mel to what a model takes.

use crate::cpu::{vectorised_once, vectorised_with_fma};
use crate::math::{Fma, log, log10};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The least power whose logarithm Whisper takes.
const WHISPER_LEAST: f32 = 1e-10;
/// The powers of ten below a sound's loudest mel that it keeps.
const WHISPER_RANGE: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    /// The power as it is.
    Power,
    /// Its natural logarithm, as Kaldi takes it.
    Logarithm,
    /// Whisper's scaled logarithm, which is then raised to the floor that its sound's [`Peak`] sets.
    Whisper,
}

/// The [`magnitude`] of a sound's greatest power so far.
#[derive(Default)]
pub struct Peak(AtomicU32);

impl Finish {
    pub fn apply(self, powers: &mut [f32], peak: &Peak) {
        match self {
            Self::Power => {}
            Self::Logarithm => kaldi_logarithms(powers),
            Self::Whisper => drop(peak.0.fetch_max(whisper_logarithms(powers), Relaxed)),
        }
    }
}

impl Peak {
    /// Whisper's least value for the sound. One NaN makes it NaN, as in PyTorch.
    pub fn floor(&self) -> f32 {
        whisper_scale(log10(f32::from_bits(self.0.load(Relaxed)), Fma::EMULATED) - WHISPER_RANGE)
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
    vectorised_with_fma(
        #[inline(always)]
        |fma| {
            let mut peak = 0;
            for power in powers {
                let raised = if *power < WHISPER_LEAST { WHISPER_LEAST } else { *power };
                peak = peak.max(magnitude(raised));
                *power = whisper_scale(log10(raised, fma));
            }
            peak
        },
    )
}

fn kaldi_logarithms(powers: &mut [f32]) {
    vectorised_with_fma(
        #[inline(always)]
        |fma| {
            for power in powers {
                *power = log(if *power < f32::EPSILON { f32::EPSILON } else { *power }, fma);
            }
        },
    );
}

/// Raises the values to a floor, which wins if it is NaN, and tells whether any changed.
pub fn raise(values: &mut [f32], floor: f32) -> bool {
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
