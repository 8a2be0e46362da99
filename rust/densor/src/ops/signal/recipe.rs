//! The kinds of features, each as the settings of the same four steps.

use super::finish::Finish;
use super::framing::{Ends, Framing};
use super::mel::Scale;
use super::waves::{MAX_RATE, within};
use super::window::Window;
use crate::types::Result;

const MAX_MELS: usize = 4096;

/// Settings that are within the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub(super) framing: Framing,
    /// Whether a frame loses its mean and gains a pre-emphasis.
    pub(super) emphasis: bool,
    pub(super) window: Window,
    /// A frame's length for a periodic window, and one less for a symmetric one.
    pub(super) window_period: usize,
    /// Zeros follow a frame up to this size.
    pub(super) fft_size: usize,
    pub(super) scale: Scale,
    pub(super) rate: usize,
    pub(super) mels: usize,
    pub(super) finish: Finish,
    /// Whether a result is `[frames, mels]`, and not `[mels, frames]`.
    pub(super) frames_first: bool,
}

impl Recipe {
    /// torchaudio's `MelSpectrogram`.
    pub fn mel_spectrogram(sample_rate: i64, fft_size: i64, hop_length: i64, mels: i64, scale: Scale) -> Result<Self> {
        let rate = within("sampleRate", sample_rate, 2..=MAX_RATE)?;
        let framing = Framing::centred(fft_size, hop_length)?;
        Ok(Self {
            framing,
            emphasis: false,
            window: Window::Hann,
            window_period: framing.len,
            fft_size: framing.len,
            scale,
            rate,
            mels: within("mels", mels, 1..=MAX_MELS)?,
            finish: Finish::Power,
            frames_first: false,
        })
    }

    /// transformers' `WhisperFeatureExtractor`.
    pub fn whisper(mels: i64) -> Result<Self> {
        let plain = Self::mel_spectrogram(16_000, 400, 160, mels, Scale::Slaney)?;
        Ok(Self { framing: Framing { ends: Ends::Whisper, ..plain.framing }, finish: Finish::Whisper, ..plain })
    }

    /// `torchaudio.compliance.kaldi.fbank`.
    pub fn kaldi(mels: i64, sample_rate: i64, window: Window) -> Result<Self> {
        let mels = within("mels", mels, 4..=MAX_MELS)?;
        let rate = within("sampleRate", sample_rate, 100..=MAX_RATE)?;
        let [len, hop] = [25.0, 10.0].map(|milliseconds| (rate as f64 * milliseconds * 0.001) as usize);
        Ok(Self {
            framing: Framing { len, hop, ends: Ends::Inside },
            emphasis: true,
            window,
            window_period: len - 1,
            fft_size: len.next_power_of_two(),
            scale: Scale::Kaldi,
            rate,
            mels,
            finish: Finish::Logarithm,
            frames_first: true,
        })
    }
}
