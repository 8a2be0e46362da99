//! Strided views of memory that somebody else owns.
//!
//! Other threads may write that memory at any time, so kernels reach it through raw pointers alone,
//! assume no alignment, and never let a value read from it choose an address unchecked.

use super::plane::Plane;
use crate::cpu::Ptr;
use crate::layout::Layout;
use crate::types::{DType, Error, Fault, Number, Result};
use std::fmt;
use std::ops::{Deref, Range};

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
            Self::Bytes(_) => Err(self.not_numeric()),
        }
    }

    #[cold]
    fn not_numeric(self) -> Error {
        Fault::NotNumeric(self.to_string()).into()
    }
}

impl From<DType> for Item {
    #[inline]
    fn from(dtype: DType) -> Self {
        Self::Number(dtype)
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

/// A readable tensor. Construction proves that every element lies in the buffer.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    origin: Ptr,
    item: Item,
    layout: Layout<'a>,
    /// As in [`Plane`].
    solid: bool,
}

impl<'a> View<'a> {
    /// Checks a layout against its buffer. `offset` counts elements.
    ///
    /// # Safety
    /// The whole buffer stays readable for `'a`.
    #[inline(always)]
    pub unsafe fn new(buffer: Buffer, offset: isize, layout: Layout<'a>) -> Result<Self> {
        layout.check_within(offset, buffer.len, buffer.item.size())?;
        let origin = Ptr(buffer.data).at(offset * buffer.item.size() as isize);
        Ok(Self { origin, item: buffer.item, layout, solid: true })
    }

    /// A view whose owner vouches for its elements, but not for the memory between them.
    ///
    /// # Safety
    /// The elements, with `origin` as the one at index zero, lie in one allocation and stay readable for `'a`.
    pub(crate) unsafe fn trusted(origin: Ptr, item: Item, layout: Layout<'a>) -> Self {
        Self { origin, item, layout, solid: false }
    }

    /// A view of memory of our own.
    pub(crate) fn of<T: Number>(own: &'a [T], layout: Layout<'a>) -> Result<Self> {
        Self::of_at(own, 0, layout)
    }

    /// The same, with the element at index zero at `offset`.
    pub(crate) fn of_at<T: Number>(own: &'a [T], offset: usize, layout: Layout<'a>) -> Result<Self> {
        let buffer = Buffer { data: own.as_ptr().cast_mut().cast(), len: own.len(), item: Item::Number(T::DTYPE) };
        // SAFETY: the slice is borrowed for `'a`.
        unsafe { Self::new(buffer, offset as isize, layout) }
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
    pub(crate) fn origin(&self) -> Ptr {
        self.origin
    }

    /// A rectangle that starts `offset` bytes from the origin, with these steps in bytes.
    #[inline]
    pub(crate) fn plane(&self, offset: isize, row: isize, col: isize) -> Plane {
        Plane { at: self.origin.at(offset), row, col, solid: self.solid }
    }

    /// Bytes between neighbours along `axis`, or 0 if there are none.
    #[inline]
    pub(crate) fn step(&self, axis: usize) -> isize {
        self.stride(axis) * self.item.size() as isize
    }

    /// [`View::step`] along `axis` of a shape of `rank` axes that this view broadcasts to.
    #[inline]
    pub(crate) fn broadcast_step(&self, axis: usize, rank: usize) -> isize {
        self.broadcast_stride(axis, rank) * self.item.size() as isize
    }

    /// The addresses from the lowest element to the end of the highest.
    #[inline(always)]
    pub fn addresses(&self) -> Range<usize> {
        let ((low, high), size) = (self.reach(), self.item.size() as isize);
        self.origin.at(low * size).0.addr()..self.origin.at((high + 1) * size).0.addr()
    }

    /// Whether the address ranges of two views meet. Interleaved views count as overlapping.
    #[inline(always)]
    pub fn overlaps(&self, other: &View) -> bool {
        let (a, b) = (self.addresses(), other.addresses());
        a.start.max(b.start) < a.end.min(b.end)
    }

    /// Whether this view, broadcast to `output`, has each element exactly where its result goes.
    pub(crate) fn is_in_place(&self, output: &View) -> bool {
        let rank = output.rank();
        (self.origin, self.item) == (output.origin, output.item)
            && (0..rank).all(|axis| self.broadcast_stride(axis, rank) == output.stride(axis))
    }

    /// The same elements without their leading axes of size 1.
    pub(crate) fn without_leading_ones(self) -> Self {
        Self { layout: self.layout.without_leading_ones(), ..self }
    }

    /// The same elements in a layout that only adds or drops axes of size 1.
    pub(crate) fn with_unit_axes(self, layout: Layout<'a>) -> Self {
        let axes = |of: Layout<'a>| of.dims().iter().zip(of.strides()).filter(|(dim, _)| **dim != 1);
        assert!(axes(layout).eq(axes(self.layout)));
        Self { layout, ..self }
    }

    /// The same bytes as another item of the same size.
    pub(crate) fn retyped(self, item: Item) -> Self {
        assert_eq!(item.size(), self.item.size());
        Self { item, ..self }
    }
}

impl<'a> Deref for View<'a> {
    type Target = Layout<'a>;

    #[inline]
    fn deref(&self) -> &Layout<'a> {
        &self.layout
    }
}

/// A writable tensor. Construction proves that no two of its elements share memory.
#[derive(Clone, Copy, Debug)]
pub struct ViewMut<'a>(View<'a>);

impl<'a> ViewMut<'a> {
    /// Checks that `view` can be a destination.
    ///
    /// # Safety
    /// The elements stay writable for `'a`.
    #[inline(always)]
    pub unsafe fn new(view: View<'a>) -> Result<Self> {
        crate::layout::check_distinct(&view)?;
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
