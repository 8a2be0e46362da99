//! Turns a rule for one element into a vectorised loop over a contiguous run.

use crate::simd::{Isa, Kernel};
use crate::tuning::ALIGN_BYTES;
use crate::view::Ptr;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;

/// `len` contiguous elements of each operand. An input is the output itself, or apart from it.
#[derive(Clone, Copy)]
pub struct Run {
    pub output: Ptr,
    pub inputs: [Ptr; 3],
    pub len: usize,
    /// Whether the inputs after the first are single elements.
    pub uniform: bool,
    /// Whether stores may bypass the cache. If so, [`crate::simd::stream_fence`] must follow before anyone reads them.
    pub streams: bool,
}

impl Run {
    pub fn unary(input: Ptr, output: Ptr, len: usize) -> Self {
        Self { output, inputs: [input, Ptr::NULL, Ptr::NULL], len, uniform: true, streams: false }
    }
}

/// Needs a [`Run`] that is valid for the kernel's types.
pub type RunKernel = unsafe fn(&Run);

/// The [`RunKernel`] for a rule on one to three inputs.
macro_rules! kernel {
    (|$a:ident: $A:ty| $rule:expr) => {
        kernel!(|$a: $A, _b: (), _c: ()| $rule)
    };
    (|$a:ident: $A:ty, $b:ident: $B:ty| $rule:expr) => {
        kernel!(|$a: $A, $b: $B, _c: ()| $rule)
    };
    (|$a:ident: $A:ty, $b:ident: $B:ty, $c:ident: $C:ty| $rule:expr) => {
        (|run: &$crate::engine::lanes::Run| {
            let lanes = $crate::engine::lanes::Lanes::new(
                run,
                #[inline(always)]
                |$a: $A, $b: $B, $c: $C| $rule,
            );
            // SAFETY: the closure is only reachable as an `unsafe fn`, whose caller vouches for the run.
            unsafe { $crate::simd::dispatch(lanes) }
        }) as $crate::engine::lanes::RunKernel
    };
}
pub(crate) use kernel;

pub struct Lanes<'a, Rule, Inputs> {
    run: &'a Run,
    rule: Rule,
    inputs: PhantomData<Inputs>,
}

impl<'a, A: Copy, B: Copy, C: Copy, Out: Copy, Rule: Fn(A, B, C) -> Out> Lanes<'a, Rule, (A, B, C)> {
    #[inline(always)]
    pub fn new(run: &'a Run, rule: Rule) -> Self {
        Self { run, rule, inputs: PhantomData }
    }
}

impl<A: Copy, B: Copy, C: Copy, Out: Copy, Rule: Fn(A, B, C) -> Out> Kernel for Lanes<'_, Rule, (A, B, C)> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Run { output, inputs: [a, b, c], len, uniform, streams } = *self.run;
        let rule = self.rule;
        // SAFETY: `sweep` asks for elements below `len` alone, and an unused input has no size.
        unsafe {
            if uniform || size_of::<B>() == 0 {
                let (b, c) = (b.read(), c.read());
                sweep::<S, A, Out>(
                    output,
                    len,
                    streams,
                    #[inline(always)]
                    |i| rule(a.skip::<A>(i).read(), b, c),
                );
            } else {
                sweep::<S, A, Out>(
                    output,
                    len,
                    streams,
                    #[inline(always)]
                    |i| rule(a.skip::<A>(i).read(), b.skip::<B>(i).read(), c.skip::<C>(i).read()),
                );
            }
        }
    }
}

/// Writes `element(i)`, which reads an `A` first, for each `i` below `len`.
#[inline(always)]
unsafe fn sweep<S: Isa, A, Out: Copy>(output: Ptr, len: usize, streams: bool, element: impl Fn(usize) -> Out) {
    let aligns = len * size_of::<Out>() >= ALIGN_BYTES && output.0.addr().is_multiple_of(size_of::<Out>());
    let head = if aligns { output.0.addr().wrapping_neg() % 32 / size_of::<Out>() } else { 0 };
    // SAFETY: each call stops at or before `len`, and one that streams starts at an aligned address.
    unsafe {
        let mut done = 0;
        if S::VECTORS {
            done = blocks::<S, Out, 1>(output, done..head, false, &element);
            // Narrow elements need more to fill several vectors, whose loads then run ahead of their stores.
            if const { size_of::<A>() == 1 && size_of::<Out>() == 1 } {
                done = blocks::<S, Out, 128>(output, done..len, streams && aligns, &element);
            } else if const { size_of::<A>() == 2 && size_of::<Out>() == 2 } {
                done = blocks::<S, Out, 64>(output, done..len, streams && aligns, &element);
            }
            done = blocks::<S, Out, 32>(output, done..len, streams && aligns, &element);
            done = blocks::<S, Out, 8>(output, done..len, false, &element);
        }
        blocks::<S, Out, 1>(output, done..len, false, &element);
    }
}

/// Writes as many whole blocks of `N` as fit the range, and gives where it stopped. A block is computed before
/// any of it is stored, so the compiler needs no proof that the output is apart from the inputs.
#[inline(always)]
unsafe fn blocks<S: Isa, Out: Copy, const N: usize>(
    output: Ptr,
    Range { mut start, end }: Range<usize>,
    streams: bool,
    element: &impl Fn(usize) -> Out,
) -> usize {
    #[repr(align(32))]
    struct Slot<T>(MaybeUninit<T>);
    let mut slot = Slot::<[Out; N]>(MaybeUninit::uninit());
    while end - start >= N {
        let mut block = [MaybeUninit::uninit(); N];
        for (lane, result) in block.iter_mut().enumerate() {
            result.write(element(start + lane));
        }
        let place = output.skip::<Out>(start);
        // The compiler vectorises only what ends in plain stores, so a streamed block stops on the stack.
        let to = if streams { Ptr(slot.0.as_mut_ptr().cast()) } else { place };
        // SAFETY: the block ends at or before `end`. The `asm!` is no instruction: it keeps that stop, and keeps
        // the compiler from vectorising this loop a second time, across blocks.
        unsafe {
            to.write(block);
            std::arch::asm!("/* {} */", in(reg) to.0, options(nostack, preserves_flags));
            if streams {
                for part in 0..size_of::<[Out; N]>() / 32 {
                    S::stream_32(to.skip::<[u8; 32]>(part), place.skip::<[u8; 32]>(part));
                }
            }
        }
        start += N;
    }
    start
}
