//! Chooses vector instructions at run time.
//!
//! A [`Kernel`] is written once and compiled for each [`Isa`]. Most are plain loops that the compiler
//! vectorises; the few that move lanes about use [`Vector`].

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(target_arch = "aarch64")]
use neon as arch;
#[cfg(target_arch = "x86_64")]
use x86 as arch;

pub use arch::{STREAMS, is_intel, prefetch, stream_fence};

use crate::number::Number;
use crate::view::Ptr;
use half::f16;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// One element at a time: the twin that defines every answer.
    Scalar,
    /// The 128-bit vectors that every CPU of the architecture has.
    Baseline,
    Avx2,
    /// AVX2, and AVX-512 for the kernels that [ask](Kernel::WIDEST).
    Avx512,
}

impl Level {
    pub fn parse(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "scalar" => Some(Self::Scalar),
            "sse2" | "neon" => Some(Self::Baseline),
            "avx2" => Some(Self::Avx2),
            "avx512" => Some(Self::Avx512),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Baseline => arch::BASELINE_NAME,
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }
}

/// Never above what the CPU has: only [`choose`] raises it.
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

static INTEL: AtomicBool = AtomicBool::new(false);

/// Whether kernels take the ways that are faster on Intel's CPUs than on AMD's. It changes no result.
#[inline(always)]
pub fn tuned_for_intel() -> bool {
    INTEL.load(Relaxed)
}

/// Uses the best level that the CPU has, up to `cap`. The ways for `intel` are those of AVX2 and up.
pub fn choose(cap: Level, intel: bool) {
    LEVEL.store(arch::best_level().min(cap) as u8, Relaxed);
    INTEL.store(intel && level() >= Level::Avx2, Relaxed);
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

/// A loop to compile for each instruction set.
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "the constants are about AVX-512"))]
pub trait Kernel {
    type Output;
    /// Whether it gains enough from AVX-512 to be compiled once more.
    const WIDEST: bool = false;
    /// Whether it does little but load and store. AVX-512 does that faster on Zen 5, but slower on Ice Lake (`clamp-16k`).
    const LIGHT: bool = false;

    /// Implementations, and all that they call, are `#[inline(always)]`: that is what gives them the instructions.
    ///
    /// # Safety
    /// The CPU has `S`, and the kernel's addresses are valid as its type describes.
    unsafe fn run<S: Isa>(self) -> Self::Output;
}

/// A [light](Kernel::LIGHT) kernel that asks for [AVX-512](Kernel::WIDEST).
pub struct Light<K>(pub K);

impl<K: Kernel> Kernel for Light<K> {
    type Output = K::Output;
    const WIDEST: bool = true;
    const LIGHT: bool = true;

    #[inline(always)]
    unsafe fn run<S: Isa>(self) -> K::Output {
        // SAFETY: the caller's promise.
        unsafe { self.0.run::<S>() }
    }
}

/// Runs `kernel` at the current level.
///
/// # Safety
/// The kernel's addresses are valid as its type describes.
#[inline(always)]
pub unsafe fn dispatch<K: Kernel>(kernel: K) -> K::Output {
    #[inline(never)]
    unsafe fn plain<S: Isa, K: Kernel>(kernel: K) -> K::Output {
        // SAFETY: the caller's promise, for an instruction set that every CPU has.
        unsafe { kernel.run::<S>() }
    }
    // SAFETY: the caller's promise; `LEVEL` is one that the CPU has.
    unsafe {
        match level() {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 if const { K::WIDEST } && !(K::LIGHT && tuned_for_intel()) => x86::with_avx512(kernel),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 | Level::Avx512 => x86::with_avx2(kernel),
            Level::Scalar => plain::<Scalar, K>(kernel),
            _ => plain::<arch::Baseline, K>(kernel),
        }
    }
}

