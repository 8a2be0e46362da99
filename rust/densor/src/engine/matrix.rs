//! Two axes of a view, for an operation that works on memory of its own: it reads parts, and writes parts.

use super::staging::Staging;
use crate::cpu::Ptr;
use crate::layout::Extent;
use crate::memory::{Plane, SharedSlice, View, ViewMut, snapshot, zeroed};
use crate::types::{DType, Number, Result, argument};
use std::marker::PhantomData;
use std::ops::Range;

/// A rectangle of a view's elements.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    pub(super) plane: Plane,
    pub(super) extent: Extent,
    pub(super) dtype: DType,
    pub(super) view: PhantomData<&'a ()>,
}

impl<'a> Matrix<'a> {
    /// The matrix whose rows and columns go along these axes, at the row-major position `number` among the other axes.
    /// Without an axis there is one row, or one column.
    #[inline]
    pub fn of(view: &View<'a>, rows: Option<usize>, cols: Option<usize>, mut number: usize) -> Result<Self> {
        assert!(rows.is_none() || rows != cols);
        let mut offset = 0;
        for axis in (0..view.rank()).rev().filter(|&axis| ![rows, cols].contains(&Some(axis))) {
            // An image's every row comes through here, and a division costs as much as copying a short one.
            let size = view.dims()[axis];
            let (rest, position) = if number < size { (0, number) } else { (number / size, number % size) };
            offset += position as isize * view.step(axis);
            number = rest;
        }
        assert_eq!(number, 0, "a position past the last");
        let [(rows, row), (cols, col)] =
            [rows, cols].map(|it| it.map_or((1, 0), |it| (view.dims()[it], view.step(it))));
        let (plane, extent) = (view.plane(offset, row, col), Extent { rows, cols });
        Ok(Self { plane, extent, dtype: view.dtype()?, view: PhantomData })
    }

    /// Three axes as two, if `outer` and `inner` together are contiguous. A row holds those in the order of memory, so
    /// it begins at the last of `outer` if that runs backwards.
    pub fn of_runs(view: &View<'a>, rows: usize, outer: usize, inner: usize) -> Result<Option<Self>> {
        assert!(view.rank() == 3 && [0, 1, 2].iter().all(|axis| [rows, outer, inner].contains(axis)));
        let (groups, group) = (view.dims()[outer], view.dims()[inner]);
        if view.len() == 0 || view.stride(outer).unsigned_abs() != group || (group > 1 && view.stride(inner) != 1) {
            return Ok(None);
        }
        let lowest = view.step(outer).min(0) * (groups - 1) as isize;
        let plane = view.plane(lowest, view.step(rows), view.item().size() as isize);
        let extent = Extent { rows: view.dims()[rows], cols: groups * group };
        Ok(Some(Self { plane, extent, dtype: view.dtype()?, view: PhantomData }))
    }

    /// All the elements as one row, if they are row-major without gaps.
    pub fn flat(view: &View<'a>) -> Result<Option<Self>> {
        let (plane, extent) = (view.plane(0, 0, view.item().size() as isize), Extent::row(view.len()));
        Ok(view.is_row_major().then_some(Self { plane, extent, dtype: view.dtype()?, view: PhantomData }))
    }

    pub fn extent(&self) -> Extent {
        self.extent
    }

    pub fn transposed(self) -> Self {
        Self { plane: self.plane.transposed(), extent: self.extent.transposed(), ..self }
    }

    /// The same rows, last first.
    pub fn upside_down(self) -> Self {
        Self { plane: self.plane.upside_down(self.extent.rows.max(1)), ..self }
    }

    /// Some of the rows and columns.
    #[inline]
    pub fn part(self, rows: Range<usize>, cols: Range<usize>) -> Self {
        assert!(rows.end <= self.extent.rows && cols.end <= self.extent.cols);
        let extent = Extent { rows: rows.len(), cols: cols.len() };
        Self { plane: self.plane.from(rows.start, cols.start), extent, ..self }
    }

    /// The elements in row-major order where they are, if they are contiguous and of this type.
    #[inline]
    pub fn contiguous<T: Number>(&self) -> Option<SharedSlice<'a, T>> {
        let fits = self.dtype == T::DTYPE && self.plane.has_runs(size_of::<T>(), self.extent, true);
        // SAFETY: they are elements of the view.
        fits.then(|| unsafe { SharedSlice::new(self.plane.at, self.extent.count()) })
    }

    /// Casts the elements into `own`, where rows start `pitch` apart. They are a snapshot.
    pub fn read<T: Number>(&self, own: &mut [T], pitch: usize) {
        let to = self.within::<T>(Ptr(own.as_mut_ptr().cast()), own.len(), pitch);
        // SAFETY: both rectangles have the extent, and `own` is borrowed by us alone.
        unsafe { Staging::new(self.dtype, T::DTYPE).carry_in_parts(self.plane, to, self.extent) };
        snapshot(to.at);
    }

    /// A tensor of rank 1 as one row. The error for another rank calls it `name`.
    pub fn list(list: &View<'a>, name: &str) -> Result<Self> {
        match list.rank() {
            1 => Self::of(list, None, Some(0), 0),
            _ => Err(argument(format!("the {name} must have rank 1, not shape {:?}", list.dims()))),
        }
    }

    /// A snapshot of such a [list](Self::list), cast to `T`.
    pub fn read_list<T: Number>(list: &View<'a>, name: &str) -> Result<Vec<T>> {
        let (row, mut own) = (Self::list(list, name)?, zeroed(list.len())?);
        row.read(&mut own, list.len());
        Ok(own)
    }

    /// Rows of this extent among `len` elements of our own.
    fn within<T>(&self, at: Ptr, len: usize, pitch: usize) -> Plane {
        let Extent { rows, cols } = self.extent;
        assert!(rows == 0 || (cols <= pitch && (rows - 1).saturating_mul(pitch).saturating_add(cols) <= len));
        Plane { at, row: pitch.wrapping_mul(size_of::<T>()) as isize, col: size_of::<T>() as isize, solid: true }
    }
}

/// A rectangle of a destination's elements.
#[derive(Clone, Copy)]
pub struct MatrixMut<'a>(pub(super) Matrix<'a>);

impl<'a> MatrixMut<'a> {
    /// As [`Matrix::of`].
    pub fn of(view: &ViewMut<'a>, rows: Option<usize>, cols: Option<usize>, number: usize) -> Result<Self> {
        Matrix::of(view, rows, cols, number).map(Self)
    }

    /// As [`Matrix::flat`].
    pub fn flat(view: &ViewMut<'a>) -> Result<Option<Self>> {
        Ok(Matrix::flat(view)?.map(Self))
    }

    /// The same elements, to read what has been written.
    pub fn written(self) -> Matrix<'a> {
        self.0
    }

    pub fn transposed(self) -> Self {
        Self(self.0.transposed())
    }

    #[inline]
    pub fn part(self, rows: Range<usize>, cols: Range<usize>) -> Self {
        Self(self.0.part(rows, cols))
    }

    /// Casts the elements from `own`, where rows start `pitch` apart.
    pub fn write<T: Number>(&self, own: &[T], pitch: usize) {
        let Matrix { plane, extent, dtype, .. } = self.0;
        let from = self.0.within::<T>(Ptr::of(own.as_ptr()), own.len(), pitch);
        // SAFETY: both rectangles have the extent, and no slice is ever made over a view's elements.
        unsafe { Staging::canonical(T::DTYPE, dtype).carry_in_parts(from, plane, extent) };
    }
}
