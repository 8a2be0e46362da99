//! Resampling, spectra and mel features.

use crate::choice::choice;
use crate::listing::listing;
use crate::read::{self, Descriptor, Output, give, items};
use crate::status::{Status, guard};
use densor::Result;
use densor::raw::ops::signal::{self, Progress, Recipe, Scale, Window};
use interoptopus::ffi;

listing!(
    densor_check_rates, densor_check_channels_first, densor_resample, densor_resample_piece, densor_prepare_features,
    densor_features, densor_stft, densor_istft, densor_window, densor_pauses;
    FeatureKind, KaldiWindow, MelScale, WindowCurve
);

choice! {
    /// How mel filters are spaced and scaled.
    enum MelScale in "Densor.Audio" => Scale {
        /// Evenly in <c>log(1 + f / 700)</c>, each with a peak of 1: torchaudio's default.
        Htk => Scale::Htk,
        /// Evenly up to 1 kHz and by ratios above, each with an area of 1: librosa's default, and torchaudio's
        /// <c>mel_scale="slaney", norm="slaney"</c>.
        Slaney => Scale::Slaney,
    }
}

choice! {
    /// The window of Kaldi's filter banks: torchaudio's <c>window_type</c>.
    enum KaldiWindow in "Densor.Audio" => Window {
        /// Hann's to the power 0.85: Kaldi's default, and WeNet's.
        Povey => Window::Povey,
        /// Hamming's, as FunASR's models take it.
        Hamming => Window::Hamming,
    }
}

choice! {
    /// A periodic window.
    enum WindowCurve => Window {
        Hann => Window::Hann,
        Hamming => Window::Hamming,
    }
}

choice! {
    /// Whose features they are.
    enum FeatureKind => fn(&FeatureSettings) -> Result<Recipe> {
        Whisper => |it| Recipe::whisper(it.mels),
        Kaldi => |it| Recipe::kaldi(it.mels, it.sample_rate, KaldiWindow::decode(it.kaldi_window)?),
        MelSpectrogram => |it| {
            let scale = MelScale::decode(it.mel_scale)?;
            Recipe::mel_spectrogram(it.sample_rate, it.fft_size, it.hop_length, it.mels, scale)
        },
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
    pub mel_scale: u32,
    pub kaldi_window: u32,
}

/// How far a sound that comes in pieces has got.
#[ffi]
#[derive(Clone, Copy)]
pub struct ResampleProgress {
    /// The samples that no later result reads.
    pub dropped: usize,
    /// The results so far.
    pub given: usize,
}

unsafe fn recipe(settings: *const FeatureSettings) -> Result<Recipe> {
    let settings = unsafe { items(settings, 1) }?[0];
    FeatureKind::decode(settings.feature_kind)?(&settings)
}

/// Refuses rates outside the limits.
#[ffi]
pub fn densor_check_rates(from_rate: i64, to_rate: i64) -> Status {
    guard(|| signal::check_rates(from_rate, to_rate))
}

/// Refuses sounds whose channels seem to be interleaved.
#[ffi]
pub unsafe fn densor_check_channels_first(waves: *const Descriptor) -> Status {
    guard(|| signal::check_channels_first(&*unsafe { read::view(waves) }?))
}

/// Changes the rate of the last axis.
#[ffi]
pub unsafe fn densor_resample(waves: *const Descriptor, from_rate: i64, to_rate: i64, result: *const Output) -> Status {
    guard(|| unsafe { signal::resample(&read::view(waves)?, from_rate, to_rate, read::output(result)?) })
}

/// Gives the next results of a sound, from all its samples after the dropped ones, and moves the progress on.
#[ffi]
pub unsafe fn densor_resample_piece(
    kept: *const Descriptor,
    from_rate: i64,
    to_rate: i64,
    progress: *mut ResampleProgress,
    is_last: u8,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        let ResampleProgress { dropped, given } = items(progress, 1)?[0];
        let (kept, before) = (read::view(kept)?, Progress { dropped, given });
        let after = signal::resample_piece(&kept, from_rate, to_rate, before, is_last != 0, read::output(result)?)?;
        give(progress, &[ResampleProgress { dropped: after.dropped, given: after.given }])
    })
}

/// Checks the settings of mel features, and builds their tables.
#[ffi]
pub unsafe fn densor_prepare_features(settings: *const FeatureSettings) -> Status {
    guard(|| signal::prepare_features(&unsafe { recipe(settings) }?))
}

/// Computes mel features.
#[ffi]
pub unsafe fn densor_features(
    settings: *const FeatureSettings,
    waves: *const Descriptor,
    result: *const Output,
) -> Status {
    guard(|| unsafe { signal::features(&recipe(settings)?, &read::view(waves)?, read::output(result)?) })
}

/// The spectra of each sound's frames.
#[ffi]
pub unsafe fn densor_stft(
    waves: *const Descriptor,
    fft_size: i64,
    hop_length: i64,
    window: *const Descriptor,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        signal::stft(&read::view(waves)?, fft_size, hop_length, &read::view(window)?, read::output(result)?)
    })
}

/// The sounds whose frames have these spectra.
#[ffi]
pub unsafe fn densor_istft(
    spectra: *const Descriptor,
    fft_size: i64,
    hop_length: i64,
    window: *const Descriptor,
    length: i64,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        signal::istft(&read::view(spectra)?, fft_size, hop_length, &read::view(window)?, length, read::output(result)?)
    })
}

/// A periodic window.
#[ffi]
pub unsafe fn densor_window(window_curve: u32, length: i64, result: *const Output) -> Status {
    guard(|| unsafe { signal::window(WindowCurve::decode(window_curve)?, length, read::output(result)?) })
}

/// The ends of the pieces of a sound that is cut at its pauses.
#[ffi]
pub unsafe fn densor_pauses(wave: *const Descriptor, max_samples: i64, ends: *const Output) -> Status {
    guard(|| unsafe { signal::pauses(&read::view(wave)?, max_samples, read::output(ends)?) })
}
