//! The complex spectrum of a real frame, and the way back.
//!
//! A frame of even size goes through a complex FFT of half that size, with its odd samples as the imaginary parts.
//! The step that parts the two is ours, since fused with the squares it costs a fraction of `realfft`'s (`whisper`).

use super::kept::Kept;
use crate::memory::zeroed;
use crate::types::Result;
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlanner};
use std::f64::consts::TAU;
use std::sync::Arc;

/// The most samples in a frame.
pub const MAX_FFT_SIZE: usize = 1 << 16;

static KEPT: Kept<usize, Spectrum> = Kept::new();

/// What is kept of a frequency: all of it, or as an `f32` its power.
pub trait Bin {
    fn of(value: Complex32) -> Self;
}

impl Bin for [f32; 2] {
    #[inline(always)]
    fn of(value: Complex32) -> Self {
        [value.re, value.im]
    }
}

impl Bin for f32 {
    #[inline(always)]
    fn of(value: Complex32) -> Self {
        value.norm_sqr()
    }
}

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
    pub fn of(size: usize) -> Result<Arc<Self>> {
        KEPT.get(size, || Ok(Self::new(size)))
    }

    fn new(size: usize) -> Self {
        let fft = FftPlanner::new().plan_fft_forward(if size.is_multiple_of(2) { size / 2 } else { size });
        let angles = (0..=size / 2).map(|bin| TAU * bin as f64 / size as f64);
        let turns = [f64::cos, f64::sin].map(|part| angles.clone().map(|angle| part(angle) as f32).collect());
        Self { size, fft, turns }
    }

    /// The frequencies that the FFT tells apart.
    pub fn bins(&self) -> usize {
        self.size / 2 + 1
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

    /// The bins of a frame times a window. Both have the FFT's size.
    #[inline(always)]
    pub fn forward<B: Bin>(&self, frame: &[f32], window: &[f32], scratch: &mut SpectrumScratch, bins: &mut [B]) {
        let SpectrumScratch { input, output, fft, parts: [re, im] } = scratch;
        if !self.size.is_multiple_of(2) {
            for ((value, sample), weight) in input.iter_mut().zip(frame).zip(window) {
                *value = Complex32::new(sample * weight, 0.0);
            }
            self.fft.process_outofplace_with_scratch(input, output, fft);
            return bins.iter_mut().zip(&*output).for_each(|(bin, &value)| *bin = B::of(value));
        }

        for ((value, [a, b]), [x, y]) in input.iter_mut().zip(frame.as_chunks().0).zip(window.as_chunks().0) {
            *value = Complex32::new(a * x, b * y);
        }
        self.fft.process_outofplace_with_scratch(input, output, fft);
        for ((value, re), im) in output.iter().zip(&mut *re).zip(&mut *im) {
            (*re, *im) = (value.re, value.im);
        }
        (re[output.len()], im[output.len()]) = (re[0], im[0]);
        untangle(re, im, &self.turns[0], &self.turns[1], bins);
    }

    /// The frame that has these bins. As in PyTorch, a bin that is its own mirror image loses its imaginary part.
    ///
    /// The inverse transform is the forward one between two conjugations.
    #[inline(always)]
    pub fn inverse(&self, bins: &mut [[f32; 2]], scratch: &mut SpectrumScratch, frame: &mut [f32]) {
        let SpectrumScratch { input, output, fft, .. } = scratch;
        let (last, scale) = (bins.len() - 1, 1.0 / self.size as f32);
        let complex = |[re, im]: [f32; 2]| Complex32::new(re, im);
        bins[0][1] = 0.0;
        if !self.size.is_multiple_of(2) {
            for (bin, value) in input.iter_mut().enumerate() {
                *value = if bin <= last { complex(bins[bin]).conj() } else { complex(bins[self.size - bin]) };
            }
            self.fft.process_outofplace_with_scratch(input, output, fft);
            return frame.iter_mut().zip(&*output).for_each(|(sample, value)| *sample = value.re * scale);
        }

        bins[last][1] = 0.0;
        let [cos, sin] = &self.turns;
        for (bin, value) in input.iter_mut().enumerate() {
            let (own, mirror) = (complex(bins[bin]), complex(bins[last - bin]).conj());
            // The spectrum of the even samples, plus `i` times that of the odd ones.
            *value = ((own + mirror) + (own - mirror) * Complex32::new(-sin[bin], cos[bin])).conj();
        }
        self.fft.process_outofplace_with_scratch(input, output, fft);
        for (pair, value) in frame.as_chunks_mut().0.iter_mut().zip(&*output) {
            *pair = [value.re * scale, -value.im * scale];
        }
    }
}

/// A bin and its mirror image give the spectra of the even and of the odd samples, which a turn then joins.
#[inline(always)]
fn untangle<B: Bin>(re: &[f32], im: &[f32], cos: &[f32], sin: &[f32], bins: &mut [B]) {
    let len = bins.len();
    let (re, im, cos, sin) = (&re[..len], &im[..len], &cos[..len], &sin[..len]);
    // Reversed iterators would give the loop a second exit, and keep it scalar.
    for bin in 0..len {
        let (mirror_re, mirror_im) = (re[len - 1 - bin], im[len - 1 - bin]);
        let even = Complex32::new(re[bin] + mirror_re, im[bin] - mirror_im);
        let odd = Complex32::new(im[bin] + mirror_im, mirror_re - re[bin]);
        bins[bin] = B::of((even + odd * Complex32::new(cos[bin], -sin[bin])) * 0.5);
    }
}
