//! The one way that a result crosses: into a destination, or into a tensor that C# makes during the call.

use crate::descriptor::{Descriptor, item, items, view_mut};
use densor::Result;
use densor::raw::{self, Allocator, Fault, ViewMut};
use interoptopus::ffi;
use std::mem::MaybeUninit;

/// Where a result goes.
#[ffi]
#[derive(Clone, Copy)]
pub struct Output {
    /// The destination. For a new tensor it gives the type of the elements, and the rest is C#'s own.
    pub place: Descriptor,
    /// Null for a destination, or else the function that makes and pins a new tensor.
    pub allocate: *const u8,
}

/// Takes the output, the sizes and their number, and describes the tensor. Gives 0 if it fails: it never unwinds.
type Allocate = unsafe extern "system" fn(*const Output, *const usize, usize, *mut Descriptor) -> u8;

impl Allocator for Output {
    fn allocate(&self, dims: &[usize]) -> Result<ViewMut<'_>> {
        let mut made = MaybeUninit::uninit();
        // SAFETY: only `output` makes an allocator of this, from a function that is not null. What that describes
        // stays pinned until the export returns.
        unsafe {
            let allocate = std::mem::transmute::<*const u8, Allocate>(self.allocate);
            match allocate(self, dims.as_ptr(), dims.len(), made.as_mut_ptr()) {
                0 => Err(Fault::NotAllocated.into()),
                _ => view_mut(made.as_ptr()),
            }
        }
    }
}

/// # Safety
/// The pointer is null, or to an output whose own pointers are valid for the call.
#[inline(always)]
pub unsafe fn output<'a>(output: *const Output) -> Result<raw::Output<'a>> {
    // SAFETY: the caller's promise.
    unsafe {
        let it = &items(output, 1)?[0];
        match it.allocate.is_null() {
            true => view_mut(&it.place).map(raw::Output::Destination),
            false => Ok(raw::Output::New(item(&it.place)?, it)),
        }
    }
}
