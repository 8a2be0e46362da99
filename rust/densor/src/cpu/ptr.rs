//! An address that promises nothing.

/// An address that may be unaligned, and shared with other threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ptr(pub *mut u8);

// SAFETY: an address is only a number; each use of it is unsafe, and justified there.
unsafe impl Send for Ptr {}
// SAFETY: as for `Send`.
unsafe impl Sync for Ptr {}

impl Ptr {
    pub const NULL: Self = Self(std::ptr::null_mut());

    #[inline(always)]
    pub fn of<T>(pointer: *const T) -> Self {
        Self(pointer.cast_mut().cast())
    }

    #[inline(always)]
    pub fn at(self, bytes: isize) -> Self {
        Self(self.0.wrapping_offset(bytes))
    }

    /// The address `count` steps of `step` bytes on.
    #[inline(always)]
    pub fn step(self, count: usize, step: isize) -> Self {
        self.at((count as isize).wrapping_mul(step))
    }

    /// The address `count` contiguous values of `T` on.
    #[inline(always)]
    pub fn skip<T>(self, count: usize) -> Self {
        Self(self.0.cast::<T>().wrapping_add(count).cast())
    }

    /// # Safety
    /// The address holds a `T`.
    #[inline(always)]
    pub unsafe fn read<T: Copy>(self) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.0.cast::<T>().read_unaligned() }
    }

    /// # Safety
    /// A `T` may be written at the address.
    #[inline(always)]
    pub unsafe fn write<T: Copy>(self, value: T) {
        // SAFETY: the caller's promise.
        unsafe { self.0.cast::<T>().write_unaligned(value) }
    }
}
