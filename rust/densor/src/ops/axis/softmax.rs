//! Softmax, shifted by each line's maximum so that it cannot overflow.

use super::call::AxisCall;
use super::extreme::Extreme;
use super::sum::{Float, Sum};
use crate::engine::lines::{Elements, each, in_phases};
use crate::types::{Result, with_type};

/// An exponential costs about as much as moving this many elements.
const COST: usize = 8;

pub fn softmax(call: &AxisCall) -> Result<()> {
    with_type!(call.input.dtype()?.compute(), T in [F32 F64] => call.lines()?.for_each(COST, &of_panel::<T>))
}

fn of_panel<T: Float>(x: Elements<T>) -> Result<()> {
    let shifts = x.fold::<Extreme<T, true, false>, _>(|best| best.value)?;
    let exp = in_phases(
        [&shifts],
        #[inline(always)]
        |x: T, [shift]| (x - shift).exp_reduce(),
        T::exp_expand,
    );
    let mut exponentials = x.through(&exp);
    let scales = exponentials.fold_and_keep::<Sum<T>, _>(|sum| T::from_f64(1.0 / sum))?;
    exponentials.write(&each([&scales], |x: T, [scale]| x * scale))
}
