//! Cuts a sound into frames.

use super::spectrum::MAX_FFT_SIZE;
use super::waves::{read_reflected, within};
use crate::engine::Matrix;
use crate::types::{Result, argument};
use std::ops::Range;

/// The samples of 30 s, to which Whisper pads every sound.
const WHISPER_SAMPLES: usize = 480_000;

/// What frames see at a sound's ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ends {
    /// Nothing: each frame lies within the sound.
    Inside,
    /// Its reflection: frames are centred on the multiples of the hop.
    Reflected,
    /// The same, once silence has made it 30 s long. The last frame is left out.
    Whisper,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Framing {
    /// The samples in a frame.
    pub len: usize,
    /// The samples from one frame to the next.
    pub hop: usize,
    pub ends: Ends,
}

/// Consecutive frames, in memory of our own.
pub struct Frames<'a> {
    samples: &'a [f32],
    len: usize,
    step: usize,
}

impl Framing {
    /// Checks the settings of `torch.stft`'s frames.
    pub fn centred(fft_size: i64, hop_length: i64) -> Result<Self> {
        let len = within("fftSize", fft_size, 2..=MAX_FFT_SIZE)?;
        Ok(Self { len, hop: within("hopLength", hop_length, 1..=i32::MAX as usize)?, ends: Ends::Reflected })
    }

    /// The samples by which the first frame starts before the sound.
    pub fn lead(self) -> usize {
        if self.ends == Ends::Inside { 0 } else { self.len / 2 }
    }

    /// The frames that start before the end of so many samples.
    pub fn starting_before(self, end: usize) -> usize {
        (end + self.lead()).div_ceil(self.hop)
    }

    /// The frames of a sound, unless its length is refused.
    pub fn count(self, samples: usize) -> Result<usize> {
        let (least, purpose) = match self.ends {
            Ends::Whisper if samples <= WHISPER_SAMPLES => return Ok(WHISPER_SAMPLES / self.hop),
            Ends::Whisper => {
                return Err(argument(format!(
                    "Whisper takes at most 30 s, or {WHISPER_SAMPLES} samples, but the last axis has {samples}; \
                     cut it up with SplitAtPauses({WHISPER_SAMPLES}) or Split({WHISPER_SAMPLES}, axis: -1)"
                )));
            }
            Ends::Inside => (self.len, "to fill a frame"),
            Ends::Reflected => (self.lead() + 1, "to reflect half a frame"),
        };
        if samples < least {
            let cause = format!("the last axis has {samples} samples, but it takes {least} {purpose}; pad it first");
            return Err(argument(cause));
        }
        Ok((samples + 2 * self.lead() - self.len) / self.hop + 1)
    }

    /// Reads at least one frame of a sound. `own` has room for them end to end.
    pub fn read<'a>(self, sound: Matrix, frames: Range<usize>, own: &'a mut [f32]) -> Frames<'a> {
        let Self { len, hop, ends } = self;
        let padded_len = if ends == Ends::Whisper { WHISPER_SAMPLES } else { sound.extent().cols };
        let start = |frame: usize| (frame * hop) as isize - self.lead() as isize;
        if hop <= len {
            read_reflected(sound, padded_len, start(frames.start), &mut own[..(frames.len() - 1) * hop + len]);
        } else {
            for (frame, own) in frames.zip(own.chunks_exact_mut(len)) {
                read_reflected(sound, padded_len, start(frame), own);
            }
        }
        Frames { samples: own, len, step: hop.min(len) }
    }
}

impl<'a> Frames<'a> {
    #[inline(always)]
    pub fn get(&self, number: usize) -> &'a [f32] {
        &self.samples[number * self.step..][..self.len]
    }
}
