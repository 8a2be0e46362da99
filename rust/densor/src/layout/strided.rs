//! Where a tensor's elements are, as distances from the one at index zero.

use crate::types::{Fault, MAX_RANK, Result, shape};

/// Sizes, and strides in elements. Construction proves that the rank is at most [`MAX_RANK`], and that the element
/// count fits `isize`.
#[derive(Clone, Copy, Debug)]
pub struct Layout<'a> {
    dims: &'a [usize],
    strides: &'a [isize],
    len: usize,
}

impl<'a> Layout<'a> {
    /// Checks the rank and the element count.
    #[inline]
    pub fn new(dims: &'a [usize], strides: &'a [isize]) -> Result<Self> {
        assert_eq!(dims.len(), strides.len(), "one stride for each axis");
        if dims.len() > MAX_RANK {
            return Err(Fault::Rank(dims.len()).into());
        }
        Ok(Self { dims, strides, len: shape::count(dims, isize::MAX as usize)? })
    }

    /// A layout whose element count fits, and whose rank its owner checks before it is used.
    pub(crate) fn of_any_rank(dims: &'a [usize], strides: &'a [isize]) -> Self {
        Self { dims, strides, len: if dims.contains(&0) { 0 } else { dims.iter().product() } }
    }

    /// Checks that every element lies among `len` of `size` bytes, with index zero at `offset`.
    #[inline]
    pub fn check_within(&self, offset: isize, len: usize, size: usize) -> Result<()> {
        let (low, high) = self.reach();
        let fits = size != 0 && len.saturating_mul(size) <= isize::MAX as usize;
        if fits && offset.saturating_add(low) >= 0 && offset.saturating_add(high) < len as isize {
            return Ok(());
        }
        Err(Fault::OutsideBuffer { shape: self.dims.to_vec(), strides: self.strides.to_vec(), offset, len }.into())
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
    #[inline]
    pub(crate) fn reach(&self) -> (isize, isize) {
        if self.len == 0 {
            return (0, -1);
        }
        self.dims.iter().zip(self.strides).fold((0, 0), |(low, high): (isize, isize), (&dim, &stride)| {
            let extent = stride.saturating_mul(dim as isize - 1);
            (low.saturating_add(extent.min(0)), high.saturating_add(extent.max(0)))
        })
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
    pub(crate) fn without_leading_ones(self) -> Self {
        let ones = self.dims.iter().take_while(|&&dim| dim == 1).count();
        Self { dims: &self.dims[ones..], strides: &self.strides[ones..], ..self }
    }
}
