//! The exponential, without branches so that it vectorises, and without fused multiply-add, which not every CPU
//! has: all of them give the same bits. The error is below 2 ulp.
//!
//! `exp(x) = 2^n exp(r)`, with `|r|` at most half of ln 2. Finding `n` and `r` is one pass over a block and the rest
//! another, each for several vectors at once, because one long chain of dependent steps would leave most of the CPU idle.

use crate::engine::carrier::{Block, Room};
use crate::engine::lanes::Run;
use crate::engine::nest::{covering, parts};
use crate::simd::{Isa, Kernel, LINE, prefetch_far, prefetch_lines};
use crate::view::Ptr;
use std::marker::PhantomData;
use std::ops::Range;

const BLOCK: usize = 256;

pub trait Float: Copy + Default {
    /// `r`, and a float whose low bits hold `n` plus twice the bias. NaN passes through `r`.
    fn reduce(self) -> (Self, Self);
    fn expand<const N: usize>(r: [Self; N], scale: [Self; N]) -> [Self; N];
}

/// One step, for each of `N` lanes.
macro_rules! each {
    ($i:ident => $step:expr) => {{
        let mut results = [Default::default(); N];
        for ($i, result) in results.iter_mut().enumerate() {
            *result = $step;
        }
        results
    }};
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

                // Here both factors of 2^n are zero. Underflowing to that result is slow on some CPUs.
                const VANISHING: $float = -2.0 * (<$float>::MAX_EXP - 1) as $float * std::f64::consts::LN_2 as $float;

                let x = if self > $high { $high } else { self };
                let x = if self < $low { VANISHING } else { x };
                let scale = x * std::f64::consts::LOG2_E as $float + ROUNDER;
                let n = scale - ROUNDER;
                ((x - n * LN2_HIGH) - n * LN2_LOW, scale)
            }

            #[inline(always)]
            fn expand<const N: usize>(r: [Self; N], scale: [Self; N]) -> [Self; N] {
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
                let square: [Self; N] = each!(i => r[i] * r[i]);
                let mut tail: [Self; N] = each!(i => TAYLOR[$terms - 2] + TAYLOR[$terms - 1] * r[i]);
                for pair in (1..$terms / 2 - 1).rev() {
                    tail = each!(i => tail[i] * square[i] + (TAYLOR[2 * pair] + TAYLOR[2 * pair + 1] * r[i]));
                }
                let sum: [Self; N] = each!(i => 1.0 + (r[i] + tail[i] * square[i]));
                each!(i => {
                    // 2^n in two factors, since it may be outside the range of a normal float.
                    let first = scale[i].to_bits() >> 1 << FRACTION;
                    let second = (scale[i].to_bits() << FRACTION).wrapping_sub(first);
                    sum[i] * <$float>::from_bits(first) * <$float>::from_bits(second)
                })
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
    const WIDEST: bool = true;

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Run { len, period, .. } = *self.0;
        assert!(period == 1 || period >= len, "shifts in a pattern");
        let mut between = Room::<[[T; BLOCK]; 2]>::new();
        let between = between.address();
        for part in parts(0..len, BLOCK) {
            // SAFETY: the part is below `len`, and has at least as many elements as lanes.
            unsafe {
                match part.len() {
                    32.. if S::VECTORS => self.block::<32>(part, between),
                    8.. if S::VECTORS => self.block::<8>(part, between),
                    _ => self.block::<1>(part, between),
                }
            }
        }
    }
}

impl<T: Float, Before: Fn(T, T) -> T, After: Fn(T) -> T> Exp<'_, T, Before, After> {
    /// Both passes over a part of at least `N` elements, with room for two blocks `between` them.
    #[inline(always)]
    unsafe fn block<const N: usize>(&self, part: Range<usize>, between: Ptr) {
        let Self(Run { output, inputs: [xs, shifts, _], period, caching, .. }, before, after, _) = self;
        let [xs, own_shifts, output] = [xs, shifts, output].map(|run| run.skip::<T>(part.start));
        // SAFETY: the caller's promise. The first pass has read all before the second writes, so they may be in place.
        unsafe {
            let shift = if shifts.0.is_null() { T::default() } else { shifts.read() };
            let x = |i: usize| xs.skip::<T>(i).read();
            match period {
                1 => reduce_all::<T, N>(
                    part.len(),
                    between,
                    #[inline(always)]
                    |i| before(x(i), shift),
                ),
                _ => reduce_all::<T, N>(
                    part.len(),
                    between,
                    #[inline(always)]
                    |i| before(x(i), own_shifts.skip::<T>(i).read()),
                ),
            }
            for (turn, at) in covering(part.len(), N).enumerate() {
                if N > 1 && caching.prefetches() {
                    // A softmax's next panel starts a block on.
                    prefetch_far(xs.skip::<T>(at).skip::<Block>(1), size_of::<[T; N]>());
                    prefetch_lines(output.skip::<T>(at + BLOCK), size_of::<[T; N]>() / LINE);
                }
                let exp: [T; N] =
                    T::expand(between.skip::<T>(turn * N).read(), between.skip::<T>(BLOCK + turn * N).read());
                output.skip::<T>(at).write::<[T; N]>(each!(i => after(exp[i])));
                // No instruction: it keeps the compiler from vectorising a second time, across the turns.
                std::arch::asm!("", options(nostack, preserves_flags));
            }
        }
    }
}

/// The first pass, over `len` arguments, into the two blocks at `to`. There, the last turn does not overlap the one
/// before: a load that spans two recent stores has to wait for both.
#[inline(always)]
unsafe fn reduce_all<T: Float, const N: usize>(len: usize, to: Ptr, argument: impl Fn(usize) -> T) {
    for (turn, at) in covering(len, N).enumerate() {
        let (mut rs, mut scales) = ([T::default(); N], [T::default(); N]);
        for lane in 0..N {
            (rs[lane], scales[lane]) = argument(at + lane).reduce();
        }
        // SAFETY: the caller's promise of room. The `asm!` is as in the second pass.
        unsafe {
            to.skip::<T>(turn * N).write(rs);
            to.skip::<T>(BLOCK + turn * N).write(scales);
            std::arch::asm!("", options(nostack, preserves_flags));
        }
    }
}
