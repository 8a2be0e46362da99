//! Python's `//`, `%` and `**`.

use super::arithmetic::scaling;
use super::step::{Call, Step};
use crate::engine::{Guard, Kernel, rule};
use crate::math::{self, Integer};
use crate::types::{Result, argument, with_type};

/// The step for a method of [`Integer`].
macro_rules! integers {
    ($call:ident, $method:ident) => {
        $call.rounded(with_type!($call.common, T in [U8 I8 U16 I16 U32 I32 U64 I64] => rule!(|a: T, b: T| a.$method(b))))
    };
}

/// The kernel for a float division in its two forms.
macro_rules! division {
    ($call:ident, $quick:path, $exact:path) => {
        with_type!($call.common.compute(), T in [F32 F64] => {
            Kernel::mostly(#[inline(always)] |a: T, b: T, _| ($quick(a, b), math::quotient_is_rare(a, b)), $exact)
        })
    };
}

pub fn floor_divide(call: &Call) -> Result<Step> {
    call.check_scalars()?;
    Ok(match call.common.is_float() {
        true => scaling(call, division!(call, math::floor_divide_fast, math::floor_divide_exact)),
        false => Step { guard: Some(Guard::Divisor), ..integers!(call, floor_divide) },
    })
}

pub fn remainder(call: &Call) -> Result<Step> {
    call.check_scalars()?;
    Ok(match call.common.is_float() {
        true => call.rounded(division!(call, math::remainder_fast, math::remainder_exact)),
        false => Step { guard: Some(Guard::Divisor), ..integers!(call, remainder) },
    })
}

pub fn power(call: &Call) -> Result<Step> {
    call.check_scalars()?;
    let exponent = call.scalar(1);
    if !call.common.is_float() {
        return match exponent.filter(|exponent| exponent.cast::<f64>() < 0.0) {
            Some(it) => Err(argument(format!("integers cannot be raised to the power {it}; convert to floats first"))),
            None => Ok(integers!(call, power)),
        };
    }
    // PyTorch has the same short ways, so at minus infinity and minus zero a root is not quite C's `pow`.
    Ok(call.rounded(with_type!(call.common.compute(), T in [F32 F64] => match exponent.map(|it| it.cast::<f64>()) {
        Some(2.0) => rule!(|x: T| x * x),
        Some(3.0) => rule!(|x: T| x * x * x),
        Some(-1.0) => rule!(|x: T| 1.0 / x),
        Some(0.5) => rule!(|x: T| x.sqrt()),
        Some(-0.5) => rule!(|x: T| 1.0 / x.sqrt()),
        _ => Kernel::mostly(#[inline(always)] |x: T, y: T, _| (math::pow(x, y), false), math::pow),
    })))
}
