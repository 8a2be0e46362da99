//! Sounds: a change of rate, spectra, and the mel features of speech models. Samples lie along the last axis.
//!
//! Features take four steps: [`framing`], a complex [`spectrum`], [`mel`] filters and a [`finish`]. [`stft()`] is the
//! first two.

mod features;
mod finish;
mod framing;
mod istft;
mod kept;
mod mel;
mod pauses;
mod plan;
mod ratio;
mod recipe;
mod recording;
mod resample;
mod sinc;
mod spectrum;
mod stft;
mod waves;
mod window;

pub use features::{features, prepare_features};
pub use istft::istft;
pub use mel::Scale;
pub use pauses::pauses;
pub use recipe::Recipe;
pub use recording::{Downmix, Recording};
pub use resample::{Progress, check_rates, resample, resample_piece};
pub use stft::stft;
pub use waves::{MAX_RATE, check_channels_first};
pub use window::{Window, window};
