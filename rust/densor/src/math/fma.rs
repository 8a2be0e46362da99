//! Multiplies and adds with one rounding. A CPU that has no instruction for it gets the same bits, slowly.

use super::affine::sum_to_odd;
use super::real::Real;

/// How `a * b + c` is computed. Both ways give the same result, so either is always right.
///
/// A kernel gets its own from its instruction set, as a constant that removes the other way from its code.
#[derive(Clone, Copy)]
pub struct Fma {
    native: bool,
}

impl Fma {
    /// For code that is not compiled for an instruction set.
    pub const EMULATED: Self = Self { native: false };

    /// Outside code that is compiled with the instruction, this would be a slow call of the platform's library.
    pub const NATIVE: Self = Self { native: true };

    /// `a * b + c`: rounded once in `f32`. In `f64` it is rounded twice, since no wider type could emulate once.
    #[inline(always)]
    pub fn mul_add<T: Real>(self, a: T, b: T, c: T) -> T {
        match (T::SINGLE, self.native) {
            (false, _) => a * b + c,
            (true, true) => a.native_mul_add(b, c),
            // The product of two `f32` is exact in `f64`.
            (true, false) => T::of(sum_to_odd(a.widen() * b.widen(), c.widen())),
        }
    }
}
