//! Shows a map of numbers in colours.

use crate::cpu::{pool, vectorised_once};
use crate::engine::{Matrix, write_apart};
use crate::memory::{Output, View, zeroed};
use crate::ops::image::Order;
use crate::types::{DType, MAX_SIDE, Result, argument, shape};
use std::sync::Mutex;

const STEPS: usize = 256;
/// The colours of matplotlib's inferno, which are in the public domain. `scripts/cases geometry` writes the file.
const INFERNO: &[u8; 3 * STEPS] = include_bytes!("inferno.rgb");

/// Colours a `[height, width]` map from its least finite value to its greatest. NaN is black.
pub fn to_heat_map(map: &View, output: Output) -> Result<()> {
    let &[ref ones @ .., height @ 1..=MAX_SIDE, width @ 1..=MAX_SIDE] = map.dims() else { return Err(no_map(map)) };
    if ones.iter().any(|&size| size != 1) {
        return Err(no_map(map));
    }
    shape::check_visits(map.dims())?;
    let values = Matrix::of(map, Some(ones.len()), Some(ones.len() + 1), 0)?;

    write_apart([*map], &output.place(DType::U8, &[height, width, 3])?, |destination| {
        let scale = Scale::between(finite_range(values)?);
        pool::split(height, map.len() * size_of::<f32>() + destination.len(), |rows| {
            let (mut numbers, mut pixels) = (zeroed::<f32>(width)?, zeroed::<[u8; 3]>(width)?);
            for row in rows {
                values.part(row..row + 1, 0..width).read(&mut numbers, width);
                scale.to_steps(&mut numbers);
                for (pixel, &step) in pixels.iter_mut().zip(&numbers) {
                    *pixel = if step.is_nan() { [0; 3] } else { INFERNO.as_chunks().0[usize::from(step as u8)] };
                }
                Order::Interleaved.write(destination, row, 0..width, pixels.as_flattened())?;
            }
            Ok(())
        })
    })
}

fn no_map(map: &View) -> crate::types::Error {
    argument(format!(
        "map has shape {:?}, but must be [height, width] with sides from 1 to {MAX_SIDE}, after any axes of size 1",
        map.dims()
    ))
}

/// The least and the greatest finite value, or two zeros.
fn finite_range(values: Matrix) -> Result<[f32; 2]> {
    const NONE: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];
    let (extent, whole) = (values.extent(), Mutex::new(NONE));
    pool::split(extent.rows, extent.count() * size_of::<f32>(), |rows| {
        let (mut numbers, mut columns) = (zeroed::<f32>(extent.cols)?, zeroed::<f32>(2 * extent.cols)?);
        let (least, greatest) = columns.split_at_mut(extent.cols);
        least.fill(NONE[0]);
        greatest.fill(NONE[1]);
        for row in rows {
            values.part(row..row + 1, 0..extent.cols).read(&mut numbers, extent.cols);
            widen(least, greatest, &numbers);
        }
        let mut whole = whole.lock().expect("no panic holds it");
        whole[0] = least.iter().copied().fold(whole[0], f32::min);
        whole[1] = greatest.iter().copied().fold(whole[1], f32::max);
        Ok(())
    })?;
    let range = whole.into_inner().expect("no panic held it");
    Ok(if range == NONE { [0.0; 2] } else { range })
}

/// Widens each column's range to its number, if that is finite.
fn widen(least: &mut [f32], greatest: &mut [f32], numbers: &[f32]) {
    vectorised_once(
        #[inline(always)]
        move || {
            for ((least, greatest), &number) in least.iter_mut().zip(greatest).zip(numbers) {
                *least = if number.is_finite() & (number < *least) { number } else { *least };
                *greatest = if number.is_finite() & (number > *greatest) { number } else { *greatest };
            }
        },
    );
}

/// From a value to its step, rounded as matplotlib's `Normalize` rounds.
#[derive(Clone, Copy)]
struct Scale {
    least: f64,
    /// A half where differences would overflow an `f32`, and else 1.
    shrink: f64,
    span: f64,
}

impl Scale {
    fn between(range: [f32; 2]) -> Self {
        let [least, greatest] = range.map(f64::from);
        let shrink = if greatest - least > f32::MAX.into() { 0.5 } else { 1.0 };
        Self { least, shrink, span: if least == greatest { 1.0 } else { (greatest - least) * shrink } }
    }

    fn to_steps(self, numbers: &mut [f32]) {
        vectorised_once(
            #[inline(always)]
            move || {
                let Self { least, shrink, span } = self;
                for number in numbers {
                    let above = ((f64::from(*number) - least) * shrink) as f32;
                    *number = (f64::from(above) / span) as f32 * STEPS as f32;
                }
            },
        );
    }
}
