//! Turns a rule for one element into a vectorised loop over a contiguous run.

use crate::cpu::{Isa, LINE, Level, Ptr, RawKernel, dispatch, prefetch_lines};
use crate::tuning::{AHEAD_BYTES, ALIGN_BYTES};
use crate::types::{DType, Number};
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
    /// Whether the operands are too large for the cache, so that the loop should ask for them ahead.
    pub prefetches: bool,
}

impl Run {
    pub fn unary(input: Ptr, output: Ptr, len: usize) -> Self {
        Self { output, inputs: [input, Ptr::NULL, Ptr::NULL], len, period: 1, prefetches: false }
    }
}

/// Asks for the lines some way past the `N` elements from number `first` on.
#[inline(always)]
pub fn prefetch_ahead<T, const N: usize>(run: Ptr, first: usize) {
    prefetch_lines(run.skip::<T>(first).skip::<u8>(AHEAD_BYTES), size_of::<[T; N]>().div_ceil(LINE));
}

/// The most elements that a kernel computes at once.
pub const LONGEST_BLOCK: usize = 128;

/// What a rule takes: a number, or `()` for an input that it lacks.
pub trait Argument: Copy {
    const KIND: Option<DType>;
}

impl<T: Number> Argument for T {
    const KIND: Option<DType> = Some(T::DTYPE);
}

impl Argument for () {
    const KIND: Option<DType> = None;
}

/// Needs a [`Run`] that is valid for its dtypes.
pub type Loop = unsafe fn(&Run);

/// A compiled rule, which knows its dtypes.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub(super) run: Loop,
    pub(super) inputs: [Option<DType>; 3],
    pub(super) result: DType,
    pub(super) arithmetic: Option<Arithmetic>,
}

/// A rule on f32 or f64 that is so cheap that a chain computes it in place of its kernel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// [`between`](crate::types::between).
    Between,
}

/// The [`Kernel`] for a rule on one to three values.
macro_rules! rule {
    (|$a:ident: $A:ty| $($rest:tt)+) => { $crate::engine::rule!(|$a: $A, _b: (), _c: ()| $($rest)+) };
    (|$a:ident: $A:ty, $b:ident: $B:ty| $($rest:tt)+) => { $crate::engine::rule!(|$a: $A, $b: $B, _c: ()| $($rest)+) };
    (|$a:ident: $A:ty, $b:ident: $B:ty, $c:ident: $C:ty| $rule:expr) => {
        $crate::engine::Kernel::new(#[inline(always)] |$a: $A, $b: $B, $c: $C| $rule)
    };
}
pub(crate) use rule;

impl Kernel {
    /// `rule` captures nothing.
    pub fn new<A: Number, B: Argument, C: Argument, Out: Number, Rule>(_rule: Rule) -> Self
    where
        Rule: Fn(A, B, C) -> Out + Copy,
    {
        // SAFETY: the caller vouches for the run, and a `Rule` has been seen.
        let run: Loop = |run| unsafe { dispatch(Sweep(run, conjure::<Rule>(), PhantomData)) };
        Self { run, inputs: [A::KIND, B::KIND, C::KIND], result: Out::DTYPE, arithmetic: None }
    }

    /// A loop that reads one input.
    pub(super) fn unary(run: Loop, input: DType, result: DType) -> Self {
        Self { run, inputs: [Some(input), None, None], result, arithmetic: None }
    }

    /// Says what the rule is. That counts only if all its dtypes are f32, or all are f64.
    #[inline]
    pub fn known_as(self, arithmetic: Arithmetic) -> Self {
        let count = if arithmetic == Arithmetic::Between { 3 } else { 2 };
        let uniform = (0..3).all(|place| self.inputs[place] == (place < count).then_some(self.result));
        let chains = uniform && matches!(self.result, DType::F32 | DType::F64);
        Self { arithmetic: chains.then_some(arithmetic), ..self }
    }

    /// The same loop, with `to` for each `from`. That suits a rule that treats the bits of both alike.
    #[inline]
    pub fn retyped(self, from: DType, to: DType) -> Self {
        // A Rust caller's bool must be 0 or 1.
        assert!(from.size() == to.size() && (to != DType::Bool || from == to));
        let retype = |dtype| if dtype == from { to } else { dtype };
        Self {
            inputs: self.inputs.map(|input| input.map(retype)),
            result: retype(self.result),
            arithmetic: None,
            ..self
        }
    }

    /// The dtype that an input must have, if the rule has that input.
    #[inline]
    pub fn input(&self, number: usize) -> Option<DType> {
        self.inputs[number]
    }
}

/// A closure that captures nothing, from its type.
///
/// # Safety
/// A value of the type has existed.
#[inline(always)]
pub unsafe fn conjure<F: Copy>() -> F {
    const { assert!(size_of::<F>() == 0, "a rule captures nothing") };
    // SAFETY: it has no bytes.
    unsafe { std::mem::zeroed() }
}

/// The loop over a run. Memory limits it, so it gains nothing from AVX-512.
struct Sweep<'a, Rule, Inputs>(&'a Run, Rule, PhantomData<Inputs>);

