//! Arithmetic on a register of floats. A chain needs it by name: the compiler does not vectorise across its branches.

/// One or more `T`. Each method needs a CPU with the register's instruction set, and rounds as on one `T`.
pub trait Lanes<T>: Copy {
    unsafe fn splat(value: T) -> Self;
    unsafe fn plus(self, other: Self) -> Self;
    unsafe fn minus(self, other: Self) -> Self;
    unsafe fn times(self, other: Self) -> Self;
    unsafe fn over(self, other: Self) -> Self;
    /// `if self < bound { bound } else { self }`
    unsafe fn raised(self, bound: Self) -> Self;
    /// `if self > bound { bound } else { self }`
    unsafe fn lowered(self, bound: Self) -> Self;
}

macro_rules! binary {
    ($($name:ident = $rule:expr),+) => {$(
        #[inline(always)]
        unsafe fn $name(self, other: Self) -> Self {
            // SAFETY: the trait's contract.
            unsafe { $rule(self, other) }
        }
    )+};
}

macro_rules! lanes {
    ($T:ty as $V:ty: $splat:expr, $plus:expr, $minus:expr, $times:expr, $over:expr, $raised:expr, $lowered:expr) => {
        #[allow(unused_unsafe, reason = "a plain float needs no instruction set")]
        impl Lanes<$T> for $V {
            #[inline(always)]
            unsafe fn splat(value: $T) -> Self {
                // SAFETY: the trait's contract.
                unsafe { $splat(value) }
            }

            binary!(plus = $plus, minus = $minus, times = $times, over = $over, raised = $raised, lowered = $lowered);
        }
    };
}

mod plain {
    use super::Lanes;
    use std::convert::identity;
    use std::ops::{Add, Div, Mul, Sub};

    #[inline(always)]
    fn raised<T: PartialOrd>(x: T, bound: T) -> T {
        if x < bound { bound } else { x }
    }

    #[inline(always)]
    fn lowered<T: PartialOrd>(x: T, bound: T) -> T {
        if x > bound { bound } else { x }
    }

    lanes!(f32 as f32: identity, Add::add, Sub::sub, Mul::mul, Div::div, raised, lowered);
    lanes!(f64 as f64: identity, Add::add, Sub::sub, Mul::mul, Div::div, raised, lowered);
}

/// The instructions for a maximum and a minimum give their second operand at a tie or a NaN.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::Lanes;
    use std::arch::x86_64::*;

    macro_rules! register {
        ($T:ty as $V:ty: $splat:ident, $plus:ident, $minus:ident, $times:ident, $over:ident, $max:ident, $min:ident) => {
            const _: () = {
                #[inline(always)]
                unsafe fn raised(x: $V, bound: $V) -> $V {
                    // SAFETY: the trait's contract.
                    unsafe { $max(bound, x) }
                }
                #[inline(always)]
                unsafe fn lowered(x: $V, bound: $V) -> $V {
                    // SAFETY: the trait's contract.
                    unsafe { $min(bound, x) }
                }
    lanes!($T as $V: $splat, $plus, $minus, $times, $over, raised, lowered);
            };
        };
    }

    register!(f32 as __m128: _mm_set1_ps, _mm_add_ps, _mm_sub_ps, _mm_mul_ps, _mm_div_ps, _mm_max_ps, _mm_min_ps);
    register!(f64 as __m128d: _mm_set1_pd, _mm_add_pd, _mm_sub_pd, _mm_mul_pd, _mm_div_pd, _mm_max_pd, _mm_min_pd);
    register!(f32 as __m256:
        _mm256_set1_ps, _mm256_add_ps, _mm256_sub_ps, _mm256_mul_ps, _mm256_div_ps, _mm256_max_ps, _mm256_min_ps);
    register!(f64 as __m256d:
        _mm256_set1_pd, _mm256_add_pd, _mm256_sub_pd, _mm256_mul_pd, _mm256_div_pd, _mm256_max_pd, _mm256_min_pd);
}

/// NEON's maximum and minimum would pass a NaN bound on and order the zeros, so these compare and select.
#[cfg(target_arch = "aarch64")]
mod neon {
    use super::Lanes;
    use std::arch::aarch64::*;

    macro_rules! register {
        ($T:ty as $V:ty: $splat:ident, $plus:ident, $minus:ident, $times:ident, $over:ident, $less:ident, $select:ident) => {
            const _: () = {
                #[inline(always)]
                unsafe fn raised(x: $V, bound: $V) -> $V {
                    // SAFETY: the trait's contract.
                    unsafe { $select($less(x, bound), bound, x) }
                }
                #[inline(always)]
                unsafe fn lowered(x: $V, bound: $V) -> $V {
                    // SAFETY: the trait's contract.
                    unsafe { $select($less(bound, x), bound, x) }
                }
    lanes!($T as $V: $splat, $plus, $minus, $times, $over, raised, lowered);
            };
        };
    }

    register!(f32 as float32x4_t: vdupq_n_f32, vaddq_f32, vsubq_f32, vmulq_f32, vdivq_f32, vcltq_f32, vbslq_f32);
    register!(f64 as float64x2_t: vdupq_n_f64, vaddq_f64, vsubq_f64, vmulq_f64, vdivq_f64, vcltq_f64, vbslq_f64);
}
