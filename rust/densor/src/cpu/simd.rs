//! Chooses vector instructions at run time.
//!
//! A loop is written once and compiled for each [`Isa`]. Most are plain loops that the compiler vectorises.

use super::isa::{Isa, Level, RawKernel};
#[cfg(target_arch = "aarch64")]
use super::neon as arch;
use super::ptr::Ptr;
#[cfg(target_arch = "x86_64")]
use super::x86 as arch;
use crate::math::Fma;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

pub use arch::{STREAMS, prefetch, stream_fence};

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Baseline => arch::BASELINE_NAME,
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }
}

/// Never above what the CPU has: only [`choose_level`] raises it.
static LEVEL: AtomicU8 = AtomicU8::new(Level::Baseline as u8);

#[inline(always)]
pub fn level() -> Level {
    match LEVEL.load(Relaxed) {
        0 => Level::Scalar,
        1 => Level::Baseline,
        2 => Level::Avx2,
        _ => Level::Avx512,
    }
}

/// Uses the best level that the CPU has, up to `cap`.
pub fn choose_level(cap: Level) {
    LEVEL.store(arch::best_level().min(cap) as u8, Relaxed);
}

/// Bytes in a cache line.
pub const LINE: usize = 64;

/// Asks for so many cache lines from `address` on, which need not be valid.
#[inline(always)]
pub fn prefetch_lines(address: Ptr, lines: usize) {
    for line in 0..lines {
        prefetch(address.skip::<[u8; LINE]>(line));
    }
}

/// Asks for so many bytes from `address` on, which need not be valid, long before they are used.
#[inline(always)]
pub fn prefetch_far(address: Ptr, bytes: usize) {
    for line in 0..bytes.div_ceil(LINE) {
        arch::prefetch_outer(address.skip::<[u8; LINE]>(line));
    }
}

/// Runs `kernel` at the current level.
///
/// # Safety
/// The kernel's addresses are valid as its type describes.
#[inline(always)]
pub unsafe fn dispatch<K: RawKernel>(kernel: K) -> K::Output {
    #[inline(never)]
    unsafe fn plain<S: Isa, K: RawKernel>(kernel: K) -> K::Output {
        // SAFETY: the caller's promise, for an instruction set that every CPU has.
        unsafe { kernel.run::<S>() }
    }
    // SAFETY: the caller's promise; `LEVEL` is one that the CPU has.
    unsafe {
        match level() {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 if const { K::WIDEST } => arch::with_avx512(kernel),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 | Level::Avx512 => arch::with_avx2(kernel),
            Level::Scalar => plain::<OneByOne, K>(kernel),
            _ => plain::<arch::Baseline, K>(kernel),
        }
    }
}

/// Safe code to compile for each instruction set.
pub trait Vectorised {
    type Output;
    /// As [`RawKernel::WIDEST`].
    const WIDEST: bool = false;

    /// Implementations, and all that they call, are `#[inline(always)]`: that is what gives them the instructions.
    fn run<S: Isa>(self, isa: S) -> Self::Output;
}

/// Runs `work` at the current level.
#[inline(always)]
pub fn vectorised<V: Vectorised>(work: V) -> V::Output {
    struct Safe<V>(V);
    impl<V: Vectorised> RawKernel for Safe<V> {
        type Output = V::Output;
        const WIDEST: bool = V::WIDEST;

        #[inline(always)]
        unsafe fn run<S: Isa>(self) -> V::Output {
            // SAFETY: the caller's promise that the CPU has `S`.
            self.0.run(unsafe { S::token() })
        }
    }
    // SAFETY: it has no addresses.
    unsafe { dispatch(Safe(work)) }
}

/// The same for a closure marked `#[inline(always)]`. The bound makes the closure `FnOnce` alone. Any other kind is
/// called through a shim, which the compiler may leave out of line, without the instructions.
#[inline(always)]
pub fn vectorised_once<T>(work: impl FnOnce() -> T) -> T {
    struct Once<F>(F);
    impl<T, F: FnOnce() -> T> Vectorised for Once<F> {
        type Output = T;

        #[inline(always)]
        fn run<S: Isa>(self, _: S) -> T {
            self.0()
        }
    }
    vectorised(Once(work))
}

/// The same for a closure that calls the functions of [`math`](crate::math).
#[inline(always)]
pub fn vectorised_with_fma<T>(work: impl FnOnce(Fma) -> T) -> T {
    struct Once<F>(F);
    impl<T, F: FnOnce(Fma) -> T> Vectorised for Once<F> {
        type Output = T;

        #[inline(always)]
        fn run<S: Isa>(self, _: S) -> T {
            self.0(S::FMA)
        }
    }
    vectorised(Once(work))
}

#[derive(Clone, Copy)]
struct OneByOne;

// SAFETY: every CPU can work without vectors.
unsafe impl Isa for OneByOne {
    const LEVEL: Level = Level::Scalar;
    const VECTORS: bool = false;
    type Wide = <arch::Baseline as Isa>::Narrow;
    type Narrow = Self::Wide;
    type F32s = f32;
    type F64s = f64;

    unsafe fn token() -> Self {
        Self
    }
}
