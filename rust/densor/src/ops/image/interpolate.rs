//! PyTorch's `interpolate` without antialiasing: along the width of each row that is needed, then along the height.

use crate::cpu::{pool, vectorised_once};
use crate::engine::{Matrix, MatrixMut, write_apart};
use crate::layout::parts;
use crate::math::Real;
use crate::memory::{View, ViewMut, try_with_capacity, zeroed};
use crate::tuning::{BAND_ELEMENTS, BLOCK_ELEMENTS};
use crate::types::{DType, Number, Result, argument, shape};
use std::array::from_fn;
use std::ops::Range;

/// The `mode` of PyTorch's `interpolate`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are PyTorch's names")]
pub enum Interpolation {
    Nearest,
    Bilinear,
    Bicubic,
}

/// Up to this height plus width, PyTorch has another kernel, which finds the nearest element in f32 even among f64.
const SMALL_RESULT: usize = 128;

/// Resizes the last two axes of `maps` to those of `destination`, which may overlap them.
pub fn interpolate(maps: &View, mode: Interpolation, align_corners: bool, destination: &ViewMut) -> Result<()> {
    let (dtype, new) = (maps.dtype()?, destination.dims());
    let ([batch @ .., (1..), (1..)], &[.., height @ (1..), width @ (1..)]) = (maps.dims(), new) else {
        let old = maps.dims();
        return Err(argument(format!("shapes {old:?} and {new:?} must each end in a height and a width above 0")));
    };
    shape::check_destination(new, &shape::collect(batch.iter().copied().chain([height, width]))?)?;
    if !dtype.is_float() || destination.item() != maps.item() {
        return Err(argument(format!("Interpolate keeps a float type, but got {dtype} and {}", destination.item())));
    }
    let run = match (mode, dtype == DType::F64) {
        (Interpolation::Nearest, false) => run::<f32, 1>,
        (Interpolation::Nearest, true) => run::<f64, 1>,
        (Interpolation::Bilinear, false) => run::<f32, 2>,
        (Interpolation::Bilinear, true) => run::<f64, 2>,
        (Interpolation::Bicubic, false) => run::<f32, 4>,
        (Interpolation::Bicubic, true) => run::<f64, 4>,
    };
    write_apart([*maps], destination, |destination| run(maps, align_corners, destination))
}

