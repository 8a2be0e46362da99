//! PyTorch's `interpolate` without antialiasing: along the width of each row that is needed, then along the height.

use super::shapes::{check_channels_first, check_channels_first_for, size_of_maps};
use super::taps::{Axis, Columns, PictureAxis, Tap};
use crate::cpu::{pool, vectorised_once};
use crate::engine::{Matrix, MatrixMut, write_apart};
use crate::layout::parts;
use crate::math::Real;
use crate::memory::{Item, Output, View, ViewMut, try_with_capacity, zeroed};
use crate::tuning::{BAND_ELEMENTS, BLOCK_ELEMENTS};
use crate::types::{DType, Number, Result, argument, shape};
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

/// Resizes the last two axes of `maps` to a height and a width. `Nearest` takes every dtype, and the others floats.
pub fn interpolate(
    maps: &View,
    size: [usize; 2],
    mode: Interpolation,
    align_corners: bool,
    output: Output,
) -> Result<()> {
    let (dtype, old) = (maps.dtype()?, size_of_maps(maps)?);
    check_channels_first(maps)?;
    let nearest = mode == Interpolation::Nearest;
    if !dtype.is_float() && !nearest {
        return Err(argument(format!(
            "{mode:?} is not defined for {dtype}; convert first with To<float>(), take Nearest for labels, or Resize an image"
        )));
    }
    if nearest && align_corners {
        return Err(argument("alignCorners is for Bilinear and Bicubic, not Nearest"));
    }
    if size.contains(&0) {
        return Err(argument(format!("the result's height and width are {size:?}, but neither may be 0")));
    }
    let single = dtype != DType::F64 || (nearest && size[0].saturating_add(size[1]) <= SMALL_RESULT);
    resize(maps, &[0, 1].map(|axis| Axis::whole(old[axis], size[axis], align_corners, single)), mode, output)
}

/// Resizes the part of `maps` that shows a photograph to that photograph's height and width, bilinearly.
pub fn maps_to_source(maps: &View, picture: [PictureAxis; 2], output: Output) -> Result<()> {
    let [height, width] = size_of_maps(maps)?;
    check_channels_first_for(maps, picture)?;
    let axes = [Axis::unpadded(height, picture[0])?, Axis::unpadded(width, picture[1])?];
    resize(maps, &axes, Interpolation::Bilinear, output)
}

fn resize(maps: &View, axes: &[Axis; 2], mode: Interpolation, output: Output) -> Result<()> {
    let dtype = maps.dtype()?;
    let batch = maps.dims()[..maps.rank() - 2].iter().copied();
    let destination = output.place(dtype, &shape::collect(batch.chain([axes[0].new, axes[1].new]))?)?;
    let run = match (mode, dtype.size() == size_of::<f64>()) {
        (Interpolation::Nearest, false) => run::<f32, 1>,
        (Interpolation::Nearest, true) => run::<f64, 1>,
        (Interpolation::Bilinear, false) => run::<f32, 2>,
        (Interpolation::Bilinear, true) => run::<f64, 2>,
        (Interpolation::Bicubic, false) => run::<f32, 4>,
        (Interpolation::Bicubic, true) => run::<f64, 4>,
    };
    let item = Item::Number(if mode == Interpolation::Nearest { carrier(dtype) } else { dtype });
    write_apart([*maps], &destination, |destination| run(&maps.retyped(item), axes, &destination.retyped(item)))
}

/// A type of the same size whose bits survive a trip through f32 or f64, so that `Nearest` needs no other kernels.
fn carrier(dtype: DType) -> DType {
    match dtype.size() {
        8 => DType::F64,
        4 => DType::F32,
        _ => dtype.as_bits(),
    }
}

/// Computes in `T`, from `K` elements along each axis.
fn run<T: Number + Real, const K: usize>(maps: &View, axes: &[Axis; 2], destination: &ViewMut) -> Result<()> {
    let (down, across) = (maps.rank() - 2, maps.rank() - 1);
    let [height, width] = axes;
    if destination.len() == 0 {
        return Ok(());
    }
    let count = destination.len() / (height.new * width.new);
    // A strip's row fits a block, before and after.
    let strips = width.source.len().max(width.new).div_ceil(BLOCK_ELEMENTS).min(width.new);
    let strip_columns = width.new.div_ceil(strips);
    // Maps that share cache lines take turns in each of many short bands.
    let interleaved = count > 1 && [maps, destination].iter().any(|it| it.stride(across).abs() > 1);
    let band_rows = (if interleaved { 4 * BLOCK_ELEMENTS } else { BAND_ELEMENTS }).div_ceil(strip_columns);
    let band_rows = band_rows.min(BLOCK_ELEMENTS).min(height.new);
    let bands = height.new.div_ceil(band_rows);

    let read = count * height.source.len().min(K * height.new) * width.source.len().min(K * width.new);
    let bytes = (read + destination.len()).saturating_mul(size_of::<T>());
    for columns in parts(0..width.new, strip_columns) {
        pool::split(count * bands, bytes / strips, |tiles| {
            let mut strip = Strip::<T, K>::new(width, columns.clone())?;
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

/// Some columns of the result, and the scratch that makes them. Short rows are read and written several at a time.
struct Strip<T, const K: usize> {
    columns: Columns<T, K>,
    source: Vec<T>,
    /// The last `K` rows that were resized along their width. A row's place is its number modulo `K`.
    ring: Vec<T>,
    results: Vec<T>,
}

impl<T: Number + Real, const K: usize> Strip<T, K> {
    fn new(width: &Axis, columns: Range<usize>) -> Result<Self> {
        let columns = Columns::new(width, columns)?;
        let block = |row: usize| zeroed((BLOCK_ELEMENTS / row).max(1) * row);
        let (source, results) = (block(columns.source.len())?, block(columns.width())?);
        Ok(Self { ring: zeroed(K * columns.width())?, columns, source, results })
    }

    /// Makes a row of one map for each of `down`.
    fn resize(&mut self, down: &[Tap<T, K>], from: Matrix, to: MatrixMut) {
        let (source_width, width) = (self.columns.source.len(), self.columns.width());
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
                        from.part(held.clone(), self.columns.source.clone()).read(&mut self.source, source_width);
                    }
                    let source = &self.source[(row - held.start) * source_width..];
                    self.columns.resize(source, &mut self.ring[row % K * width..]);
                    next = row + 1;
                }
                along_height(tap, tap.at.map(|row| &self.ring[row % K * width..]), results);
            }
            to.part(rows, 0..width).write(&self.results, width);
        }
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
