//! The kinds of features, their limits, and how they cut a sound into frames.

use super::waves::{MAX_RATE, within};
use crate::types::{Result, argument};

const MAX_MELS: usize = 4096;
const MAX_FFT_SIZE: usize = 1 << 16;
/// The samples of 30 s, to which Whisper pads every sound.
const WHISPER_SAMPLES: usize = 480_000;

/// Whose features they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeatureKind {
    /// Those of transformers' `WhisperFeatureExtractor`.
    Whisper,
    /// Those of `torchaudio.compliance.kaldi.fbank`.
    Kaldi,
    /// Those of torchaudio's `MelSpectrogram`, with its default filters.
    Htk,
    /// The same with Slaney's scale and normalisation.
    Slaney,
}

/// Settings that are within the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub(super) kind: FeatureKind,
    pub(super) rate: usize,
    /// The samples in a frame. Zeros follow them up to the FFT's size.
    pub(super) frame_len: usize,
    pub(super) fft_size: usize,
    pub(super) hop: usize,
    pub(super) mels: usize,
}

impl Recipe {
    /// Checks the settings. A kind ignores those that it fixes itself.
    pub fn new(kind: FeatureKind, sample_rate: i64, fft_size: i64, hop_length: i64, mels: i64) -> Result<Self> {
        Ok(match kind {
            FeatureKind::Whisper => {
                let mels = within("mels", mels, 1..=MAX_MELS)?;
                Self { kind, rate: 16_000, frame_len: 400, fft_size: 400, hop: 160, mels }
            }
            FeatureKind::Kaldi => {
                let mels = within("mels", mels, 4..=MAX_MELS)?;
                let rate = within("sampleRate", sample_rate, 100..=MAX_RATE)?;
                let [frame_len, hop] = [25.0, 10.0].map(|milliseconds| (rate as f64 * milliseconds * 0.001) as usize);
                Self { kind, rate, frame_len, fft_size: frame_len.next_power_of_two(), hop, mels }
            }
            FeatureKind::Htk | FeatureKind::Slaney => {
                let rate = within("sampleRate", sample_rate, 2..=MAX_RATE)?;
                let fft_size = within("fftSize", fft_size, 2..=MAX_FFT_SIZE)?;
                let hop = within("hopLength", hop_length, 1..=i32::MAX as usize)?;
                Self { kind, rate, frame_len: fft_size, fft_size, hop, mels: within("mels", mels, 1..=MAX_MELS)? }
            }
        })
    }

    /// The frequencies that the FFT tells apart.
    pub(super) fn bins(&self) -> usize {
        self.fft_size / 2 + 1
    }

    /// The samples by which the first frame starts before the sound. Only Kaldi's frames are not centred.
    pub(super) fn lead(&self) -> usize {
        if self.kind == FeatureKind::Kaldi { 0 } else { self.frame_len / 2 }
    }

    /// The length at which a sound is reflected.
    pub(super) fn padded_len(&self, samples: usize) -> usize {
        if self.kind == FeatureKind::Whisper { WHISPER_SAMPLES } else { samples }
    }

    /// The frames of a sound, unless its length is refused.
    pub(super) fn frames(&self, samples: usize) -> Result<usize> {
        let (least, purpose) = match self.kind {
            FeatureKind::Whisper if samples <= WHISPER_SAMPLES => return Ok(WHISPER_SAMPLES / self.hop),
            FeatureKind::Whisper => {
                return Err(argument(format!(
                    "Whisper takes at most 30 s, or {WHISPER_SAMPLES} samples, but the last axis has {samples}; \
                     cut it up with Split({WHISPER_SAMPLES}, axis: -1)"
                )));
            }
            FeatureKind::Kaldi => (self.frame_len, "to fill a frame"),
            FeatureKind::Htk | FeatureKind::Slaney => (self.lead() + 1, "to reflect half a frame"),
        };
        if samples < least {
            let cause = format!("the last axis has {samples} samples, but it takes {least} {purpose}; pad it first");
            return Err(argument(cause));
        }
        Ok((samples + 2 * self.lead() - self.frame_len) / self.hop + 1)
    }
}