/// Runs `kernel` at [`Level::Baseline`] within its caller, where a call would cost more than wider vectors save.
///
/// # Safety
/// As [`dispatch`].
#[inline(always)]
pub unsafe fn inline<K: Kernel>(kernel: K) -> K::Output {
    // SAFETY: the caller's promise, for an instruction set that every CPU has.
    unsafe { kernel.run::<arch::Baseline>() }
}

/// An instruction set. The default methods are the scalar twins of the overriding ones.
///
/// Each method needs a CPU with the instruction set, and addresses valid for the sizes that it names.
pub trait Isa {
    /// Whether kernels may use vectors at all.
    const VECTORS: bool = true;
    /// Whether [`Isa::shuffle`] is one instruction.
    const SHUFFLES: bool = false;
    /// Whether [`Isa::permute`] is.
    const PERMUTES: bool = false;
    /// Whether plain loops get vectors of 64 bytes.
    const WIDEST: bool = false;
    /// The widest vector that moves lanes about.
    type Wide: Vector;
    /// A vector of one lane.
    type Narrow: Vector;

    /// One bit for each of 64 bytes, set where the byte is not zero.
    #[inline(always)]
    unsafe fn nonzero_bits(bytes: Ptr) -> u64 {
        // SAFETY: the trait's contract.
        let bytes: [u8; 64] = unsafe { bytes.read() };
        bytes.iter().rev().fold(0, |bits, &byte| bits << 1 | u64::from(byte != 0))
    }

    /// The bytes at the places that `order` lists, each below 16.
    #[inline(always)]
    unsafe fn shuffle(bytes: [u8; 16], order: [u8; 16]) -> [u8; 16] {
        order.map(|place| bytes[usize::from(place % 16)])
    }

    /// The words at the places that `order` lists, each below 8.
    #[inline(always)]
    unsafe fn permute(words: [u32; 8], order: [u8; 8]) -> [u32; 8] {
        order.map(|place| words[usize::from(place % 8)])
    }

    /// The same bytes. With vectors, they are in one register, so that storing them is one store.
    #[inline(always)]
    unsafe fn joined(bytes: [u8; 16]) -> [u8; 16] {
        bytes
    }

    /// Copies 32 bytes to an aligned address, past the cache. [`stream_fence`] must follow before anyone reads them.
    #[inline(always)]
    unsafe fn stream_32(from: Ptr, to: Ptr) {
        // SAFETY: the trait's contract.
        unsafe { to.write(from.read::<[u8; 32]>()) }
    }

    #[inline(always)]
    unsafe fn widen_f16(halves: [f16; 8]) -> [f32; 8] {
        halves.map(Number::cast)
    }

    #[inline(always)]
    unsafe fn narrow_f16(floats: [f32; 8]) -> [f16; 8] {
        floats.map(Number::cast)
    }
}

struct Scalar;

impl Isa for Scalar {
    const VECTORS: bool = false;
    type Wide = <arch::Baseline as Isa>::Narrow;
    type Narrow = Self::Wide;
}

/// One or two lanes of 16 bytes, which never exchange elements. `W` is an element's width: 1, 2, 4 or 8.
///
/// Each method needs a CPU with the vector's instruction set, and valid addresses.
pub trait Vector: Copy {
    const LANES: usize;

    /// Loads lane `i` from `i * lane_step` bytes past `from`.
    unsafe fn load_lanes(from: Ptr, lane_step: isize) -> Self;
    /// Stores lane `i` at `i * lane_step` bytes past `to`.
    unsafe fn store_lanes(self, to: Ptr, lane_step: isize);
    /// Alternates the elements of `self` and `other`, and gives the first half of them, then the second.
    unsafe fn zip<const W: usize>(self, other: Self) -> (Self, Self);
    /// Undoes [`Vector::zip`]: the even elements of `self` and `other`, then the odd ones.
    unsafe fn unzip<const W: usize>(self, other: Self) -> (Self, Self);
}
