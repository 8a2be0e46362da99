//! Where a result goes: to the caller's destination, or to a tensor that the host makes once its shape is known.

use super::view::{Item, ViewMut};
use crate::cpu::advise_huge_pages;
use crate::types::{DType, Error, Result, argument, shape};

/// Makes tensors in the host's memory. It is not `Sync`, so only the calling thread can ask it.
pub trait Allocator {
    /// A tensor of this shape, whose elements are unwritten. It is asked once.
    fn allocate(&self, dims: &[usize]) -> Result<ViewMut<'_>>;
}

/// The place of a result whose shape may be known only as the operation runs.
#[derive(Clone, Copy)]
pub enum Output<'a> {
    /// The caller's tensor. It may overlap the inputs, and a refused call must leave it as it was.
    Destination(ViewMut<'a>),
    /// A tensor of these elements that is yet to be made. It is dropped after an error.
    New(Item, &'a dyn Allocator),
}

impl<'a> Output<'a> {
    /// The elements that the caller asks for.
    #[inline]
    pub fn item(&self) -> Item {
        match self {
            Self::Destination(destination) => destination.item(),
            Self::New(item, _) => *item,
        }
    }

    /// Their dtype, for an operation that computes values.
    #[inline]
    pub fn dtype(&self) -> Result<DType> {
        self.item().dtype()
    }

    /// The tensor for a result of this type and shape. Call it once, after every check that can come first.
    #[inline(always)]
    pub fn place(&self, item: impl Into<Item>, dims: &[usize]) -> Result<ViewMut<'a>> {
        let (item, asked) = (item.into(), self.item());
        if item != asked {
            return Err(other_item(item, asked));
        }
        let place = self.destination_or(dims)?;
        shape::check_destination(place.dims(), dims)?;
        Ok(place)
    }

    /// The destination whatever its shape, or else a new tensor of this one.
    #[inline(always)]
    pub fn destination_or(&self, dims: &[usize]) -> Result<ViewMut<'a>> {
        match *self {
            Self::Destination(destination) => Ok(destination),
            Self::New(_, allocator) => allocate(allocator, dims),
        }
    }
}

#[inline(never)]
fn allocate<'a>(allocator: &'a dyn Allocator, dims: &[usize]) -> Result<ViewMut<'a>> {
    allocator.allocate(dims).inspect(|new| advise_huge_pages(new.addresses()))
}

#[cold]
fn other_item(result: Item, asked: Item) -> Error {
    argument(format!("the result holds {result}, but {asked} is asked for"))
}

impl<'a> From<ViewMut<'a>> for Output<'a> {
    #[inline]
    fn from(destination: ViewMut<'a>) -> Self {
        Self::Destination(destination)
    }
}
