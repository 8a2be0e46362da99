//! Turns a rule for one element into a vectorised loop over a contiguous run.

use super::caching::Caching;
use super::carrier::Room;
use crate::simd::{self, Isa, Kernel, LINE, Vector, prefetch_lines};
use crate::tuning::{ALIASING_BYTES, ALIGN_BYTES, INTEL_ALIASING_BYTES};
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
    /// Of the inputs, only the first is prefetched.
    pub caching: Caching,
}

impl Run {
    pub fn unary(input: Ptr, output: Ptr, len: usize) -> Self {
        Self { output, inputs: [input, Ptr::NULL, Ptr::NULL], len, period: 1, caching: Caching::PLAIN }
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
        let Run { output, inputs: [a, b, c], len, period, caching } = *self.run;
        let rule = self.rule;
        // A block that spans the whole aliasing distance is loaded before its stores, and does better forwards.
        let spans = const { first_block::<S, A, Out>() * size_of::<Out>() >= ALIASING_BYTES };
        // Streamed stores gain from it on Intel's CPUs alone (`clamp-32m`).
        let aliased = match simd::tuned_for_intel() {
            true => aliases(a, output, INTEL_ALIASING_BYTES),
            false => !caching.streams && aliases(a, output, ALIASING_BYTES),
        };
        let backwards = size_of::<A>() == size_of::<Out>() && !spans && aliased;
        let sweep = Sweep { input: a, output, len, period: period.min(len), caching, backwards };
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
    caching: Caching,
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
        let middle = Self { caching: self.caching.streaming_if(aligns), backwards: self.backwards && aligns, ..self };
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
            if const { S::Wide::LANES > 1 } && (self.caching.streams || self.caching.prefetches()) {
                self.blocks::<S, A, Out, N, true>(range, element)
            } else {
                self.blocks::<S, A, Out, N, false>(range, element)
            }
        }
    }

    /// Writes whole blocks of `N` from the start of the range, and gives where it stopped. A block is computed before
    /// any of it is stored, so the compiler needs no proof that the output is apart from the inputs.
    /// Only a loop that is `FAR` heeds [`Sweep::caching`], and may leave some blocks undone.
    #[inline(always)]
    unsafe fn blocks<S: Isa, A, Out: Copy, const N: usize, const FAR: bool>(
        self,
        range: Range<usize>,
        element: &impl Fn(usize, usize) -> Out,
    ) -> usize {
        let (Self { input, output, period, .. }, mut slot) = (self, Room::<[Out; N]>::new());
        let caching = if FAR { self.caching } else { Caching::PLAIN };
        let strands = caching.strands(range.len() / N, size_of::<[A; N]>().max(size_of::<[Out; N]>()));
        let gap = strands.len * N;
        let (first, step) = match self.backwards {
            true => {
                ((range.start + gap).wrapping_sub(N), Cursor { start: N.wrapping_neg(), phase: period.wrapping_sub(N) })
            }
            false => (range.start, Cursor { start: N, phase: N }),
        };
        let at = |start: usize| Cursor {
            start,
            phase: if start < period || gap == 0 { start } else { start % period.max(1) },
        };
        let (mut turn, gap) = (at(first), at(gap));
        for _ in 0..strands.len {
            let mut cursor = turn;
            for _ in 0..strands.count {
                let Cursor { start, phase } = cursor;
                if FAR {
                    let coming = start.wrapping_add(step.start.wrapping_mul(strands.ahead));
                    prefetch_lines(input.skip::<A>(coming), size_of::<[A; N]>().div_ceil(LINE));
                    if !caching.streams {
                        prefetch_lines(output.skip::<Out>(coming), size_of::<[Out; N]>().div_ceil(LINE));
                    }
                }
                let mut block = [MaybeUninit::uninit(); N];
                for (lane, result) in block.iter_mut().enumerate() {
                    result.write(element(start + lane, phase + lane));
                }
                let place = output.skip::<Out>(start);
                // The compiler vectorises only what ends in plain stores, so a streamed block stops on the stack.
                let to = if FAR { opaque(if caching.streams { slot.address() } else { place }) } else { place };
                // SAFETY: the block lies in the range. The `asm!` is no instruction: it keeps that stop, and keeps
                // the compiler from vectorising this loop a second time, across blocks.
                unsafe {
                    to.write(block);
                    std::arch::asm!("/* {} */", in(reg) to.0, options(nostack, preserves_flags));
                    if caching.streams {
                        for part in 0..size_of::<[Out; N]>() / 32 {
                            S::stream_32(to.skip::<[u8; 32]>(part), place.skip::<[u8; 32]>(part));
                        }
                    }
                }
                cursor = cursor.moved(gap, period);
            }
            turn = turn.moved(step, period);
        }
        range.start + strands.blocks() * N
    }
}

/// The number of a block's first element and its phase, or a distance between two blocks.
#[derive(Clone, Copy)]
struct Cursor {
    start: usize,
    phase: usize,
}

impl Cursor {
    #[inline(always)]
    fn moved(self, by: Self, period: usize) -> Self {
        let phase = self.phase.wrapping_add(by.phase);
        Self { start: self.start.wrapping_add(by.start), phase: phase.min(phase.wrapping_sub(period)) }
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
