//! The exponential, without branches so that it vectorises, and without fused multiply-add, which not every CPU
//! has: all of them give the same bits. The error is below 2 ulp.
//!
//! `exp(x) = 2^n exp(r)`, with `|r|` at most half of ln 2. Finding `n` and `r` is one pass over a block and the rest
//! another, because one long chain of dependent steps would leave most of the CPU idle.

use crate::engine::lanes::Run;
use crate::engine::nest::parts;
use crate::simd::{Isa, Kernel};
use std::marker::PhantomData;
use std::mem::MaybeUninit;

const BLOCK: usize = 256;

pub trait Float: Copy + Default {
    /// `r`, and a float whose low bits hold `n` plus twice the bias. NaN passes through `r`.
    fn reduce(self) -> (Self, Self);
    fn expand(r: Self, scale: Self) -> Self;
}

macro_rules! float {
    ($float:ty, terms: $terms:literal, range: $low:literal..$high:literal, ln2_bits: $bits:literal) => {
        impl Float for $float {
            #[inline(always)]
            fn reduce(self) -> (Self, Self) {
                // Adding this rounds to a whole number.
                const ROUNDER: $float =
                    ((3u64 << (<$float>::MANTISSA_DIGITS - 2)) + 2 * (<$float>::MAX_EXP as u64 - 1)) as $float;
                // ln 2 in two parts. The first is so short that its product with `n` is exact.
                const LN2_BITS: u128 = 0xb172_17f7_d1cf_79ab_c9e3_b398_03f2_f6af;
                const LN2_HIGH: $float = (LN2_BITS >> (128 - $bits)) as $float / (1u64 << $bits) as $float;
                const LN2_LOW: $float = ((LN2_BITS << $bits >> $bits) as f64 / u128::MAX as f64) as $float;

                // A result that vanishes gets a scale of zero: underflowing to it is slow on some CPUs.
                let vanishes = self < $low;
                let x = if self > $high { $high } else { self };
                let scale = x * std::f64::consts::LOG2_E as $float + ROUNDER;
                let n = scale - ROUNDER;
                let r = (x - n * LN2_HIGH) - n * LN2_LOW;
                (if vanishes { 0.0 } else { r }, if vanishes { 0.0 } else { scale })
            }

            #[inline(always)]
            fn expand(r: Self, scale: Self) -> Self {
                const FRACTION: u32 = <$float>::MANTISSA_DIGITS - 1;
                const TAYLOR: [$float; $terms] = {
                    let (mut terms, mut k, mut factorial) = ([1.0; $terms], 1, 1.0f64);
                    while k < $terms {
                        factorial *= k as f64;
                        terms[k] = (1.0 / factorial) as $float;
                        k += 1;
                    }
                    terms
                };

                // Terms go in pairs, which halves the chain of dependent steps. The first two go last, for accuracy.
                let (square, mut tail) = (r * r, TAYLOR[$terms - 2] + TAYLOR[$terms - 1] * r);
                for pair in (1..$terms / 2 - 1).rev() {
                    tail = tail * square + (TAYLOR[2 * pair] + TAYLOR[2 * pair + 1] * r);
                }
                // 2^n in two factors, since it may be outside the range of a normal float.
                let first = scale.to_bits() >> 1 << FRACTION;
                let second = (scale.to_bits() << FRACTION).wrapping_sub(first);
                (1.0 + (r + tail * square)) * <$float>::from_bits(first) * <$float>::from_bits(second)
            }
        }
    };
}

float!(f32, terms: 8, range: -104.0..89.0, ln2_bits: 15);
float!(f64, terms: 14, range: -746.0..710.0, ln2_bits: 40);

/// The kernel for `after(exp(before(x, shift)))`. The second input, `shift`, may be unused.
macro_rules! exp_kernel {
    ($T:ty, |$x:ident, $shift:ident| $before:expr, |$exp:ident| $after:expr) => {
        (|run: &$crate::engine::lanes::Run| {
            let (before, after) = (|$x: $T, $shift: $T| $before, |$exp: $T| $after);
            // SAFETY: the closure is only reachable as an `unsafe fn`, whose caller vouches for the run.
            unsafe { $crate::simd::dispatch($crate::ops::map::exp::Exp(run, before, after, std::marker::PhantomData)) }
        }) as $crate::engine::lanes::RunKernel
    };
}
pub(super) use exp_kernel;

pub struct Exp<'a, T, Before, After>(pub &'a Run, pub Before, pub After, pub PhantomData<T>);

impl<T: Float, Before: Fn(T, T) -> T, After: Fn(T) -> T> Kernel for Exp<'_, T, Before, After> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Self(&Run { output, inputs: [xs, shifts, _], len, period, .. }, before, after, _) = self;
        assert!(period == 1 || period >= len, "shifts in a pattern");
        let (mut rs, mut scales) = ([MaybeUninit::<T>::uninit(); BLOCK], [MaybeUninit::<T>::uninit(); BLOCK]);
        // SAFETY: both passes stay below `len`, and the second reads what the first wrote.
        unsafe {
            let shift = if shifts.0.is_null() { T::default() } else { shifts.read() };
            for part in parts(0..len, BLOCK) {
                let (count, [xs, shifts, output]) =
                    (part.len().min(BLOCK), [xs, shifts, output].map(|run| run.skip::<T>(part.start)));
                for i in 0..count {
                    let shift = if period == 1 { shift } else { shifts.skip::<T>(i).read() };
                    let (r, scale) = before(xs.skip::<T>(i).read(), shift).reduce();
                    (rs[i], scales[i]) = (MaybeUninit::new(r), MaybeUninit::new(scale));
                }
                for i in 0..count {
                    output.skip::<T>(i).write(after(T::expand(rs[i].assume_init(), scales[i].assume_init())));
                }
            }
        }
    }
}
