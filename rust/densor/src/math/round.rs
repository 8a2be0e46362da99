//! Rounding to a whole number. A zero result has the argument's sign.

use super::real::Real;

/// The nearest whole number, and the even one on a tie.
#[inline(always)]
pub fn round<T: Real>(x: T) -> T {
    let shift = if x.abs() < T::WHOLE { T::WHOLE } else { T::ZERO };
    ((x.abs() + shift) - shift).copysign(x)
}

/// The greatest whole number that is not above `x`.
#[inline(always)]
pub fn floor<T: Real>(x: T) -> T {
    let nearest = round(x);
    nearest - if nearest > x { T::ONE } else { T::ZERO }
}

/// The least whole number that is not below `x`.
#[inline(always)]
pub fn ceiling<T: Real>(x: T) -> T {
    -floor(-x)
}
