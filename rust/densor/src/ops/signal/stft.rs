//! The short-time Fourier transform, as `torch.stft` gives it by default.

use super::framing::Framing;
use super::spectrum::Spectrum;
use super::waves::{check_channels_first, samples_and_batch};
use crate::cpu::{pool, vectorised_once};
use crate::engine::{Matrix, MatrixMut, write_apart};
use crate::memory::{Output, View, ViewMut, zeroed};
use crate::tuning::TILE_FRAMES;
use crate::types::{DType, Result, argument, shape};

/// The spectra of each sound's frames: `[..., bins, frames, 2]`.
pub fn stft(waves: &View, fft_size: i64, hop_length: i64, window: &View, output: Output) -> Result<()> {
    let framing = Framing::centred(fft_size, hop_length)?;
    let window = read_window(window, framing.len)?;
    check_channels_first(waves)?;
    let (samples, batch) = samples_and_batch(waves)?;
    let frames = framing.count(samples)?;
    let spectrum = Spectrum::of(framing.len)?;
    let dims = shape::collect(batch.iter().copied().chain([spectrum.bins(), frames, 2]))?;
    let destination = output.place(DType::F32, &dims)?;
    if destination.len() == 0 {
        return Ok(());
    }
    write_apart([*waves], &destination, |destination| transform(waves, framing, &window, &spectrum, destination))
}

/// A copy of a window, in the middle of a frame of zeros.
pub(super) fn read_window(window: &View, fft_size: usize) -> Result<Vec<f32>> {
    match *window.dims() {
        [len] if (1..=fft_size).contains(&len) => {
            let mut weights = zeroed(fft_size)?;
            Matrix::of(window, None, Some(0), 0)?.read(&mut weights[(fft_size - len) / 2..], len);
            Ok(weights)
        }
        ref dims => Err(argument(format!(
            "the window has shape {dims:?}, but needs one axis of 1 to {fft_size} weights, the fftSize"
        ))),
    }
}

fn transform(waves: &View, framing: Framing, window: &[f32], spectrum: &Spectrum, destination: &ViewMut) -> Result<()> {
    let (axis, bins) = (waves.rank() - 1, spectrum.bins());
    let frames = destination.dims()[axis + 1];
    let (sounds, pitch) = (destination.len() / (bins * frames * 2), TILE_FRAMES.min(frames));
    let tiles = frames.div_ceil(pitch);
    pool::split(sounds * tiles, destination.len() * size_of::<[f32; 2]>(), |numbers| {
        let mut scratch = spectrum.scratch()?;
        let mut samples = zeroed(pitch * framing.len)?;
        let mut column: Vec<[f32; 2]> = zeroed(bins)?;
        let mut tile: Vec<[f32; 2]> = zeroed(bins * pitch)?;
        for number in numbers {
            let (sound, first) = (number / tiles, number % tiles * pitch);
            let part = first..frames.min(first + pitch);
            let read = framing.read(Matrix::of(waves, None, Some(axis), sound)?, part.clone(), &mut samples);
            vectorised_once(
                #[inline(always)]
                || {
                    for frame in 0..part.len() {
                        spectrum.forward(read.get(frame), window, &mut scratch, &mut column);
                        for (row, value) in tile.chunks_exact_mut(pitch).zip(&column) {
                            row[frame] = *value;
                        }
                    }
                },
            );
            for (bin, row) in tile.chunks_exact(pitch).enumerate() {
                let results = MatrixMut::of(destination, Some(axis + 1), Some(axis + 2), sound * bins + bin)?;
                results.part(part.clone(), 0..2).write(row.as_flattened(), 2);
            }
        }
        Ok(())
    })
}
