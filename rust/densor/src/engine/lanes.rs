//! Turns a rule for one element into a vectorised loop over a contiguous run.

use super::carrier::Room;
use crate::simd::{self, Isa, Kernel, LINE, Vector, prefetch_lines};
use crate::tuning::{ALIASING_BYTES, ALIGN_BYTES, INTEL_ALIASING_BYTES, PREFETCH_BYTES, RUN_AHEAD_BYTES};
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
    /// After how many elements the inputs after the first repeat. At 1 they are single elements. Any other
    /// period below `len` is at least [`LONGEST_BLOCK`], and they hold that many elements beyond it, or `len`.
    pub period: usize,
    /// Whether stores may bypass the cache. If so, [`crate::simd::stream_fence`] must follow before anyone reads them.
    pub streams: bool,
    /// Whether to ask early for the lines of the first input and of the output. A run that streams does so anyway.
    pub prefetches: bool,
}

impl Run {
    pub fn unary(input: Ptr, output: Ptr, len: usize) -> Self {
        Self { output, inputs: [input, Ptr::NULL, Ptr::NULL], len, period: 1, streams: false, prefetches: false }
    }
}

/// The most elements that a kernel computes at once.
pub const LONGEST_BLOCK: usize = 128;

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

/// Whether a forward loop would keep loading from addresses that look like those it has just stored to. A CPU first
/// compares their low 12 bits alone, and makes such a load wait. Two arrays of 2^n bytes that .NET has allocated one
/// after the other lie like this.
#[inline(always)]
fn aliases(from: Ptr, to: Ptr, reach: usize) -> bool {
    (1..reach).contains(&(to.0.addr().wrapping_sub(from.0.addr()) % 4096))
}

/// Whether the runs of an operation that reads and writes so many bytes should [prefetch](Run::prefetches).
#[inline]
pub fn worth_prefetching(bytes: usize) -> bool {
    bytes >= PREFETCH_BYTES && simd::tuned_for_intel()
}

/// Copies bytes to a range that is apart from them.
///
/// # Safety
/// Both addresses are valid for `bytes`.
#[inline(always)]
pub unsafe fn copy_bytes(from: Ptr, to: Ptr, bytes: usize) {
    let own = kernel!(|byte: u8| byte);
    // SAFETY: the caller's promise.
    unsafe {
        // The C library's copy can be twenty times slower there.
        match bytes >= ALIGN_BYTES && aliases(from, to, ALIASING_BYTES) {
            true => own(&Run::unary(from, to, bytes)),
            false => from.0.copy_to_nonoverlapping(to.0, bytes),
        }
    }
}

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
        let Run { output, inputs: [a, b, c], len, period, streams, prefetches } = *self.run;
        let rule = self.rule;
        // A block that spans the whole aliasing distance is loaded before its stores, and does better forwards.
        let spans = const { first_block::<S, A, Out>() * size_of::<Out>() >= ALIASING_BYTES };
        let reach = if simd::tuned_for_intel() { INTEL_ALIASING_BYTES } else { ALIASING_BYTES };
        // Streamed stores gain from it too, on the CPUs that prefetch (`clamp-32m`).
        let backwards =
            size_of::<A>() == size_of::<Out>() && !spans && (!streams || prefetches) && aliases(a, output, reach);
        let sweep = Sweep { input: a, output, len, period: period.min(len), streams, prefetches, backwards };
        // SAFETY: a sweep asks for the elements that a run has alone, and an unused input has no size.
        unsafe {
            if period == 1 || size_of::<B>() == 0 {
                let (b, c) = (b.read(), c.read());
                sweep.run::<S, A, Out>(
                    #[inline(always)]
                    |i, _| rule(a.skip::<A>(i).read(), b, c),
                );
            } else {
                sweep.run::<S, A, Out>(
                    #[inline(always)]
                    |i, phase| rule(a.skip::<A>(i).read(), b.skip::<B>(phase).read(), c.skip::<C>(phase).read()),
                );
            }
        }
    }
}

/// The elements in most blocks of a long run: enough for several vectors, whose loads then run ahead of their stores.
const fn first_block<S: Isa, A, Out>() -> usize {
    match (size_of::<A>(), size_of::<Out>(), S::WIDEST) {
        (1, 1, _) | (2, 2, true) | (4, 4, true) => LONGEST_BLOCK,
        (2, 2, false) | (8, 8, true) => 64,
        _ => 32,
    }
}

/// The order and manner in which a run's elements are written.
#[derive(Clone, Copy)]
struct Sweep {
    input: Ptr,
    output: Ptr,
    len: usize,
    period: usize,
    streams: bool,
    prefetches: bool,
    backwards: bool,
}

