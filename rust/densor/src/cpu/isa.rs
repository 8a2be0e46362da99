//! What an instruction set offers, and the loops that are compiled for each.

use super::lanes::Lanes;
use super::ptr::Ptr;
use crate::math::Fma;
use crate::types::Number;
use half::f16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// One element at a time: the twin that defines every answer.
    Scalar,
    /// The 128-bit vectors that every CPU of the architecture has.
    Baseline,
    Avx2,
    /// AVX2, and AVX-512 for the kernels that [ask](RawKernel::WIDEST).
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
}

/// A loop to compile for each instruction set.
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code, reason = "the constant is about AVX-512"))]
pub trait RawKernel {
    type Output;
    /// Whether it gains enough from AVX-512 to be compiled once more.
    const WIDEST: bool = false;

    /// Implementations, and all that they call, are `#[inline(always)]`: that is what gives them the instructions.
    ///
    /// # Safety
    /// The CPU has `S`, and the kernel's addresses are valid as its type describes.
    unsafe fn run<S: Isa>(self) -> Self::Output;
}

/// An instruction set. The default methods are the scalar twins of the overriding ones.
///
/// Each unsafe method needs a CPU with the instruction set, and addresses valid for the sizes that it names.
///
/// # Safety
/// A value comes from [`Isa::token`] alone, and so proves that the CPU has [`Isa::LEVEL`].
pub unsafe trait Isa: Copy {
    const LEVEL: Level;
    /// Whether kernels may use vectors at all.
    const VECTORS: bool = true;
    /// Whether [`Isa::shuffle`] is one instruction.
    const SHUFFLES: bool = false;
    /// Whether [`Isa::permute`] is.
    const PERMUTES: bool = false;
    /// How it multiplies and adds.
    const FMA: Fma = Fma::EMULATED;
    /// The widest vector that moves lanes about.
    type Wide: Vector;
    /// A vector of one lane.
    type Narrow: Vector;
    /// A register of each float type.
    type F32s: Lanes<f32>;
    type F64s: Lanes<f64>;

    unsafe fn token() -> Self;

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

    /// Copies 32 bytes to an aligned address, past the cache. A store fence must follow before anyone reads them.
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
