//! The power spectrum of a real frame.
//!
//! A frame of even size goes through a complex FFT of half that size, with its odd samples as the imaginary parts.
//! The step that parts the two is ours, since fused with the squares it costs a fraction of `realfft`'s (`whisper`).

use crate::memory::zeroed;
use crate::types::Result;
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};
use std::f64::consts::TAU;
use std::sync::Arc;

pub struct Spectrum {
    size: usize,
    fft: Arc<dyn Fft<f32>>,
    /// The cosine and the sine of each bin's turn from one sample to the next.
    turns: [Vec<f32>; 2],
}

/// One thread's memory.
pub struct SpectrumScratch {
    input: Vec<Complex32>,
    output: Vec<Complex32>,
    fft: Vec<Complex32>,
    /// The real and the imaginary parts of the output, with the first again at the end.
    parts: [Vec<f32>; 2],
}

impl Spectrum {
    pub fn new(size: usize) -> Self {
        let fft = FftPlanner::new().plan_fft_forward(if size.is_multiple_of(2) { size / 2 } else { size });
        let angles = (0..=size / 2).map(|bin| TAU * bin as f64 / size as f64);
        let turns = [f64::cos, f64::sin].map(|part| angles.clone().map(|angle| part(angle) as f32).collect());
        Self { size, fft, turns }
    }

    pub fn scratch(&self) -> Result<SpectrumScratch> {
        let (len, fft) = (self.fft.len(), zeroed(self.fft.get_outofplace_scratch_len())?);
        Ok(SpectrumScratch {
            input: zeroed(len)?,
            output: zeroed(len)?,
            fft,
            parts: [zeroed(len + 1)?, zeroed(len + 1)?],
        })
    }

    /// The squared magnitude of each bin of a frame times a window. Both have the FFT's size.
    #[inline(always)]
    pub fn power(&self, frame: &[f32], window: &[f32], scratch: &mut SpectrumScratch, power: &mut [f32]) {
        let SpectrumScratch { input, output, fft, parts: [re, im] } = scratch;
        if !self.size.is_multiple_of(2) {
            for ((value, sample), weight) in input.iter_mut().zip(frame).zip(window) {
                *value = Complex32::new(sample * weight, 0.0);
            }
            self.fft.process_outofplace_with_scratch(input, output, fft);
            return power.iter_mut().zip(&*output).for_each(|(power, value)| *power = value.norm_sqr());
        }

        for ((value, [a, b]), [x, y]) in input.iter_mut().zip(frame.as_chunks().0).zip(window.as_chunks().0) {
            *value = Complex32::new(a * x, b * y);
        }
        self.fft.process_outofplace_with_scratch(input, output, fft);
        for ((value, re), im) in output.iter().zip(&mut *re).zip(&mut *im) {
            (*re, *im) = (value.re, value.im);
        }
        (re[output.len()], im[output.len()]) = (re[0], im[0]);
        untangle(re, im, &self.turns[0], &self.turns[1], power);
    }
}

/// A bin and its mirror image give the spectra of the even and of the odd samples, which a turn then joins.
#[inline(always)]
fn untangle(re: &[f32], im: &[f32], cos: &[f32], sin: &[f32], power: &mut [f32]) {
    let bins = power.len();
    let (re, im, cos, sin) = (&re[..bins], &im[..bins], &cos[..bins], &sin[..bins]);
    // Reversed iterators would give the loop a second exit, and keep it scalar.
    for bin in 0..bins {
        let (mirror_re, mirror_im) = (re[bins - 1 - bin], im[bins - 1 - bin]);
        let even = Complex32::new(re[bin] + mirror_re, im[bin] - mirror_im);
        let odd = Complex32::new(im[bin] + mirror_im, mirror_re - re[bin]);
        power[bin] = 0.25 * (even + odd * Complex32::new(cos[bin], -sin[bin])).norm_sqr();
    }
}
