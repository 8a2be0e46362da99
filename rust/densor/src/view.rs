//! Strided views of memory that somebody else owns.
//!
//! Other threads may write that memory at any time, so kernels reach it through raw pointers alone,
//! assume no alignment, and never let a value read from it choose an address unchecked.

use crate::dtype::DType;
use crate::error::{Fault, Result};
use crate::overlap;
use crate::shape::{self, MAX_RANK};
use std::fmt;
use std::ops::{Deref, Range};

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

/// What a view's elements are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// Values of a dtype.
    Number(DType),
    /// So many bytes each, which can only be moved.
    Bytes(usize),
}

impl Item {
    /// Bytes in one element.
    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::Number(dtype) => dtype.size(),
            Self::Bytes(size) => size,
        }
    }

    /// The dtype, for an operation that needs values.
    #[inline]
    pub fn dtype(self) -> Result<DType> {
        match self {
            Self::Number(dtype) => Ok(dtype),
            Self::Bytes(_) => Err(Fault::NotNumeric(self.to_string()).into()),
        }
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(dtype) => write!(f, "{dtype}"),
            Self::Bytes(_) => write!(f, "elements of another type"),
        }
    }
}

/// The memory that a view must stay within.
#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    /// The first element.
    pub data: *mut u8,
    /// The number of elements.
    pub len: usize,
    /// What they are.
    pub item: Item,
}

/// A readable tensor. Construction proves that its rank is at most [`MAX_RANK`], that its element count
/// and byte offsets fit `isize`, and that every element lies in the buffer.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    origin: Ptr,
    item: Item,
    dims: &'a [usize],
    strides: &'a [isize],
    len: usize,
}

impl<'a> View<'a> {
    /// Checks a layout against its buffer. `offset` and `strides` count elements.
    ///
    /// # Safety
    /// The buffer stays readable for `'a`, unless the view is only used for its shape and offsets.
    #[inline]
    pub unsafe fn new(buffer: Buffer, offset: isize, dims: &'a [usize], strides: &'a [isize]) -> Result<Self> {
        assert_eq!(dims.len(), strides.len(), "one stride for each axis");
        if dims.len() > MAX_RANK {
            return Err(Fault::Rank(dims.len()).into());
        }
        let size = buffer.item.size();
        let len = shape::count(dims, isize::MAX as usize)?;
        let (low, high) = if len == 0 { (0, -1) } else { reach(dims, strides) };
        let inside = size != 0
            && buffer.len.saturating_mul(size) <= isize::MAX as usize
            && offset.saturating_add(low) >= 0
            && offset.saturating_add(high) < buffer.len as isize;
        if !inside {
            let (shape, strides, len) = (dims.to_vec(), strides.to_vec(), buffer.len);
            return Err(Fault::OutsideBuffer { shape, strides, offset, len }.into());
        }
        let origin = Ptr(buffer.data).at(offset * size as isize);
        Ok(Self { origin, item: buffer.item, dims, strides, len })
    }

    /// A view whose layout its owner has proved already.
    ///
    /// # Safety
    /// Everything that [`View::new`] checks and requires holds, with `origin` as the element at index zero.
    pub(crate) unsafe fn trusted(origin: Ptr, item: Item, dims: &'a [usize], strides: &'a [isize]) -> Self {
        let len = if dims.contains(&0) { 0 } else { dims.iter().product() };
        Self { origin, item, dims, strides, len }
    }

    /// The size of each axis.
    #[inline]
    pub fn dims(&self) -> &'a [usize] {
        self.dims
    }

    /// What the elements are.
    #[inline]
    pub fn item(&self) -> Item {
        self.item
    }

    #[inline]
    pub(crate) fn dtype(&self) -> Result<DType> {
        self.item.dtype()
    }

    #[inline]
    pub(crate) fn strides(&self) -> &'a [isize] {
        self.strides
    }

    #[inline]
    pub(crate) fn origin(&self) -> Ptr {
        self.origin
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn rank(&self) -> usize {
        self.dims.len()
    }

    /// Bytes between neighbours along `axis`, or 0 if there are none.
    #[inline]
    pub(crate) fn step(&self, axis: usize) -> isize {
        if self.dims[axis] > 1 && self.len > 0 { self.strides[axis] * self.item.size() as isize } else { 0 }
    }

    /// [`View::step`] along `axis` of a shape of `rank` axes that this view broadcasts to.
    #[inline]
    pub(crate) fn broadcast_step(&self, axis: usize, rank: usize) -> isize {
        (axis + self.rank()).checked_sub(rank).map_or(0, |own| self.step(own))
    }

    /// The addresses from the lowest element to the end of the highest.
    #[inline]
    pub(crate) fn addresses(&self) -> Range<usize> {
        if self.len == 0 {
            return 0..0;
        }
        let (low, high) = reach(self.dims, self.strides);
        let size = self.item.size() as isize;
        self.origin.at(low * size).0.addr()..self.origin.at((high + 1) * size).0.addr()
    }

    /// Whether the elements follow each other in row-major order, without gaps.
    #[inline]
    pub(crate) fn is_row_major(&self) -> bool {
        let mut expected = 1usize;
        self.dims.iter().zip(self.strides).rev().all(|(&dim, &stride)| {
            let follows = dim == 1 || stride == expected as isize;
            expected = expected.wrapping_mul(dim);
            follows
        })
    }

    /// The same elements without their leading axes of size 1.
    pub fn without_leading_ones(self) -> Self {
        let ones = self.dims.iter().take_while(|&&dim| dim == 1).count();
        Self { dims: &self.dims[ones..], strides: &self.strides[ones..], ..self }
    }

    /// The same bytes as another item of the same size.
    pub(crate) fn retyped(self, item: Item) -> Self {
        assert_eq!(item.size(), self.item.size());
        Self { item, ..self }
    }
}

/// How many elements below and above its origin a non-empty layout reaches, saturating.
#[inline]
fn reach(dims: &[usize], strides: &[isize]) -> (isize, isize) {
    dims.iter().zip(strides).fold((0, 0), |(low, high): (isize, isize), (&dim, &stride)| {
        let extent = stride.saturating_mul(dim as isize - 1);
        (low.saturating_add(extent.min(0)), high.saturating_add(extent.max(0)))
    })
}

/// A writable tensor. Construction proves that no two of its elements share memory.
#[derive(Clone, Copy, Debug)]
pub struct ViewMut<'a>(View<'a>);

impl<'a> ViewMut<'a> {
    /// Checks that `view` can be a destination.
    ///
    /// # Safety
    /// The elements stay writable for `'a`, unless the view is only used for its shape and offsets.
    #[inline]
    pub unsafe fn new(view: View<'a>) -> Result<Self> {
        if !view.is_row_major() && overlap::overlaps_itself(&view)? {
            let (shape, strides) = (view.dims.to_vec(), view.strides.to_vec());
            return Err(Fault::SelfOverlap { shape, strides }.into());
        }
        Ok(Self(view))
    }

    pub(crate) fn retyped(self, item: Item) -> Self {
        Self(self.0.retyped(item))
    }
}

impl<'a> Deref for ViewMut<'a> {
    type Target = View<'a>;

    #[inline]
    fn deref(&self) -> &View<'a> {
        &self.0
    }
}
