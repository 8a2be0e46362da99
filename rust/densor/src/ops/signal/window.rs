//! The windows that taper a frame.

use super::waves::within;
use crate::engine::MatrixMut;
use crate::layout::parts;
use crate::memory::Output;
use crate::types::{DType, Result};
use std::f64::consts::TAU;

/// The curve of a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Window {
    /// A cosine, raised to start at 0.
    Hann,
    /// One that starts at 0.08.
    Hamming,
    /// Hann's to the power 0.85.
    Povey,
}

impl Window {
    /// The weights from number `first` on. They are rounded as PyTorch's are, whose errors show in the weakest bins.
    pub(super) fn fill(self, period: usize, first: usize, weights: &mut [f32]) {
        let turn = (TAU / period as f64) as f32;
        for (number, weight) in (first..).zip(weights) {
            let cosine = f64::from(number as f32 * turn).cos() as f32;
            *weight = match self {
                Self::Hann => 0.5 - 0.5 * cosine,
                Self::Hamming => 0.54 - 0.46 * cosine,
                Self::Povey => (0.5 - 0.5 * cosine).powf(0.85),
            };
        }
    }
}

/// A periodic window. As in PyTorch, that of one sample is 1.
pub fn window(curve: Window, length: i64, output: Output) -> Result<()> {
    let len = within("length", length, 0..=i32::MAX as usize)?;
    let destination = output.place(DType::F32, &[len])?;
    let row = MatrixMut::of(&destination, None, Some(0), 0)?;
    let mut weights = [1.0; 1024];
    for part in parts(0..len, weights.len()) {
        if len > 1 {
            curve.fill(len, part.start, &mut weights[..part.len()]);
        }
        row.part(0..1, part).write(&weights, weights.len());
    }
    Ok(())
}
