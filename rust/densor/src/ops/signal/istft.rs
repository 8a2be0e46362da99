//! The way back from spectra to a sound, as `torch.istft` takes it by default.
//!
//! A tile of samples adds up the frames that cover it, in their order, so threads share no sum.

use super::framing::Framing;
use super::spectrum::Spectrum;
use super::stft::read_window;
use super::waves::within;
use crate::cpu::{pool, vectorised_once};
use crate::engine::{Matrix, MatrixMut, write_apart};
use crate::layout::parts;
use crate::memory::{Output, View, ViewMut, zeroed};
use crate::tuning::{ISTFT_TILE_FRAMES, RESAMPLE_TILE, TILE_FRAMES};
use crate::types::{DType, Result, argument, shape};
use std::ops::Range;

/// PyTorch's least sum of squared weights that a sample may be divided by.
const LEAST_ENVELOPE: f32 = 1e-11;

/// The sounds, of `length` samples, whose frames have the spectra `[..., bins, frames, 2]`.
pub fn istft(spectra: &View, fft_size: i64, hop_length: i64, window: &View, length: i64, output: Output) -> Result<()> {
    let framing = Framing::centred(fft_size, hop_length)?;
    let window = read_window(window, framing.len)?;
    let len = within("length", length, 0..=i32::MAX as usize)?;
    let spectrum = Spectrum::of(framing.len)?;
    let (batch, frames) = match *spectra.dims() {
        [ref batch @ .., bins, frames, 2] if bins == spectrum.bins() && frames > 0 => (batch, frames),
        ref dims => {
            return Err(argument(format!(
                "the spectrum has shape {dims:?}, but an fftSize of {fft_size} needs [..., {}, frames, 2], with at \
                 least one frame",
                spectrum.bins()
            )));
        }
    };
    shape::check_visits(spectra.dims())?;
    let overlap = Overlap { framing, frames, window };
    if spectra.len() > 0 {
        overlap.check(len)?;
    }

    let destination = output.place(DType::F32, &shape::collect(batch.iter().copied().chain([len]))?)?;
    if destination.len() == 0 {
        return Ok(());
    }
    write_apart([*spectra], &destination, |destination| transform(spectra, &overlap, &spectrum, destination))
}

/// How windowed frames lie over a sound.
struct Overlap {
    framing: Framing,
    frames: usize,
    window: Vec<f32>,
}

impl Overlap {
    fn tile_len(&self) -> usize {
        (ISTFT_TILE_FRAMES * self.framing.len).max(RESAMPLE_TILE)
    }

    /// The end of the last frame. Silence follows it.
    fn end(&self) -> usize {
        (self.frames - 1) * self.framing.hop + self.framing.len - self.framing.lead()
    }

    /// The frames that cover some of these samples.
    fn covering(&self, samples: &Range<usize>) -> Range<usize> {
        let Framing { len, hop, .. } = self.framing;
        let first = (samples.start + self.framing.lead() + 1).saturating_sub(len).div_ceil(hop);
        let end = self.framing.starting_before(samples.end).min(self.frames);
        first.min(end)..end
    }

    /// Adds a frame's values, times the window, to the sums of the samples from `start` on. It covers some of them.
    #[inline(always)]
    fn add(&self, frame: usize, values: &[f32], start: usize, sums: &mut [f32]) {
        let (frame_start, sums_start) = (frame * self.framing.hop, start + self.framing.lead());
        let skipped = sums_start.saturating_sub(frame_start);
        let sums = &mut sums[frame_start.saturating_sub(sums_start)..];
        for ((sum, value), weight) in sums.iter_mut().zip(&values[skipped..]).zip(&self.window[skipped..]) {
            *sum += value * weight;
        }
    }

    /// The sum of the squared weights that each sample from `start` on has had.
    fn envelope(&self, start: usize, sums: &mut [f32]) {
        sums.fill(0.0);
        vectorised_once(
            #[inline(always)]
            || {
                for frame in self.covering(&(start..start + sums.len())) {
                    self.add(frame, &self.window, start, sums);
                }
            },
        );
    }

    /// Refuses windows that have erased one of the first `len` samples.
    fn check(&self, len: usize) -> Result<()> {
        let len = len.min(self.end());
        let mut envelope = zeroed(self.tile_len().min(len))?;
        for samples in parts(0..len, self.tile_len()) {
            let envelope = &mut envelope[..samples.len()];
            self.envelope(samples.start, envelope);
            if let Some(erased) = envelope.iter().position(|&sum| sum < LEAST_ENVELOPE) {
                return Err(argument(format!(
                    "with a hopLength of {}, every window gives sample {} a weight of about 0, so it cannot be \
                     restored; the windows must overlap more",
                    self.framing.hop,
                    samples.start + erased
                )));
            }
        }
        Ok(())
    }
}

fn transform(spectra: &View, overlap: &Overlap, spectrum: &Spectrum, destination: &ViewMut) -> Result<()> {
    let (axis, bins) = (destination.rank() - 1, spectrum.bins());
    let len = destination.dims()[axis];
    let (tile_len, pitch) = (overlap.tile_len().min(len), TILE_FRAMES.min(overlap.frames));
    let tiles = len.div_ceil(tile_len);
    let bytes = (spectra.len() + destination.len()) * size_of::<[f32; 2]>();
    pool::split(destination.len() / len * tiles, bytes, |numbers| {
        let mut scratch = spectrum.scratch()?;
        let mut rows: Vec<[f32; 2]> = zeroed(bins * pitch)?;
        let mut column: Vec<[f32; 2]> = zeroed(bins)?;
        let mut values = zeroed(overlap.framing.len)?;
        let (mut sums, mut envelope) = (zeroed::<f32>(tile_len)?, zeroed::<f32>(tile_len)?);
        for number in numbers {
            let (sound, start) = (number / tiles, number % tiles * tile_len);
            let samples = start..len.min(start + tile_len);
            let sums = &mut sums[..samples.len()];
            sums.fill(0.0);
            for frames in parts(overlap.covering(&samples), pitch) {
                for (bin, row) in rows.chunks_exact_mut(pitch).enumerate() {
                    let source = Matrix::of(spectra, Some(axis + 1), Some(axis + 2), sound * bins + bin)?;
                    source.part(frames.clone(), 0..2).read(row.as_flattened_mut(), 2);
                }
                vectorised_once(
                    #[inline(always)]
                    || {
                        for (place, frame) in frames.enumerate() {
                            for (value, row) in column.iter_mut().zip(rows.chunks_exact(pitch)) {
                                *value = row[place];
                            }
                            spectrum.inverse(&mut column, &mut scratch, &mut values);
                            overlap.add(frame, &values, start, sums);
                        }
                    },
                );
            }
            let envelope = &mut envelope[..overlap.end().saturating_sub(start).min(samples.len())];
            overlap.envelope(start, envelope);
            sums.iter_mut().zip(envelope).for_each(|(sum, weight)| *sum /= *weight);
            MatrixMut::of(destination, None, Some(axis), sound)?.part(0..1, samples).write(sums, tile_len);
        }
        Ok(())
    })
}
