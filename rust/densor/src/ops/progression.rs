//! Evenly spaced values: `torch.arange` and `torch.linspace`.

use crate::cpu::{pool, vectorised_once};
use crate::engine::{Matrix, MatrixMut};
use crate::layout::parts;
use crate::math::{affine, sum_to_odd};
use crate::memory::{Output, View, ViewMut};
use crate::types::{DType, Fault, Number, Result, Scalar, argument, shape};
use std::ops::Range;

/// Values that are computed at a time, on their way to the destination's dtype.
const BLOCK: usize = 512;

/// The values `start + i * step` short of a stop, from a view of the start, the stop and the step.
/// More than `limit` of them are refused.
pub fn arange(arguments: &View, limit: usize, output: Output) -> Result<()> {
    let range = Arange::new(arguments, limit)?;
    range.write(&output.place(arguments.item(), &[range.len])?)
}

struct Arange {
    terms: Terms,
    len: usize,
}

/// The start and the step. Integers wrap, which is exact for every value before the stop.
enum Terms {
    Integers(i64, i64),
    Floats(f64, f64),
}

impl Arange {
    /// Checks a view of the start, the stop and the step, for a result of at most `limit` elements.
    fn new(arguments: &View, limit: usize) -> Result<Self> {
        shape::check_destination(arguments.dims(), &[3])?;
        let (dtype, row) = (numeric("Arange", arguments.dtype()?)?, Matrix::of(arguments, None, Some(0), 0)?);
        let (mut floats, mut integers) = ([0f64; 3], [0i64; 3]);
        row.read(&mut floats, 3);
        row.read(&mut integers, 3);
        let exact = integers.map(|it| if dtype == DType::U64 { i128::from(it as u64) } else { i128::from(it) });
        let refused = |cause: &str| {
            let [start, stop, step] =
                if dtype.is_float() { floats.map(|it| format!("{it:?}")) } else { exact.map(|it| it.to_string()) };
            argument(format!("the range from {start} to {stop} in steps of {step} {cause}"))
        };
        if floats[2] == 0.0 || !floats.iter().all(|it| it.is_finite()) {
            return Err(refused("needs finite ends, and a finite step that is not 0"));
        }
        let (terms, len) = if dtype.is_float() {
            // 0.3f32 is a little more than three times 0.1f32, which must not add a value at the stop.
            let written = if dtype == DType::F32 { floats.map(as_written) } else { floats };
            (Terms::Floats(floats[0], floats[2]), float_steps(floats).min(float_steps(written)))
        } else {
            let [start, stop, step] = exact;
            let steps = (stop - start + step - step.signum()) / step;
            (Terms::Integers(integers[0], integers[2]), steps.max(0) as usize)
        };
        if len > limit {
            return Err(refused(&format!("has more than {limit} elements")));
        }
        Ok(Self { terms, len })
    }

    fn write(&self, destination: &ViewMut) -> Result<()> {
        let all = 0..self.len;
        match self.terms {
            Terms::Integers(start, step) => {
                fill(destination, all, move |i| start.wrapping_add(step.wrapping_mul(i64::from(i))))
            }
            // The product of a narrower step is exact, or its error is far below the result's last bit.
            Terms::Floats(start, step) if destination.dtype()? != DType::F64 => {
                fill(destination, all, move |i| start + step * f64::from(i))
            }
            Terms::Floats(start, step) => fill(
                destination,
                all,
                #[inline(always)]
                move |i| affine(step, f64::from(i), start),
            ),
        }
    }
}

/// `ceiling((stop - start) / step)`, or 0.
fn float_steps([start, stop, step]: [f64; 3]) -> usize {
    let steps = (stop - start) / step;
    let whole = steps as usize;
    whole.saturating_add(usize::from(steps > whole as f64))
}

/// The decimal fraction that an f32 was rounded from, if it has at most the six digits that every f32 keeps.
fn as_written(value: f64) -> f64 {
    if value as i64 as f64 == value {
        return value;
    }
    format!("{value:.5e}").parse().ok().filter(|&decimal: &f64| f64::from(decimal as f32) == value).unwrap_or(value)
}

/// So many values from `start` to `stop`. Each half is counted from its own end, so both ends are exact.
pub fn linspace(start: f64, stop: f64, len: usize, output: Output) -> Result<()> {
    let dtype = numeric("Linspace", output.dtype()?)?;
    let (start, stop) = (end_in(dtype, start)?, end_in(dtype, stop)?);
    let destination = &output.place(dtype, &[len])?;
    if len <= 1 {
        return fill(destination, 0..len, |_| start);
    }
    let single = dtype.compute() == DType::F32;
    let step = if single {
        f64::from((stop as f32 - start as f32) / (len - 1) as f32)
    } else {
        (stop - start) / (len - 1) as f64
    };
    for (half, end, step, place) in [(0..len / 2, start, step, 0), (len / 2..len, stop, -step, len as i32 - 1)] {
        if single {
            fill(
                destination,
                half,
                #[inline(always)]
                move |i| sum_to_odd(end, step * f64::from((i - place).abs() as f32)),
            )?;
        } else {
            fill(
                destination,
                half,
                #[inline(always)]
                move |i| affine(step, f64::from((i - place).abs()), end),
            )?;
        }
    }
    Ok(())
}

fn numeric(operation: &'static str, dtype: DType) -> Result<DType> {
    if dtype == DType::Bool {
        return Err(argument(format!("{operation} is not defined for bool; ask for an integer type")));
    }
    Ok(dtype)
}

/// An end as `dtype` holds it: rounded, or truncated.
fn end_in(dtype: DType, end: f64) -> Result<f64> {
    let held = Scalar::from_bits(dtype, Scalar::Float(end).to_bits(dtype));
    let fits = match held {
        Scalar::Int(whole) => end.is_finite() && i128::from(whole) == end as i128,
        Scalar::UInt(whole) => end.is_finite() && i128::from(whole) == end as i128,
        Scalar::Bool(_) | Scalar::Float(_) => Scalar::Float(end).fits(dtype),
    };
    if fits { Ok(held.cast()) } else { Err(Fault::BoundRange { bound: Scalar::Float(end), dtype }.into()) }
}

/// Writes `value(i)`, cast, at each of some positions of a destination of rank 1.
fn fill<T: Number>(
    destination: &ViewMut,
    positions: Range<usize>,
    value: impl Fn(i32) -> T + Copy + Sync,
) -> Result<()> {
    shape::count(destination.dims(), i32::MAX as usize)?;
    let row = MatrixMut::of(destination, None, Some(0), 0)?;
    pool::split(positions.len().div_ceil(BLOCK), positions.len() * size_of::<T>(), |blocks| {
        let mut block = [T::default(); BLOCK];
        let [first, end] = [blocks.start, blocks.end].map(|it| positions.end.min(positions.start + it * BLOCK));
        for part in parts(first..end, BLOCK) {
            let values = &mut block[..part.len()];
            vectorised_once(
                #[inline(always)]
                || compute(values, part.start as i32, value),
            );
            row.part(0..1, part).write(values, BLOCK);
        }
        Ok(())
    })
}

/// The rule comes by value, so that its terms stay in registers.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "an index loop is vectorised in every build profile")]
fn compute<T>(values: &mut [T], first: i32, value: impl Fn(i32) -> T) {
    for i in 0..values.len() {
        values[i] = value(first.wrapping_add(i as i32));
    }
}
