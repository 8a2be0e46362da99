//! Collects a sound as a decoder gives it. Its length is known only at its end.

use super::ratio::Ratio;
use super::resample::{Progress, Tile};
use super::sinc::Filter;
use super::waves::{MAX_RATE, within};
use crate::engine::{Matrix, MatrixMut};
use crate::layout::{Layout, parts};
use crate::memory::{Output, View, try_with_capacity};
use crate::tuning::{DOWNMIX_BLOCK, RECORDING_BLOCK};
use crate::types::{DType, Fault, Result};

/// .NET's `Array.MaxLength`. A small file can hold far more silence than that.
const MAX_SAMPLES: usize = 0x7FFF_FFC7;

/// One channel, in blocks that never move.
#[derive(Default)]
struct Track {
    blocks: Vec<Vec<f32>>,
    len: usize,
}

impl Track {
    fn append(&mut self, samples: &[f32]) -> Result<()> {
        match self.blocks.last_mut() {
            Some(block) if block.capacity() - block.len() >= samples.len() => block.extend_from_slice(samples),
            _ => {
                let (least, most) = RECORDING_BLOCK;
                let mut block = try_with_capacity(self.len.clamp(least, most).max(samples.len()))?;
                block.extend_from_slice(samples);
                self.blocks.push(block);
            }
        }
        self.len += samples.len();
        Ok(())
    }

    /// Frees each block once it is written, the last first, so that the sound is never in memory twice.
    fn drain_into(mut self, row: MatrixMut) {
        while let Some(block) = self.blocks.pop() {
            let start = self.len - block.len();
            row.part(0..1, start..self.len).write(&block, block.len());
            self.len = start;
        }
    }
}

fn check_size(shape: &[usize]) -> Result<()> {
    match shape.iter().product() {
        ..=MAX_SAMPLES => Ok(()),
        _ => Err(Fault::TooLarge { shape: shape.to_vec(), limit: MAX_SAMPLES }.into()),
    }
}

/// Every channel as it is.
pub struct Recording(Vec<Track>);

impl Recording {
    /// There is at least one channel.
    pub fn new(channels: usize) -> Self {
        Self((0..channels).map(|_| Track::default()).collect())
    }

    /// Appends as many samples to each channel.
    pub fn push(&mut self, channels: &[Vec<f32>]) -> Result<()> {
        check_size(&[self.0.len(), self.0[0].len + channels[0].len()])?;
        self.0.iter_mut().zip(channels).try_for_each(|(track, samples)| track.append(samples))
    }

    /// Gives `[channels, samples]`.
    pub fn finish(self, output: Output) -> Result<()> {
        let destination = output.place(DType::F32, &[self.0.len(), self.0[0].len])?;
        for (channel, track) in self.0.into_iter().enumerate() {
            track.drain_into(MatrixMut::of(&destination, None, Some(1), channel)?);
        }
        Ok(())
    }
}

/// The channels' mean, at another rate.
pub struct Downmix {
    ratio: Ratio,
    progress: Progress,
    /// The mean's samples after the dropped ones.
    kept: Vec<f32>,
    sums: Vec<f64>,
    results: Track,
}

impl Downmix {
    /// Checks the rates.
    pub fn new(from_rate: i64, to_rate: i64) -> Result<Self> {
        let to = within("sampleRate", to_rate, 1..=MAX_RATE)?;
        let ratio = Ratio::new(within("the file's rate", from_rate, 1..=MAX_RATE)?, to);
        Ok(Self { ratio, progress: Progress::default(), kept: Vec::new(), sums: Vec::new(), results: Track::default() })
    }

    /// Takes as many samples of each channel.
    pub fn push(&mut self, channels: &[Vec<f32>]) -> Result<()> {
        let len = channels[0].len();
        self.kept.try_reserve(len).map_err(|_| Fault::OutOfMemory((self.kept.len() + len) * size_of::<f32>()))?;
        match channels {
            [mono] => self.kept.extend_from_slice(mono),
            [left, right] => self.kept.extend(left.iter().zip(right).map(|(left, right)| (left + right) / 2.0)),
            _ => {
                self.sums.clear();
                self.sums.resize(len, 0.0);
                for channel in channels {
                    self.sums.iter_mut().zip(channel).for_each(|(sum, &sample)| *sum += f64::from(sample));
                }
                self.kept.extend(self.sums.iter().map(|sum| (sum / channels.len() as f64) as f32));
            }
        }
        if self.kept.len() >= DOWNMIX_BLOCK + 2 * self.ratio.taps() { self.resample(false) } else { Ok(()) }
    }

    /// Gives `[samples]`.
    pub fn finish(mut self, output: Output) -> Result<()> {
        self.resample(true)?;
        let destination = output.place(DType::F32, &[self.results.len])?;
        self.results.drain_into(MatrixMut::of(&destination, None, Some(0), 0)?);
        Ok(())
    }

    fn resample(&mut self, is_last: bool) -> Result<()> {
        let (before, dims) = (self.progress, [self.kept.len()]);
        let samples = before.dropped + self.kept.len();
        let after = Progress::at(self.ratio, samples, is_last);
        let results = before.given..after.given;
        check_size(&[after.given])?;

        if self.ratio.is_one() {
            self.results.append(&self.kept)?;
        } else if !results.is_empty() {
            let filter = Filter::of(self.ratio, samples, results.clone())?;
            let sound = Matrix::of(&View::of(&self.kept, Layout::new(&dims, &[1])?)?, None, Some(0), 0)?;
            let tile_len = Tile::len(self.ratio, results.len());
            let mut tile = Tile::new(&filter, tile_len)?;
            for part in parts(results, tile_len) {
                self.results.append(tile.compute(sound, before.dropped, part))?;
            }
        }
        self.kept.drain(..after.dropped - before.dropped);
        self.progress = after;
        Ok(())
    }
}