/// Computes in `T`, from `K` elements along each axis.
fn run<T: Number + Real, const K: usize>(maps: &View, align_corners: bool, destination: &ViewMut) -> Result<()> {
    let (down, across) = (maps.rank() - 2, maps.rank() - 1);
    let sizes = [down, across].map(|axis| (maps.dims()[axis], destination.dims()[axis]));
    let single = T::SINGLE || (K == 1 && sizes[0].1 + sizes[1].1 <= SMALL_RESULT);
    let [height, width] = sizes.map(|(old, new)| Axis::<T>::new(old, new, align_corners, single));
    let count = destination.len() / (height.new * width.new);
    // A strip's row fits a block, before and after.
    let strips = width.old.max(width.new).div_ceil(BLOCK_ELEMENTS).min(width.new);
    let strip_columns = width.new.div_ceil(strips);
    // Maps that share cache lines take turns in each of many short bands.
    let interleaved = count > 1 && [maps, destination].iter().any(|it| it.stride(across).abs() > 1);
    let band_rows = (if interleaved { 4 * BLOCK_ELEMENTS } else { BAND_ELEMENTS }).div_ceil(strip_columns);
    let band_rows = band_rows.min(BLOCK_ELEMENTS).min(height.new);
    let bands = height.new.div_ceil(band_rows);

    let read = count * height.old.min(K * height.new) * width.old.min(K * width.new);
    let bytes = (read + destination.len()).saturating_mul(size_of::<T>());
    for columns in parts(0..width.new, strip_columns) {
        pool::split(count * bands, bytes / strips, |tiles| {
            let mut strip = Strip::<T, K>::new(&width, columns.clone())?;
            let (mut rows, mut taps) = (0..0, try_with_capacity(band_rows)?);
            for tile in tiles {
                let (map, band) = if interleaved { (tile % count, tile / count) } else { (tile / bands, tile % bands) };
                let from = Matrix::of(maps, Some(down), Some(across), map)?;
                let to = MatrixMut::of(destination, Some(down), Some(across), map)?;
                if rows.is_empty() || rows.start != band * band_rows {
                    rows = band * band_rows..height.new.min((band + 1) * band_rows);
                    taps.clear();
                    taps.extend(rows.clone().map(|row| height.tap(row)));
                }
                strip.resize(&taps, from, to.part(rows.clone(), columns.clone()));
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// The source elements of one result along an axis, which never fall, and their weights.
#[derive(Clone, Copy)]
struct Tap<T, const K: usize> {
    at: [usize; K],
    weights: [T; K],
}

impl<T: Real, const K: usize> Tap<T, K> {
    /// The weighted sum of the values with each number below `K`.
    #[inline(always)]
    fn blend(&self, value: impl Fn(usize) -> T) -> T {
        let mut sum = if K == 1 { value(0) } else { value(0) * self.weights[0] };
        for k in 1..K {
            sum = sum + value(k) * self.weights[k];
        }
        sum
    }
}

struct Axis<T> {
    old: usize,
    new: usize,
    scale: T,
    align_corners: bool,
}

impl<T: Real> Axis<T> {
    /// The scale is that of f32 if `single`.
    fn new(old: usize, new: usize, align_corners: bool, single: bool) -> Self {
        let (from, to) = if align_corners { (old - 1, new - 1) } else { (old, new) };
        let scale = if single { f64::from(from as f32 / to as f32) } else { from as f64 / to as f64 };
        Self { old, new, scale: if to == 0 { T::ZERO } else { T::of(scale) }, align_corners }
    }

    /// Positions are rounded as PyTorch rounds them, which in f32 moves a result by far more than the sums do.
    #[inline]
    fn tap<const K: usize>(&self, number: usize) -> Tap<T, K> {
        let (scale, last) = (self.scale.widen(), self.old as i64 - 1);
        if K == 1 {
            let nearest = if self.old == self.new { number as i64 } else { (scale * number as f64) as f32 as i64 };
            return Tap { at: [nearest.min(last) as usize; K], weights: [T::ONE; K] };
        }
        if K == 2 && self.old == self.new {
            return Tap { at: [number; K], weights: from_fn(|k| [T::ONE, T::ZERO][k]) };
        }
        let centre = T::of(number as f64) + T::of(0.5);
        let position = match K {
            _ if self.align_corners => (self.scale * T::of(number as f64)).widen(),
            2 => (self.scale * centre - T::of(0.5)).widen().max(0.0),
            // Its bicubic kernel has a fused multiply-add here, and f64 holds a product of two f32 exactly.
            _ => T::of(scale * centre.widen() - 0.5).widen(),
        };
        let whole = if position < 0.0 { -1 } else { (position as i64).min(last) };
        let part = T::of((position - whole as f64).min(1.0));
        let rest = T::ONE - part;
        let cubic = || [far(part + T::ONE), near(part), near(rest), far(rest + T::ONE)];
        let weights = if K == 2 { [rest, part, T::ZERO, T::ZERO] } else { cubic() };
        let first = whole + 1 - K as i64 / 2;
        Tap { at: from_fn(|k| (first + k as i64).clamp(0, last) as usize), weights: from_fn(|k| weights[k]) }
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

/// Some columns of the result, and the scratch that makes them. Short rows are read and written several at a time.
struct Strip<T, const K: usize> {
    source_columns: Range<usize>,
    /// They count from the first source column.
    taps: Vec<Tap<T, K>>,
    source: Vec<T>,
    /// The last `K` rows that were resized along their width. A row's place is its number modulo `K`.
    ring: Vec<T>,
    results: Vec<T>,
}

impl<T: Number + Real, const K: usize> Strip<T, K> {
    fn new(width: &Axis<T>, columns: Range<usize>) -> Result<Self> {
        let source_columns = width.tap::<K>(columns.start).at[0]..width.tap::<K>(columns.end - 1).at[K - 1] + 1;
        let mut taps = try_with_capacity(columns.len())?;
        taps.extend(columns.clone().map(|column| {
            let tap = width.tap(column);
            Tap { at: tap.at.map(|at| at - source_columns.start), ..tap }
        }));
        let block = |row: usize| zeroed((BLOCK_ELEMENTS / row).max(1) * row);
        let (source, results) = (block(source_columns.len())?, block(columns.len())?);
        Ok(Self { ring: zeroed(K * columns.len())?, source_columns, taps, source, results })
    }

    /// Makes a row of one map for each of `down`.
    fn resize(&mut self, down: &[Tap<T, K>], from: Matrix, to: MatrixMut) {
        let (source_width, width) = (self.source_columns.len(), self.taps.len());
        let source_rows = down[0].at[0]..down[down.len() - 1].at[K - 1] + 1;
        let skips_rows = source_rows.len() > K * down.len();
        let read_at_once = (self.source.len() / source_width).min(if skips_rows { K } else { usize::MAX });
        // The source rows that have been read, and the first that has not been resized.
        let (mut held, mut next) = (0..0, 0);
        for rows in parts(0..down.len(), self.results.len() / width) {
            for (&tap, results) in down[rows.clone()].iter().zip(self.results.chunks_exact_mut(width)) {
                for row in tap.at[0].max(next)..=tap.at[K - 1] {
                    if row >= held.end {
                        held = row..source_rows.end.min(row + read_at_once);
                        from.part(held.clone(), self.source_columns.clone()).read(&mut self.source, source_width);
                    }
                    let source = &self.source[(row - held.start) * source_width..];
                    along_width(&self.taps, source, &mut self.ring[row % K * width..]);
                    next = row + 1;
                }
                along_height(tap, tap.at.map(|row| &self.ring[row % K * width..]), results);
            }
            to.part(rows, 0..width).write(&self.results, width);
        }
    }
}

#[inline(never)]
fn along_width<T: Real, const K: usize>(taps: &[Tap<T, K>], source: &[T], results: &mut [T]) {
    for (result, tap) in results.iter_mut().zip(taps) {
        *result = tap.blend(|k| source[tap.at[k]]);
    }
}

fn along_height<T: Real, const K: usize>(tap: Tap<T, K>, rows: [&[T]; K], results: &mut [T]) {
    vectorised_once(
        #[inline(always)]
        move || {
            let (tap, rows) = (tap, rows.map(|row| &row[..results.len()]));
            #[allow(clippy::needless_range_loop, reason = "one index for all the rows leaves no bounds to check")]
            for column in 0..results.len() {
                results[column] = tap.blend(|k| rows[k][column]);
            }
        },
    );
}
