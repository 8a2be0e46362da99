//! Resampling, spectra and mels by their definitions, in f64. It shares no code with the kernels.

use std::f64::consts::{PI, TAU};

pub fn resampled(sound: &[f64], from: usize, to: usize) -> Vec<f64> {
    if from == to {
        return sound.to_vec();
    }
    let cutoff = 0.99 * from.min(to) as f64 / from as f64;
    let result = |number: usize| {
        let (centre, reach) = ((number * from) as f64 / to as f64, 6.0 / cutoff);
        let term = |place: usize| {
            let angle = (place as f64 - centre) * cutoff * PI;
            sound[place] * cutoff * if angle == 0.0 { 1.0 } else { angle.sin() / angle * (angle / 12.0).cos().powi(2) }
        };
        ((centre - reach).ceil() as usize..sound.len().min((centre + reach).ceil() as usize)).map(term).sum()
    };
    (0..(sound.len() * to).div_ceil(from)).map(result).collect()
}

fn angle(bin: usize, sample: usize, size: usize) -> f64 {
    TAU * (bin * sample) as f64 / size as f64
}

/// `[bins, frames, 2]`, for a window of the FFT's size.
pub fn stft(sound: &[f64], hop: usize, window: &[f64]) -> Vec<f64> {
    let (size, last) = (window.len(), sound.len() - 1);
    let reflected = |place: usize| sound[last - last.abs_diff(place.abs_diff(size / 2))];
    let mut spectra = Vec::new();
    for bin in 0..=size / 2 {
        for start in (0..=sound.len() - size % 2).step_by(hop) {
            let terms = (0..size).map(|i| (reflected(start + i) * window[i], angle(bin, i, size)));
            spectra.push(terms.clone().map(|(sample, angle)| sample * angle.cos()).sum());
            spectra.push(terms.map(|(sample, angle)| -sample * angle.sin()).sum());
        }
    }
    spectra
}

pub fn istft(spectra: &[f64], hop: usize, window: &[f64], len: usize) -> Vec<f64> {
    let size = window.len();
    let frames = spectra.len() / 2 / (size / 2 + 1);
    let mut sums = vec![(0.0, 0.0); len + frames * hop + size];
    for frame in 0..frames {
        for (i, weight) in window.iter().enumerate() {
            let term = |bin: usize| {
                let (at, angle) = (2 * (bin * frames + frame), angle(bin, i, size));
                let copies = if bin == 0 || 2 * bin == size { 1.0 } else { 2.0 };
                copies * (spectra[at] * angle.cos() - spectra[at + 1] * angle.sin())
            };
            sums[frame * hop + i].0 += weight * (0..=size / 2).map(term).sum::<f64>() / size as f64;
            sums[frame * hop + i].1 += weight * weight;
        }
    }
    sums[size / 2..][..len].iter().map(|&(sum, weight)| if weight > 0.0 { sum / weight } else { 0.0 }).collect()
}

/// `[mels, frames]` on the HTK scale, at 8 kHz.
pub fn mel_spectrogram(sound: &[f64], size: usize, hop: usize, mels: usize) -> Vec<f64> {
    let window = Vec::from_iter((0..size).map(|i| (PI * i as f64 / size as f64).sin().powi(2)));
    let spectra = stft(sound, hop, &window);
    let frames = spectra.len() / 2 / (size / 2 + 1);
    let corner = |mel: usize| 700.0 * ((1.0 + 4000.0 / 700.0f64).powf(mel as f64 / (mels + 1) as f64) - 1.0);
    let mut powers = vec![0.0; mels * frames];
    for (place, [re, im]) in spectra.as_chunks::<2>().0.iter().enumerate() {
        let hertz = 4000.0 * (place / frames) as f64 / (size / 2) as f64;
        for mel in 0..mels {
            let [left, centre, right] = [mel, mel + 1, mel + 2].map(corner);
            let weight = ((hertz - left) / (centre - left)).min((right - hertz) / (right - centre)).max(0.0);
            powers[mel * frames + place % frames] += weight * (re * re + im * im);
        }
    }
    powers
}