impl Sweep {
    /// Writes `element`, which reads an `A` first, for each number below `len`. It also gets a phase: a number that is
    /// the same modulo `period`, no greater, and less than [`LONGEST_BLOCK`] beyond it.
    #[inline(always)]
    unsafe fn run<S: Isa, A, Out: Copy>(self, element: impl Fn(usize, usize) -> Out) {
        let Self { output, len, .. } = self;
        let aligns = len * size_of::<Out>() >= ALIGN_BYTES && output.0.addr().is_multiple_of(size_of::<Out>());
        let head = if aligns { output.0.addr().wrapping_neg() % LINE / size_of::<Out>() } else { 0 };
        let ends = Self { backwards: false, ..self };
        let middle = Self { streams: self.streams && aligns, backwards: self.backwards && aligns, ..self };
        // SAFETY: each call stops at or before `len`, and one that streams starts at an aligned address.
        unsafe {
            let mut done = 0;
            if S::VECTORS {
                done = ends.blocks::<S, A, Out, 1, false>(done..head, &element);
                if const { first_block::<S, A, Out>() == LONGEST_BLOCK } {
                    done = middle.bulk::<S, A, Out, LONGEST_BLOCK>(done..len, &element);
                } else if const { first_block::<S, A, Out>() == 64 } {
                    done = middle.bulk::<S, A, Out, 64>(done..len, &element);
                } else {
                    done = middle.bulk::<S, A, Out, 32>(done..len, &element);
                }
                if const { first_block::<S, A, Out>() > 32 } {
                    done = ends.blocks::<S, A, Out, 32, false>(done..len, &element);
                }
                done = ends.blocks::<S, A, Out, 8, false>(done..len, &element);
            }
            ends.blocks::<S, A, Out, 1, false>(done..len, &element);
        }
    }

    /// [`Sweep::blocks`] for most of a run. Data beyond the caches has a loop of its own, whose branches and registers
    /// would slow the other (`clamp-boxes`). The baseline does without it, which keeps the library small.
    #[inline(always)]
    unsafe fn bulk<S: Isa, A, Out: Copy, const N: usize>(
        self,
        range: Range<usize>,
        element: &impl Fn(usize, usize) -> Out,
    ) -> usize {
        // SAFETY: the caller's promise.
        unsafe {
            if const { S::Wide::LANES > 1 } && (self.streams || self.prefetches) {
                self.blocks::<S, A, Out, N, true>(range, element)
            } else {
                self.blocks::<S, A, Out, N, false>(range, element)
            }
        }
    }

    /// Writes as many whole blocks of `N` as fit the range, and gives where it stopped. A block is computed before
    /// any of it is stored, so the compiler needs no proof that the output is apart from the inputs.
    /// Only a loop that is `FAR` prefetches, and may stream.
    #[inline(always)]
    unsafe fn blocks<S: Isa, A, Out: Copy, const N: usize, const FAR: bool>(
        self,
        range: Range<usize>,
        element: &impl Fn(usize, usize) -> Out,
    ) -> usize {
        let (Self { input, output, period, backwards, .. }, streams) = (self, FAR && self.streams);
        let (count, mut slot) = ((range.end - range.start) / N, Room::<[Out; N]>::new());
        let end = range.start + count * N;
        let (mut start, step, phase_step) = match backwards {
            true => (end.wrapping_sub(N), N.wrapping_neg(), period.wrapping_sub(N)),
            false => (range.start, N, N),
        };
        let mut phase = if start < period || count == 0 { start } else { start % period.max(1) };
        let ahead = step.wrapping_mul(RUN_AHEAD_BYTES / size_of::<[A; N]>().max(size_of::<[Out; N]>()));
        for _ in 0..count {
            if FAR {
                let coming = start.wrapping_add(ahead);
                prefetch_lines(input.skip::<A>(coming), size_of::<[A; N]>().div_ceil(LINE));
                if !streams {
                    prefetch_lines(output.skip::<Out>(coming), size_of::<[Out; N]>().div_ceil(LINE));
                }
            }
            let mut block = [MaybeUninit::uninit(); N];
            for (lane, result) in block.iter_mut().enumerate() {
                result.write(element(start + lane, phase + lane));
            }
            let place = output.skip::<Out>(start);
            // The compiler vectorises only what ends in plain stores, so a streamed block stops on the stack.
            let to = if FAR { opaque(if streams { slot.address() } else { place }) } else { place };
            // SAFETY: the block lies in the range. The `asm!` is no instruction: it keeps that stop, and keeps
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
            (start, phase) = (start.wrapping_add(step), phase.wrapping_add(phase_step));
            phase = phase.min(phase.wrapping_sub(period));
        }
        end
    }
}

/// The same address, from no instruction. Were the compiler to see a choice of two, it might make that choice again for
/// some of a block's stores, and then vectorise none of them (`pixels`).
#[inline(always)]
fn opaque(mut address: Ptr) -> Ptr {
    // SAFETY: the `asm!` is empty.
    unsafe { std::arch::asm!("/* {} */", inout(reg) address.0, options(nostack, preserves_flags)) };
    address
}
