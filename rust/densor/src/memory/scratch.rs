//! Memory of our own: on the stack, or from an allocation that can fail.

use crate::cpu::Ptr;
use crate::types::{Fault, Result};
use smallvec::SmallVec;
use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};

/// Room on the stack for a `T`, from the start of a cache line.
#[repr(align(64))]
pub struct Room<T>(MaybeUninit<T>);

/// Room for one tile.
pub type Block = Room<[u8; 16 << 10]>;

impl Block {
    pub const BYTES: usize = size_of::<Self>();
}

impl<T> Room<T> {
    #[inline(always)]
    pub const fn new() -> Self {
        Self(MaybeUninit::uninit())
    }

    #[inline(always)]
    pub fn address(&mut self) -> Ptr {
        Ptr(self.0.as_mut_ptr().cast())
    }
}

/// An empty vector with room for `len` items. A plain allocation would abort the host when it fails.
pub fn try_with_capacity<T>(len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(len).map_err(|_| Fault::OutOfMemory(len.saturating_mul(size_of::<T>())))?;
    Ok(items)
}

/// So many default values, or an error instead of an abort.
pub fn zeroed<T: Clone + Default>(len: usize) -> Result<Vec<T>> {
    let mut items = try_with_capacity(len)?;
    items.resize(len, T::default());
    Ok(items)
}

/// Scratch that a thread keeps from one piece of work to the next. A little of it needs no allocation.
#[derive(Default)]
pub struct Growing<T>(SmallVec<[T; 64]>);

impl<T: Clone + Default> Growing<T> {
    /// The first `len` items, for which it grows if it must. They hold whatever they last held, or else the default.
    #[inline]
    pub fn first(&mut self, len: usize) -> Result<&mut [T]> {
        if self.0.len() < len {
            self.grow(len)?;
        }
        Ok(&mut self.0[..len])
    }

    fn grow(&mut self, len: usize) -> Result<()> {
        match len <= self.0.inline_size() {
            true => self.0.resize(len, T::default()),
            false => self.0 = SmallVec::from_vec(zeroed(len)?),
        }
        Ok(())
    }
}

/// Up to `N` values on the stack. Only those in use are written, by a loop that vectorises.
pub struct Stacked<T, const N: usize> {
    items: [MaybeUninit<T>; N],
    len: usize,
}

impl<T: Copy, const N: usize> Stacked<T, N> {
    #[inline(always)]
    pub fn empty() -> Self {
        Self { items: [const { MaybeUninit::uninit() }; N], len: 0 }
    }

    /// Replaces the values. Unlike [`Stacked::from_fn`] it never moves the whole room.
    #[inline(always)]
    pub fn fill(&mut self, len: usize, item: impl Fn(usize) -> T) -> &mut [T] {
        for (number, slot) in self.items[..len].iter_mut().enumerate() {
            slot.write(item(number));
        }
        self.len = len;
        self
    }

    #[inline(always)]
    pub fn from_fn(len: usize, item: impl Fn(usize) -> T) -> Self {
        let mut all = Self::empty();
        all.fill(len, item);
        all
    }
}

impl<T, const N: usize> Deref for Stacked<T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `fill` wrote so many.
        unsafe { self.items[..self.len].assume_init_ref() }
    }
}

impl<T, const N: usize> DerefMut for Stacked<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above.
        unsafe { self.items[..self.len].assume_init_mut() }
    }
}
