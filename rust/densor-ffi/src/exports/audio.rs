//! Resampling and mel features.

use crate::descriptor::{self as read, Descriptor, give_shape, items, malformed};
use crate::listing::listing;
use crate::status::{Status, guard};
use densor::Result;
use densor::raw::ops::signal::{self, Recipe};
use interoptopus::ffi;

listing!(densor_resample_shape, densor_resample, densor_prepare_features, densor_features_shape, densor_features; FeatureKind);

/// Whose features they are.
#[ffi]
#[derive(Clone, Copy)]
pub enum FeatureKind {
    Whisper = 0,
    Kaldi = 1,
    Htk = 2,
    Slaney = 3,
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
    let kind = match it.feature_kind {
        code if code == FeatureKind::Whisper as u32 => signal::FeatureKind::Whisper,
        code if code == FeatureKind::Kaldi as u32 => signal::FeatureKind::Kaldi,
        code if code == FeatureKind::Htk as u32 => signal::FeatureKind::Htk,
        code if code == FeatureKind::Slaney as u32 => signal::FeatureKind::Slaney,
        _ => return Err(malformed("an unknown kind of features")),
    };
    Recipe::new(kind, it.sample_rate, it.fft_size, it.hop_length, it.mels)
}

/// Checks a change of rate, and gives its result's shape.
#[ffi]
pub unsafe fn densor_resample_shape(
    waves: *const Descriptor,
    from_rate: i64,
    to_rate: i64,
    shape: *mut usize,
) -> Status {
    guard(|| unsafe { give_shape(shape, &signal::resample_shape(&read::layout(waves)?.0, from_rate, to_rate)?) })
}

/// Changes the rate of the last axis.
#[ffi]
pub unsafe fn densor_resample(
    waves: *const Descriptor,
    from_rate: i64,
    to_rate: i64,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe { signal::resample(&read::view(waves)?, from_rate, to_rate, &read::view_mut(destination)?) })
}

/// Checks the settings of mel features, and builds their tables.
#[ffi]
pub unsafe fn densor_prepare_features(settings: *const FeatureSettings) -> Status {
    guard(|| unsafe { recipe(settings) }.map(|recipe| signal::prepare_features(&recipe)))
}

/// Checks the length of sounds, and gives the shape of their features.
#[ffi]
pub unsafe fn densor_features_shape(
    settings: *const FeatureSettings,
    waves: *const Descriptor,
    shape: *mut usize,
) -> Status {
    guard(|| unsafe { give_shape(shape, &signal::features_shape(&recipe(settings)?, &read::layout(waves)?.0)?) })
}

/// Computes mel features.
#[ffi]
pub unsafe fn densor_features(
    settings: *const FeatureSettings,
    waves: *const Descriptor,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe { signal::features(&recipe(settings)?, &read::view(waves)?, &read::view_mut(destination)?) })
}
