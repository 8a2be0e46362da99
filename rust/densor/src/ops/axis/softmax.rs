//! Softmax and its logarithm, shifted by each line's maximum so that they cannot overflow.

use super::call::AxisCall;
use super::extreme::Extreme;
use super::sum::{Float, Sum};
use crate::cpu::vectorised_with_fma;
use crate::engine::lines::{Elements, Map, PerLine, each, in_phases};
use crate::math::log;
use crate::types::{Result, with_type};

/// An exponential costs about as much as moving this many elements.
const COST: usize = 8;

pub fn softmax(call: &AxisCall) -> Result<()> {
    with_type!(call.input.dtype()?.compute(), T in [F32 F64] => call.lines()?.for_each(COST, &fractions::<T>))
}

pub fn log_softmax(call: &AxisCall) -> Result<()> {
    with_type!(call.input.dtype()?.compute(), T in [F32 F64] => call.lines()?.for_each(COST, &logarithms::<T>))
}

fn fractions<T: Float>(x: Elements<T>) -> Result<()> {
    let (mut maxima, mut sums) = (PerLine::empty(), PerLine::empty());
    let shifts = &*x.fold::<Extreme<T, true, false>, _>(&mut maxima, |best| best.value)?;
    let exp = shifted_exp(shifts);
    let mut exponentials = x.through(&exp);
    let scales = exponentials.fold_and_keep::<Sum<T>, _>(&mut sums, |sum| T::of(1.0 / sum))?;
    exponentials.write(&each([scales], |x: T, [scale]| x * scale))
}

fn logarithms<T: Float>(x: Elements<T>) -> Result<()> {
    let (mut maxima, mut sums) = (PerLine::empty(), PerLine::empty());
    let shifts = &*x.fold::<Extreme<T, true, false>, _>(&mut maxima, |best| best.value)?;
    let logs = x.through(&shifted_exp(shifts)).fold::<Sum<T>, _>(&mut sums, T::of)?;
    vectorised_with_fma(
        #[inline(always)]
        |fma| {
            for sum in logs.iter_mut() {
                *sum = log(*sum, fma);
            }
        },
    );
    // The shift goes first, since a large one would swallow the logarithm.
    x.write(&each([shifts, logs], |x: T, [shift, log]| x - shift - log))
}

fn shifted_exp<T: Float>(shifts: &[T]) -> impl Map<T> {
    in_phases(
        [shifts],
        #[inline(always)]
        |x: T, [shift], fma| (x - shift).exp_reduce(fma),
        T::exp_expand,
    )
}
