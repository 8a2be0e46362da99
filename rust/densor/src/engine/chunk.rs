//! Copying a fixed number of bytes many times, with the way to do it chosen before the loop.

use crate::cpu::{LINE, Ptr};
use std::marker::PhantomData;

pub trait Chunk: Copy {
    /// # Safety
    /// Both addresses are valid for the chunk's bytes, and the two ranges are apart.
    unsafe fn copy(self, from: Ptr, to: Ptr);
}

/// The bytes of one `T`.
#[derive(Clone, Copy)]
pub struct Exact<T>(PhantomData<T>);

impl<T> Exact<T> {
    pub fn new() -> Self {
        Self(PhantomData)
    }
}

impl<T: Copy> Chunk for Exact<T> {
    #[inline(always)]
    unsafe fn copy(self, from: Ptr, to: Ptr) {
        // SAFETY: the caller's promise.
        unsafe { to.write(from.read::<T>()) }
    }
}

/// Up to twice the bytes of a `T`: one `T` from each end.
#[derive(Clone, Copy)]
pub struct Ends<T>(isize, Exact<T>);

impl<T> Ends<T> {
    pub fn new(bytes: usize) -> Self {
        Self((bytes - size_of::<T>()) as isize, Exact::new())
    }
}

impl<T: Copy> Chunk for Ends<T> {
    #[inline(always)]
    unsafe fn copy(self, from: Ptr, to: Ptr) {
        // SAFETY: both copies lie within the chunk.
        unsafe {
            self.1.copy(from, to);
            self.1.copy(from.at(self.0), to.at(self.0));
        }
    }
}

/// Any number of bytes.
#[derive(Clone, Copy)]
pub struct Long(pub usize);

impl Chunk for Long {
    #[inline(always)]
    unsafe fn copy(self, from: Ptr, to: Ptr) {
        // SAFETY: the caller's promise.
        unsafe { copy_bytes(from, to, self.0) }
    }
}

/// Evaluates `$body` with `$chunk` as the best [`Chunk`] for `$bytes`.
macro_rules! with_chunk {
    ($bytes:expr, $chunk:ident => $body:expr) => {{
        use $crate::engine::chunk::{Ends, Exact, Long};
        let bytes: usize = $bytes;
        with_chunk!(@match bytes, $chunk => $body;
            1 => Exact::<u8>::new(),
            2 => Exact::<u16>::new(),
            3 => Ends::<u16>::new(bytes),
            4 => Exact::<u32>::new(),
            5..8 => Ends::<u32>::new(bytes),
            8 => Exact::<u64>::new(),
            9..16 => Ends::<u64>::new(bytes),
            16 => Exact::<[u64; 2]>::new(),
            17..=32 => Ends::<[u64; 2]>::new(bytes),
            33..=64 => Ends::<[u64; 4]>::new(bytes),
            _ => Long(bytes)
        )
    }};
    (@match $bytes:ident, $chunk:ident => $body:expr; $($sizes:pat => $choice:expr),+) => {
        match $bytes {
            $($sizes => {
                let $chunk = $choice;
                $body
            })+
        }
    };
}
pub(crate) use with_chunk;

/// # Safety
/// Both addresses are valid for `bytes`, and apart.
#[inline(always)]
pub unsafe fn copy_bytes(from: Ptr, to: Ptr, bytes: usize) {
    // SAFETY: the caller's promise.
    unsafe { from.0.copy_to_nonoverlapping(to.0, bytes) }
}

/// Copies more than a cache line without a call, and tells `at_line` where each line's worth starts.
///
/// # Safety
/// Both addresses are valid for `bytes`, and apart.
#[inline(always)]
pub unsafe fn copy_lines(from: Ptr, to: Ptr, bytes: usize, at_line: impl Fn(usize)) {
    // SAFETY: bytes within both. The `asm!` is no instruction: it keeps the loop from becoming a call, and the stores
    // in order. Those that go back and forth between cache lines are much slower on some CPUs.
    let half = |at: usize| unsafe {
        to.skip::<u8>(at).write(from.skip::<u8>(at).read::<[u8; 32]>());
        std::arch::asm!("", options(nostack, preserves_flags));
    };
    // The stores between the first and the last overlap those two, in order to be aligned.
    half(0);
    let mut at = 32 - to.0.addr() % 32;
    while at + LINE < bytes {
        at_line(at);
        half(at);
        half(at + 32);
        at += LINE;
    }
    at_line(at);
    if at + 32 < bytes {
        half(at);
    }
    half(bytes - 32);
}
