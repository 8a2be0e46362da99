//! Which pixels of an axis make each resized pixel, and with what fixed-point weights.

use super::filter::Filter;
use crate::cpu::{Isa, Vectorised, vectorised};
use crate::memory::{try_with_capacity, zeroed};
use crate::types::{Result, argument};
use std::ops::Range;

/// Whose pixels a resize gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are the libraries' names")]
pub enum Resampling {
    Nearest,
    Torch(Filter),
    Pillow(Filter),
    OpenCvLinear,
}

/// An axis that is resized from `old` pixels to `new`, of which only `kept` are wanted.
#[derive(Clone, Debug)]
pub struct Axis {
    pub old: usize,
    pub new: usize,
    pub kept: Range<usize>,
}

/// The pixels that may always lie between the two passes of a resize.
const MAX_BETWEEN_PASSES: usize = 1 << 26;
/// Beyond that, they may be so many times those that are read and written.
const MAX_GROWTH: usize = 64;

/// Refuses a resize that torchvision's order of passes makes quadratic: one axis grows before the other shrinks.
/// On bytes the width goes first, and on floats the height.
pub fn check_between_passes(resampling: Resampling, on_floats: bool, [rows, columns]: &[Axis; 2]) -> Result<()> {
    let read = |axis: &Axis| (axis.old * axis.kept.len()).div_ceil(axis.new);
    let between = match resampling {
        Resampling::Torch(_) if on_floats => rows.kept.len() * read(columns),
        Resampling::Torch(_) if columns.old > 1 => read(rows) * columns.kept.len(),
        Resampling::Nearest | Resampling::Torch(_) | Resampling::Pillow(_) | Resampling::OpenCvLinear => 0,
    };
    let work = read(rows) * read(columns) + rows.kept.len() * columns.kept.len();
    if between <= MAX_BETWEEN_PASSES.max(MAX_GROWTH * work) {
        return Ok(());
    }
    Err(argument(format!(
        "torchvision's resize of {} by {} to {} by {} goes through {between} pixels, but the limit is \
         {MAX_BETWEEN_PASSES}, or {MAX_GROWTH} times those of the image and the result; use a Pillow resampling",
        rows.old, columns.old, rows.new, columns.new
    )))
}

/// The weights of every kept pixel, in pairs.
pub enum Weights {
    /// None: a window has one pixel, which is copied.
    Copy,
    /// OpenCV's, of 11 bits: for a window's first pixel and its last.
    Linear(Vec<[u16; 2]>),
    Narrow(Vec<[i16; 2]>),
    /// Pairs of low halves and of high halves.
    Wide(Vec<[[i16; 2]; 2]>),
}

pub struct Taps {
    /// The source pixels of each kept pixel. Neither end ever moves back.
    pub windows: Vec<Range<usize>>,
    pub weights: Weights,
    /// The pairs of weights for each window. Those past its end are zero, but their pixels are still read.
    pub pairs: usize,
    /// The fractional bits of a narrow or wide weight.
    pub bits: u32,
}

const PILLOW_BITS: u32 = 22;

impl Taps {
    /// The taps along the height and along the width.
    pub fn both(resampling: Resampling, [height, width]: &[Axis; 2]) -> Result<(Self, Self)> {
        let unchanged = height.old == height.new && width.old == width.new;
        let along = |axis: &Axis, pin_ends: bool| match resampling {
            // OpenCV's passes share their rounding, so neither can be left out alone.
            Resampling::OpenCvLinear if !unchanged => Self::linear(axis, pin_ends),
            Resampling::Torch(filter) | Resampling::Pillow(filter) if axis.old != axis.new => {
                vectorised(Antialiased { axis, filter, torch: resampling == Resampling::Torch(filter) })
            }
            Resampling::Nearest | Resampling::OpenCvLinear | Resampling::Torch(_) | Resampling::Pillow(_) => {
                Self::nearest(axis)
            }
        };
        Ok((along(height, false)?, along(width, true)?))
    }

    /// The source pixels of a run of kept ones.
    pub fn span(&self, kept: &Range<usize>) -> Range<usize> {
        self.windows[kept.start].start..self.windows[kept.end - 1].end
    }

    /// The bytes of a value between the two passes.
    pub fn value_bytes(&self) -> usize {
        if matches!(self.weights, Weights::Linear(_)) { 2 } else { 1 }
    }

    /// Lists the source pixels that some window holds, and makes the windows count in that list.
    pub fn skip_unused(&mut self) -> Result<Vec<usize>> {
        let held = self.windows.iter().map(Range::len).sum::<usize>();
        let mut used = zeroed::<usize>(held.min(self.span(&(0..self.windows.len())).len()))?;
        let (mut count, mut next) = (0, 0);
        for window in &mut self.windows {
            for pixel in window.start.max(next)..window.end {
                used[count] = pixel;
                count += 1;
            }
            next = window.end;
            *window = count - window.len()..count;
        }
        used.truncate(count);
        Ok(used)
    }

    fn nearest(axis: &Axis) -> Result<Self> {
        let scale = f64::from(axis.old as f32 / axis.new as f32);
        let windows = collect(axis.kept.clone().map(|i| {
            let pixel = (((i as f64 + 0.5) * scale) as f32 as usize).min(axis.old - 1);
            pixel..pixel + 1
        }))?;
        Ok(Self { windows, weights: Weights::Copy, pairs: 1, bits: 0 })
    }

