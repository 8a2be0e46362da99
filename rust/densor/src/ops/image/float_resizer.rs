//! torchvision's antialiased resize of floats. Nothing is rounded between its passes, so their order is free.

use super::alpha::Alpha;
use super::filter::Filter;
use super::pixels::Order;
use super::resizer::Tile;
use super::source::Source;
use super::taps::Axis;
use crate::cpu::words::LINE;
use crate::cpu::{pool, vectorised_once};
use crate::layout::parts;
use crate::memory::{View, try_with_capacity, zeroed};
use crate::tuning::RESIZE_COST;
use crate::types::Result;
use std::ops::Range;

/// Takes a resized row as planes, and its number.
type Emit<'a> = dyn FnMut(usize, &[f32]) -> Result<()> + 'a;

pub struct FloatResizer<'a> {
    source: Source<'a>,
    down: FloatTaps,
    across: FloatTaps,
}

impl<'a> FloatResizer<'a> {
    pub fn new(image: View<'a>, alpha: Alpha, filter: Filter, [rows, columns]: &[Axis; 2]) -> Result<Self> {
        let source = Source::new(image, alpha, Order::Planar)?;
        Ok(Self { source, down: FloatTaps::new(filter, rows)?, across: FloatTaps::new(filter, columns)? })
    }

    /// Shares bands that cover the kept pixels among threads. `task` writes so many bytes in all.
    pub fn split(&self, written_bytes: usize, task: &(dyn Fn(&Tile) -> Result<()> + Sync)) -> Result<()> {
        let cost = self.down.weights.len() * self.source.bytes_for(self.across.span().len()) * RESIZE_COST;
        pool::split(self.down.windows.len(), cost + written_bytes, |rows| {
            task(&Tile { rows, columns: 0..self.across.windows.len() })
        })
    }

    /// Resizes a band, from its top row down.
    pub fn run(&self, band: &Tile, emit: &mut Emit) -> Result<()> {
        let (columns, channels) = (self.across.span(), self.source.channels());
        let pitch = self.source.bytes_for(columns.len());
        let mut bytes = zeroed::<u8>(LINE.min(self.down.stride) * pitch)?;
        let mut scratch = self.source.scratch(columns.len())?;
        let mut sums = zeroed::<f32>(columns.len() * channels)?;
        let mut resized = zeroed::<f32>(band.columns.len() * channels)?;
        for row in band.rows.clone() {
            sums.fill(0.0);
            let (window, weights) = self.down.of(row);
            for (rows, weights) in parts(window, LINE).zip(weights.chunks(LINE)) {
                let numbers: [usize; LINE] = std::array::from_fn(|i| rows.start + i);
                self.source.read(&numbers[..rows.len()], &columns, &mut bytes, pitch, &mut scratch)?;
                for (bytes, &weight) in bytes.chunks_exact(pitch).zip(weights) {
                    add_weighed(&mut sums, bytes, weight);
                }
            }
            for (from, to) in sums.chunks_exact(columns.len()).zip(resized.chunks_exact_mut(band.columns.len())) {
                for (column, value) in to.iter_mut().enumerate() {
                    let (window, weights) = self.across.of(column);
                    *value = from[window.start - columns.start..].iter().zip(weights).map(|(x, by)| x * by).sum();
                }
            }
            emit(row, &resized)?;
        }
        Ok(())
    }
}

fn add_weighed(sums: &mut [f32], bytes: &[u8], weight: f32) {
    vectorised_once(
        #[inline(always)]
        move || {
            for (sum, &byte) in sums.iter_mut().zip(bytes) {
                *sum += f32::from(byte) * weight;
            }
        },
    );
}

struct FloatTaps {
    /// The source pixels of each kept pixel. Neither end ever moves back.
    windows: Vec<Range<usize>>,
    /// Those of each window, `stride` apart.
    weights: Vec<f32>,
    stride: usize,
}

impl FloatTaps {
    /// Positions are rounded to f32 wherever PyTorch does that, since it moves a weight by far more than an ulp.
    fn new(filter: Filter, axis: &Axis) -> Result<Self> {
        let scale = axis.old as f32 / axis.new as f32;
        let (reach, shrink) = (filter.radius() as f32 * scale.max(1.0), 1.0 / scale.max(1.0));
        let stride = 2 * reach.ceil() as usize + 1;
        let mut windows = try_with_capacity(axis.kept.len())?;
        let mut weights = zeroed::<f32>(axis.kept.len() * stride)?;
        let mut distances = zeroed::<f64>(stride)?;
        for (pixel, weights) in axis.kept.clone().zip(weights.chunks_exact_mut(stride)) {
            let centre = (f64::from(scale) * (pixel as f64 + 0.5)) as f32;
            let [first, end] = [centre - reach, centre + reach].map(|at| (f64::from(at) + 0.5) as usize);
            let first = first.min(axis.old - 1);
            let window = first..end.min(axis.old).clamp(first + 1, first + stride);

            let distances = &mut distances[..window.len()];
            for (tap, distance) in window.clone().zip(&mut *distances) {
                *distance = (f64::from(tap as f32 - centre) + 0.5) * f64::from(shrink);
            }
            filter.weigh(distances);
            let total: f32 = distances.iter().map(|&weight| weight as f32).sum();
            for (weight, unscaled) in weights.iter_mut().zip(distances) {
                *weight = *unscaled as f32 / total;
            }
            windows.push(window);
        }
        Ok(Self { windows, weights, stride })
    }

    /// The window of a kept pixel, and its weights.
    #[inline]
    fn of(&self, pixel: usize) -> (Range<usize>, &[f32]) {
        let window = &self.windows[pixel];
        (window.clone(), &self.weights[pixel * self.stride..][..window.len()])
    }

    /// The source pixels of all the kept ones.
    fn span(&self) -> Range<usize> {
        self.windows[0].start..self.windows[self.windows.len() - 1].end
    }
}
