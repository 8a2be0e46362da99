//! Resampling and mel features.

use crate::choice::choice;
use crate::listing::listing;
use crate::read::{self, Descriptor, Output, items};
use crate::status::{Status, guard};
use densor::Result;
use densor::raw::DType;
use densor::raw::ops::signal::{self, Recipe};
use interoptopus::ffi;

listing!(densor_resample, densor_prepare_features, densor_features; FeatureKind);

choice! {
    /// Whose features they are.
    enum FeatureKind => signal::FeatureKind {
        Whisper => signal::FeatureKind::Whisper,
        Kaldi => signal::FeatureKind::Kaldi,
        Htk => signal::FeatureKind::Htk,
        Slaney => signal::FeatureKind::Slaney,
    }
}

/// The settings of mel features. A kind ignores those that it fixes itself.
#[ffi]
#[derive(Clone, Copy)]
pub struct FeatureSettings {
    pub sample_rate: i64,
    pub fft_size: i64,
    pub hop_length: i64,
    pub mels: i64,
    pub feature_kind: u32,
}

unsafe fn recipe(settings: *const FeatureSettings) -> Result<Recipe> {
    let it = unsafe { items(settings, 1) }?[0];
    Recipe::new(FeatureKind::decode(it.feature_kind)?, it.sample_rate, it.fft_size, it.hop_length, it.mels)
}

/// Changes the rate of the last axis.
#[ffi]
pub unsafe fn densor_resample(waves: *const Descriptor, from_rate: i64, to_rate: i64, result: *const Output) -> Status {
    guard(|| unsafe {
        let waves = read::view(waves)?;
        let shape = signal::resample_shape(&waves, from_rate, to_rate)?;
        signal::resample(&waves, from_rate, to_rate, &read::output(result)?.place(DType::F32, &shape)?)
    })
}

/// Checks the settings of mel features, and builds their tables.
#[ffi]
pub unsafe fn densor_prepare_features(settings: *const FeatureSettings) -> Status {
    guard(|| unsafe { recipe(settings) }.map(|recipe| signal::prepare_features(&recipe)))
}

/// Computes mel features.
#[ffi]
pub unsafe fn densor_features(
    settings: *const FeatureSettings,
    waves: *const Descriptor,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        let (recipe, waves) = (recipe(settings)?, read::view(waves)?);
        let shape = signal::features_shape(&recipe, &waves)?;
        signal::features(&recipe, &waves, &read::output(result)?.place(DType::F32, &shape)?)
    })
}