impl<A: Number, B: Copy, C: Copy, Out: Number, Rule> RawKernel for Sweep<'_, Rule, (A, B, C)>
where
    Rule: Fn(A, B, C) -> Out,
{
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let (run @ Run { inputs: [a, b, c], period, .. }, rule) = (*self.0, self.1);
        // SAFETY: `forwards` asks for the elements that a run has alone, and an unused input has no size.
        unsafe {
            if const { size_of::<B>() == 0 } || (const { has_vectors::<S, A, Out>() } && period == 1) {
                let (b, c) = (b.read(), c.read());
                forwards::<S, A, (), (), Out>(
                    run,
                    #[inline(always)]
                    |i, _| rule(a.skip::<A>(i).read(), b, c),
                );
            } else {
                forwards::<S, A, B, C, Out>(
                    run,
                    #[inline(always)]
                    |i, phase| rule(a.skip::<A>(i).read(), b.skip::<B>(phase).read(), c.skip::<C>(phase).read()),
                );
            }
        }
    }
}

/// Whether blocks are worth their share of the library's size. Few x86 CPUs lack AVX2, so those get them for the
/// commonest widths alone. AVX2 cannot convert between 64-bit integers and floats.
const fn has_vectors<S: Isa, A: Number, Out: Number>() -> bool {
    let (from, to) = (A::DTYPE, Out::DTYPE);
    let integer_size = if from.is_float() { size_of::<Out>() } else { size_of::<A>() };
    match S::LEVEL {
        Level::Baseline if cfg!(target_arch = "x86_64") => matches!((size_of::<A>(), size_of::<Out>()), (1 | 4, 1 | 4)),
        Level::Avx2 => from.is_float() == to.is_float() || integer_size < 8,
        _ => S::VECTORS,
    }
}

/// The elements in most blocks of a long run: enough for several vectors, whose loads then run ahead of their stores.
const fn long_block<S: Isa, A, Out>() -> usize {
    match (size_of::<A>(), size_of::<Out>(), S::LEVEL) {
        (_, _, Level::Baseline) => 16,
        (1, 1, _) => LONGEST_BLOCK,
        (2, 2, _) => 64,
        _ => 32,
    }
}

/// Writes `element`, which reads an `A` first, for each number below the run's length. Any later inputs that are
/// runs hold `B` and `C`. It also gets a phase: a number
/// that is the same modulo the period, no greater, and less than [`LONGEST_BLOCK`] beyond it.
#[inline(always)]
unsafe fn forwards<S: Isa, A: Number, B, C, Out: Number>(run: Run, element: impl Fn(usize, usize) -> Out) {
    let Run { output, len, .. } = run;
    let aligns = len * size_of::<Out>() >= ALIGN_BYTES;
    let head = if aligns { output.0.addr().wrapping_neg() % LINE / size_of::<Out>() } else { 0 };
    // The head, up to an aligned address, and then the rest.
    let mut left = 0..if head > 0 { head } else { len };
    while !left.is_empty() {
        // SAFETY: the range lies in the run.
        unsafe {
            if const { has_vectors::<S, A, Out>() } {
                if const { long_block::<S, A, Out>() == LONGEST_BLOCK } {
                    blocks::<A, B, C, Out, LONGEST_BLOCK>(run, &mut left, &element);
                } else if const { long_block::<S, A, Out>() == 64 } {
                    blocks::<A, B, C, Out, 64>(run, &mut left, &element);
                } else if const { long_block::<S, A, Out>() == 32 } {
                    blocks::<A, B, C, Out, 32>(run, &mut left, &element);
                }
                if const { long_block::<S, A, Out>() == 32 } {
                    blocks::<A, B, C, Out, 8>(run, &mut left, &element);
                } else {
                    blocks::<A, B, C, Out, 16>(run, &mut left, &element);
                }
            }
            blocks::<A, B, C, Out, 1>(run, &mut left, &element);
        }
        left.end = len;
    }
}

/// Writes whole blocks of `N`, which it takes from the start of `left`. A block is computed before any of it is
/// stored, so the compiler needs no proof that the output is apart from the inputs.
#[inline(always)]
unsafe fn blocks<A, B, C, Out: Number, const N: usize>(
    Run { output, inputs: [a, b, c], period, prefetches, .. }: Run,
    left: &mut Range<usize>,
    element: &impl Fn(usize, usize) -> Out,
) {
    if left.end - left.start < N {
        return;
    }
    let mut phase = if left.start < period { left.start } else { left.start % period.max(1) };
    while left.end - left.start >= N {
        if const { N >= 32 } && prefetches {
            prefetch_ahead::<A, N>(a, left.start);
            prefetch_ahead::<B, N>(b, phase);
            prefetch_ahead::<C, N>(c, phase);
            prefetch_ahead::<Out, N>(output, left.start);
        }
        let mut block = [MaybeUninit::uninit(); N];
        for (lane, result) in block.iter_mut().enumerate() {
            result.write(element(left.start + lane, phase + lane));
        }
        let to = output.skip::<Out>(left.start);
        // SAFETY: the block lies in the range. The `asm!` is no instruction: it keeps the compiler from vectorising
        // this loop a second time, across blocks.
        unsafe {
            to.write(block);
            std::arch::asm!("/* {} */", in(reg) to.0, options(nostack, preserves_flags));
        }
        left.start += N;
        phase = (phase + N).min((phase + N).wrapping_sub(period));
    }
}
