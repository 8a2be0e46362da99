//! Which elements of a map each result reads along one axis, and with what weights. The rounding is PyTorch's.

use crate::math::Real;
use crate::memory::try_with_capacity;
use crate::types::{MAX_SIDE, Result, argument};
use std::array::from_fn;
use std::ops::Range;

/// The source elements of one result along an axis, which never fall, and their weights.
#[derive(Clone, Copy)]
pub struct Tap<T, const K: usize> {
    pub at: [usize; K],
    weights: [T; K],
}

impl<T: Real, const K: usize> Tap<T, K> {
    /// The weighted sum of the values with each number below `K`.
    #[inline(always)]
    pub fn blend(&self, value: impl Fn(usize) -> T) -> T {
        let mut sum = if K == 1 { value(0) } else { value(0) * self.weights[0] };
        for k in 1..K {
            sum = sum + value(k) * self.weights[k];
        }
        sum
    }
}

/// Where an axis of a photograph lies in a model's input, which shows all of it.
#[derive(Clone, Copy, Debug)]
pub struct PictureAxis {
    /// The photograph's size.
    pub size: usize,
    /// Its size in the input.
    pub resized: usize,
    /// The pixels of padding before it.
    pub before: usize,
    /// The input's size, with the padding on both sides.
    pub input: usize,
}

/// One axis of a resize.
pub struct Axis {
    /// The elements that may be read. Past its ends, the first or the last one repeats.
    pub source: Range<usize>,
    /// The size of the result.
    pub new: usize,
    /// Source elements for each result.
    scale: f64,
    /// The fraction of the first source element that lies before the result.
    offset: f64,
    /// Whether each result lies exactly on a source element.
    unchanged: bool,
    align_corners: bool,
}

impl Axis {
    /// From `old` elements to `new`. The scale is that of f32 if `single`.
    pub fn whole(old: usize, new: usize, align_corners: bool, single: bool) -> Self {
        let (from, to) = if align_corners { (old - 1, new - 1) } else { (old, new) };
        let scale = match to {
            0 => 0.0,
            _ if single => f64::from(from as f32 / to as f32),
            _ => from as f64 / to as f64,
        };
        Self { source: 0..old, new, scale, offset: 0.0, unchanged: old == new, align_corners }
    }

    /// From `old` elements that cover a model's input to the photograph in it. One that holds only padding is not read.
    pub fn unpadded(old: usize, picture: PictureAxis) -> Result<Self> {
        let PictureAxis { size, resized, before, input } = picture;
        if !(1..=MAX_SIDE).contains(&size) || resized == 0 || before.saturating_add(resized) > input {
            return Err(argument(format!("{picture:?} is not a photograph within an input")));
        }
        // The product is exact, so a border that falls between two elements gives a whole number.
        let elements = |pixels: usize| pixels as f64 * old as f64 / input as f64;
        let (start, extent) = (elements(before), elements(resized));
        let first = (start as usize).min(old - 1);
        let end = (elements(before + resized).ceil() as usize).clamp(first + 1, old);
        let offset = start - first as f64;
        Ok(Self {
            source: first..end,
            new: size,
            scale: f64::from(extent as f32 / size as f32),
            offset,
            unchanged: offset == 0.0 && extent == size as f64,
            align_corners: false,
        })
    }

    /// Positions are rounded as PyTorch rounds them, which in f32 moves a result by far more than the sums do.
    #[inline]
    pub fn tap<T: Real, const K: usize>(&self, number: usize) -> Tap<T, K> {
        let last = self.source.len() as i64 - 1;
        let element = |position: i64| self.source.start + position.clamp(0, last) as usize;
        if K <= 2 && self.unchanged {
            return Tap { at: [element(number as i64); K], weights: from_fn(|k| [T::ONE, T::ZERO][k]) };
        }
        if K == 1 {
            return Tap { at: [element((self.scale * number as f64) as f32 as i64); K], weights: [T::ONE; K] };
        }
        let scale = T::of(self.scale);
        let centre = T::of(number as f64) + T::of(0.5);
        let position = match K {
            _ if self.align_corners => (scale * T::of(number as f64)).widen(),
            2 => (scale * centre - T::of(0.5 - self.offset)).widen().max(0.0),
            // Its bicubic kernel has a fused multiply-add here, and f64 holds a product of two f32 exactly.
            _ => T::of(self.scale * centre.widen() - (0.5 - self.offset)).widen(),
        };
        let whole = if position < 0.0 { -1 } else { (position as i64).min(last) };
        let part = T::of((position - whole as f64).min(1.0));
        let rest = T::ONE - part;
        let cubic = || [far(part + T::ONE), near(part), near(rest), far(rest + T::ONE)];
        let weights = if K == 2 { [rest, part, T::ZERO, T::ZERO] } else { cubic() };
        let first = whole + 1 - K as i64 / 2;
        Tap { at: from_fn(|k| element(first + k as i64)), weights: from_fn(|k| weights[k]) }
    }
}

/// Keys' cubic with a = -0.75, up to a distance of 1.
fn near<T: Real>(x: T) -> T {
    (T::of(1.25) * x - T::of(2.25)) * x * x + T::ONE
}

/// The same from 1 to 2.
fn far<T: Real>(x: T) -> T {
    ((T::of(-0.75) * x + T::of(3.75)) * x - T::of(6.0)) * x + T::of(3.0)
}

/// The taps of some neighbouring columns of the result.
pub struct Columns<T, const K: usize> {
    /// The columns of the map that they read.
    pub source: Range<usize>,
    /// They count from the first source column.
    taps: Vec<Tap<T, K>>,
}

impl<T: Real, const K: usize> Columns<T, K> {
    pub fn new(width: &Axis, columns: Range<usize>) -> Result<Self> {
        let tap = |column| width.tap::<T, K>(column);
        let source = tap(columns.start).at[0]..tap(columns.end - 1).at[K - 1] + 1;
        let mut taps = try_with_capacity(columns.len())?;
        taps.extend(columns.map(tap).map(|tap| Tap { at: tap.at.map(|at| at - source.start), ..tap }));
        Ok(Self { source, taps })
    }

    /// How many results they make.
    pub fn width(&self) -> usize {
        self.taps.len()
    }

    /// Resizes the source columns of one row.
    #[inline(never)]
    pub fn resize(&self, source: &[T], results: &mut [T]) {
        for (result, tap) in results.iter_mut().zip(&self.taps) {
            *result = tap.blend(|k| source[tap.at[k]]);
        }
    }
}