    /// Along the width, OpenCV gives a pixel outside the image no weight. Along the height it repeats the edge.
    fn linear(axis: &Axis, pin_ends: bool) -> Result<Self> {
        let (scale, last) = (1.0 / (axis.new as f64 / axis.old as f64), axis.old as i32 - 1);
        let mut weights = zeroed::<[u16; 2]>(axis.kept.len())?;
        let windows = collect(axis.kept.clone().zip(&mut weights).map(|(i, weights)| {
            let at = ((i as f64 + 0.5) * scale - 0.5) as f32;
            let first = if at < 0.0 { -1 } else { at as i32 };
            let part = if pin_ends && !(0..last).contains(&first) { 0.0 } else { at - first as f32 };
            // Adding 2^23 rounds to a whole number, ties to even, which the low bits then hold.
            *weights = [1.0 - part, part].map(|weight| (weight * 2048.0 + 8_388_608.0).to_bits() as u16);
            let second = first + i32::from(weights[1] != 0);
            first.clamp(0, last) as usize..second.clamp(0, last) as usize + 1
        }))?;
        Ok(Self { windows, weights: Weights::Linear(weights), pairs: 1, bits: 0 })
    }
}

#[inline(always)]
fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut all = try_with_capacity(items.len())?;
    all.extend(items);
    Ok(all)
}

struct Antialiased<'a> {
    axis: &'a Axis,
    filter: Filter,
    torch: bool,
}

impl Antialiased<'_> {
    /// The window of each of the `pixels`, and its weights, which sum to 1 and are padded to `stride`.
    #[inline(always)]
    fn weigh(&self, pixels: Range<usize>) -> Result<(Vec<Range<usize>>, Vec<f64>, usize)> {
        let scale = self.axis.old as f64 / self.axis.new as f64;
        let (reach, shrink) = (self.filter.radius() * scale.max(1.0), 1.0 / scale.max(1.0));
        let centre = |pixel: usize| (f64::from(pixel as i32) + 0.5) * scale;
        let windows = collect(pixels.clone().map(|pixel| {
            let (first, end) = ((centre(pixel) - reach + 0.5) as i32, (centre(pixel) + reach + 0.5) as i32);
            first.max(0) as usize..(end as usize).min(self.axis.old)
        }))?;
        let stride = windows.iter().map(Range::len).max().unwrap_or(1).next_multiple_of(2);

        let mut weights = zeroed::<f64>(windows.len() * stride)?;
        for ((pixel, window), distances) in pixels.zip(&windows).zip(weights.chunks_exact_mut(stride)) {
            for (tap, distance) in (window.start as i32..).zip(distances) {
                *distance = (f64::from(tap) - centre(pixel) + 0.5) * shrink;
            }
        }
        self.filter.weigh(&mut weights);
        for (window, weights) in windows.iter().zip(weights.chunks_exact_mut(stride)) {
            let total: f64 = weights[..window.len()].iter().sum();
            for (tap, weight) in weights.iter_mut().enumerate() {
                *weight = if tap < window.len() { *weight / total } else { 0.0 };
            }
        }
        Ok((windows, weights, stride))
    }
}

impl Vectorised for Antialiased<'_> {
    type Output = Result<Taps>;

    #[inline(always)]
    fn run<S: Isa>(self, _: S) -> Result<Taps> {
        // torchvision takes the most bits that fit its largest weight in an i16, be that pixel kept or not. When it
        // enlarges, the first pixel has a weight of 1 or more and none has 2, so the rest need not be visited.
        let Axis { old, new, ref kept } = *self.axis;
        let search = self.torch && new < old;
        let visited = if search { 0..new } else { kept.clone() };
        let (mut windows, weights, stride) = self.weigh(visited.clone())?;
        // The bits of floats that are not negative have the floats' order, and integers vectorise.
        let largest =
            || f64::from_bits(weights.iter().fold(0, |most, weight| most.max(weight.to_bits() as i64)) as u64);
        let bits = if self.torch { most_bits(if search { largest() } else { 1.0 }) } else { PILLOW_BITS };

        let skipped = kept.start - visited.start;
        windows.truncate(skipped + kept.len());
        windows.drain(..skipped);
        let pairs = weights[skipped * stride..][..kept.len() * stride].as_chunks::<2>().0.iter();
        let unit = f64::from(1 << bits);
        let fixed = pairs.map(|pair| pair.map(|weight| (weight * unit + 0.5f64.copysign(weight)) as i32));
        let weights = if self.torch {
            Weights::Narrow(collect(fixed.map(|pair| pair.map(|weight| weight as i16)))?)
        } else {
            // The low half is signed, so the high half rounds.
            let halves = |pair: [i32; 2]| [pair.map(|it| it as i16), pair.map(|it| ((it + 0x8000) >> 16) as i16)];
            Weights::Wide(collect(fixed.map(halves))?)
        };
        Ok(Taps { windows, weights, pairs: stride / 2, bits })
    }
}

fn most_bits(largest: f64) -> u32 {
    (1..PILLOW_BITS).find(|bits| 0.5 + largest * f64::from(2 << bits) >= 32768.0).unwrap_or(PILLOW_BITS)
}
