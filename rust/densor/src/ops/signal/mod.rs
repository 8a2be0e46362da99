//! Sounds: a change of rate, and the mel features of speech models. Samples lie along the last axis.

mod features;
mod mel;
mod plan;
mod recipe;
mod resample;
mod sinc;
mod spectrum;
mod waves;

pub use features::{features, features_shape, prepare_features};
pub use recipe::{FeatureKind, Recipe};
pub use resample::{resample, resample_shape};
