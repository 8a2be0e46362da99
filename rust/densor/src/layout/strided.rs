//! Where a tensor's elements are, as distances from the one at index zero.

use crate::types::{Error, Fault, MAX_RANK, Result};

/// Sizes, and strides in elements. Construction proves that the rank is at most [`MAX_RANK`], and that the element
/// count fits `isize`.
#[derive(Clone, Copy, Debug)]
pub struct Layout<'a> {
    dims: &'a [usize],
    strides: &'a [isize],
    len: usize,
    row_major: bool,
}

impl<'a> Layout<'a> {
    /// Checks the rank and the element count.
    #[inline(always)]
    pub fn new(dims: &'a [usize], strides: &'a [isize]) -> Result<Self> {
        assert_eq!(dims.len(), strides.len(), "one stride for each axis");
        if dims.len() > MAX_RANK {
            return Err(Fault::Rank(dims.len()).into());
        }
        let layout = Self::of_any_rank(dims, strides);
        if layout.len > isize::MAX as usize {
            return Err(too_large(dims));
        }
        Ok(layout)
    }

    /// A layout whose element count fits, and whose rank its owner checks before it is used.
    #[inline(always)]
    pub(crate) fn of_any_rank(dims: &'a [usize], strides: &'a [isize]) -> Self {
        let (mut len, mut row_major) = (1usize, true);
        for (&dim, &stride) in dims.iter().zip(strides).rev() {
            row_major &= dim == 1 || stride as usize == len;
            // Saturating keeps a late zero effective.
            len = len.saturating_mul(dim);
        }
        Self { dims, strides, len, row_major }
    }

    /// Checks that every element lies among `len` of `size` bytes, with index zero at `offset`.
    #[inline(always)]
    pub fn check_within(&self, offset: isize, len: usize, size: usize) -> Result<()> {
        let (low, high) = self.reach();
        let fits = size != 0 && len.saturating_mul(size) <= isize::MAX as usize;
        if fits && offset.saturating_add(low) >= 0 && offset.saturating_add(high) < len as isize {
            return Ok(());
        }
        Err(outside(self.dims, self.strides, offset, len))
    }

    /// The size of each axis.
    #[inline]
    pub fn dims(&self) -> &'a [usize] {
        self.dims
    }

    #[inline]
    pub(crate) fn strides(&self) -> &'a [isize] {
        self.strides
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn rank(&self) -> usize {
        self.dims.len()
    }

    /// Elements between neighbours along `axis`, or 0 if there are none.
    #[inline]
    pub(crate) fn stride(&self, axis: usize) -> isize {
        if self.dims[axis] > 1 && self.len > 0 { self.strides[axis] } else { 0 }
    }

    /// [`Layout::stride`] along `axis` of a shape of `rank` axes that this one broadcasts to.
    #[inline]
    pub(crate) fn broadcast_stride(&self, axis: usize, rank: usize) -> isize {
        (axis + self.rank()).checked_sub(rank).map_or(0, |own| self.stride(own))
    }

    /// The lowest and the highest offset, saturating. Without elements they are 0 and -1.
    #[inline(always)]
    pub(crate) fn reach(&self) -> (isize, isize) {
        if self.row_major || self.len == 0 {
            (0, self.len as isize - 1)
        } else {
            Self::strided_reach(self.dims, self.strides)
        }
    }

    #[inline(never)]
    fn strided_reach(dims: &[usize], strides: &[isize]) -> (isize, isize) {
        dims.iter().zip(strides).fold((0, 0), |(low, high): (isize, isize), (&dim, &stride)| {
            let extent = stride.saturating_mul(dim as isize - 1);
            (low.saturating_add(extent.min(0)), high.saturating_add(extent.max(0)))
        })
    }

    /// Whether the elements follow each other in row-major order, without gaps.
    #[inline]
    pub(crate) fn is_row_major(&self) -> bool {
        self.row_major
    }

    /// The same elements without their leading axes of size 1.
    pub(crate) fn without_leading_ones(self) -> Self {
        let ones = self.dims.iter().take_while(|&&dim| dim == 1).count();
        Self { dims: &self.dims[ones..], strides: &self.strides[ones..], ..self }
    }
}

#[cold]
fn too_large(dims: &[usize]) -> Error {
    Fault::TooLarge { shape: dims.to_vec(), limit: isize::MAX as usize }.into()
}

#[cold]
fn outside(dims: &[usize], strides: &[isize], offset: isize, len: usize) -> Error {
    Fault::OutsideBuffer { shape: dims.to_vec(), strides: strides.to_vec(), offset, len }.into()
}
