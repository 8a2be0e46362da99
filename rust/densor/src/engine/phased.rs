//! The loop for a rule in two phases. A block goes through each in turn, which keeps the chains of dependent steps short.

use super::kernel::{Kernel, Loop, Run, conjure, prefetch_ahead};
use crate::cpu::{Isa, Ptr, RawKernel, dispatch};
use crate::layout::{covering, parts};
use crate::math::Fma;
use crate::memory::{Room, snapshot};
use crate::types::Number;
use std::marker::PhantomData;
use std::ops::Range;

const BLOCK: usize = 256;

impl Kernel {
    /// The kernel for `second(first(x))`. Neither captures anything.
    pub fn phased<T: Number, First, Second>(_first: First, _second: Second) -> Self
    where
        First: Fn(T, Fma) -> [T; 2] + Copy,
        Second: Fn([T; 2], Fma) -> T + Copy,
    {
        // SAFETY: the caller vouches for the run, and both closures have been seen.
        let run: Loop = |run| unsafe { dispatch(Phased(run, conjure::<First>(), conjure::<Second>(), PhantomData)) };
        Self::unary(run, T::DTYPE, T::DTYPE)
    }
}

struct Phased<'a, T, First, Second>(&'a Run, First, Second, PhantomData<T>);

impl<T: Number, First: Fn(T, Fma) -> [T; 2], Second: Fn([T; 2], Fma) -> T> RawKernel for Phased<'_, T, First, Second> {
    type Output = ();
    const WIDEST: bool = true;

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let mut between = Room::<[[T; BLOCK]; 2]>::new();
        let between = between.address();
        for part in parts(0..self.0.len, BLOCK) {
            // SAFETY: the part lies in the run, and has at least as many elements as lanes.
            unsafe {
                match part.len() {
                    32.. if S::VECTORS => self.block::<S, 32>(part, between),
                    8.. if S::VECTORS => self.block::<S, 8>(part, between),
                    _ => self.block::<S, 1>(part, between),
                }
            }
        }
    }
}

impl<T: Number, First: Fn(T, Fma) -> [T; 2], Second: Fn([T; 2], Fma) -> T> Phased<'_, T, First, Second> {
    /// Both phases of a part of at least `N` elements, with room for two blocks `between` them. There, the last turn
    /// does not overlap the one before: a load that spans two recent stores has to wait for both.
    #[inline(always)]
    unsafe fn block<S: Isa, const N: usize>(&self, part: Range<usize>, between: Ptr) {
        let [input, output] = [self.0.inputs[0], self.0.output].map(|run| run.skip::<T>(part.start));
        // SAFETY: the caller's promise. The first phase has read all before the second writes, so they may be in place.
        // Each `snapshot` keeps the compiler from vectorising a second time, across the turns.
        unsafe {
            for (turn, at) in covering(part.len(), N).enumerate() {
                if N >= 32 {
                    // Memory would idle through the other phase.
                    prefetch_ahead::<T, N>(input, at);
                }
                let mut halves = [[T::default(); N]; 2];
                for (lane, x) in input.skip::<T>(at).read::<[T; N]>().into_iter().enumerate() {
                    [halves[0][lane], halves[1][lane]] = self.1(x, S::FMA);
                }
                between.skip::<[[T; N]; 2]>(turn).write(halves);
                snapshot(between);
            }
            for (turn, at) in covering(part.len(), N).enumerate() {
                if N >= 32 {
                    prefetch_ahead::<T, N>(output, at);
                }
                let [mut results, others]: [[T; N]; 2] = between.skip::<[[T; N]; 2]>(turn).read();
                for lane in 0..N {
                    results[lane] = self.2([results[lane], others[lane]], S::FMA);
                }
                output.skip::<T>(at).write(results);
                snapshot(between);
            }
        }
    }
}
