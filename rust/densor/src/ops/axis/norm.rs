//! The Euclidean length of each line, and the line scaled to length 1.

use super::call::AxisCall;
use super::sum::{Float, Sum};
use crate::engine::lines::{Elements, PerLine, each};
use crate::types::{Result, with_type};

/// The least length that a line is divided by, as in `torch.nn.functional.normalize`.
const EPSILON: f64 = 1e-12;

pub fn norm(call: &AxisCall) -> Result<()> {
    with_type!(call.input.dtype()?.compute(), T in [F32 F64] => call.lines()?.for_each::<T>(1, &|x| {
        lengths(x, 0.0, &mut PerLine::empty()).map(|lengths| x.panel().store(0, lengths))
    }))
}

pub fn l2_normalize(call: &AxisCall) -> Result<()> {
    with_type!(call.input.dtype()?.compute(), T in [F32 F64] => call.lines()?.for_each::<T>(3, &|x| {
        x.write(&each([lengths(x, EPSILON, &mut PerLine::empty())?], |x: T, [length]| x / length))
    }))
}

/// Each line's length, raised to `least`. NaN stays.
#[inline(always)]
fn lengths<'r, T: Float>(x: Elements<T>, least: f64, room: &'r mut PerLine<T>) -> Result<&'r mut [T]> {
    let raised = |length: f64| if length < least { least } else { length };
    x.through(&each([], |x: T, []| x * x)).fold::<Sum<T>, _>(room, |sum| T::of(raised(sum.sqrt())))
}
