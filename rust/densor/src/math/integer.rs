//! Python's `//`, `%` and `**` for integers, wrapping as PyTorch's do.

use super::real::Real;
use super::round::floor;

/// An integer type. A zero divisor gives 0: whoever wants an error must look for one first.
pub trait Integer: Copy {
    /// The quotient, rounded down. The least value over -1 wraps to itself.
    fn floor_divide(self, divisor: Self) -> Self;
    /// What [`floor_divide`](Self::floor_divide) leaves, which has the divisor's sign.
    fn remainder(self, divisor: Self) -> Self;
    /// The power. A negative exponent gives 0, unless the base is 1 or -1.
    fn power(self, exponent: Self) -> Self;
}

/// No vector unit divides integers. With 8 digits to spare, a float's quotient never rounds up to a whole number.
macro_rules! through {
    ($float:ident) => {
        |a: Self, b: Self| (floor(a as $float / b as $float) + $float::ROUNDER).to_bits() as Self
    };
}

macro_rules! integer {
    ($($integer:ty),+ => $quotient:expr) => {$(
        impl Integer for $integer {
            #[inline(always)]
            fn floor_divide(self, divisor: Self) -> Self {
                let quotient = $quotient(self, if divisor == 0 { 1 } else { divisor });
                if divisor == 0 { 0 } else { quotient }
            }

            #[inline(always)]
            fn remainder(self, divisor: Self) -> Self {
                // Nothing is left by a divisor of 1.
                let divisor = if divisor == 0 { 1 } else { divisor };
                self.wrapping_sub($quotient(self, divisor).wrapping_mul(divisor))
            }

            #[inline(always)]
            fn power(self, exponent: Self) -> Self {
                if i128::from(exponent) < 0 {
                    return if i128::from(self).abs() != 1 { 0 } else if exponent & 1 == 0 { 1 } else { self };
                }
                let (mut result, mut square, mut left): (Self, _, _) = (1, self, exponent);
                while left != 0 {
                    result = result.wrapping_mul(if left & 1 == 0 { 1 } else { square });
                    (square, left) = (square.wrapping_mul(square), left >> 1);
                }
                result
            }
        }
    )+};
}

integer!(i8, u8, i16, u16 => through!(f32));
integer!(i32, u32 => through!(f64));
integer!(u64 => u64::wrapping_div);
integer!(i64 => |a: i64, b: i64| a.wrapping_div(b) - i64::from((a.wrapping_rem(b) != 0) & ((a < 0) != (b < 0))));
