//! The headers of .npy files.

use crate::codes::code_of;
use crate::descriptor::{self as read, Descriptor, give, give_bytes, give_shape, items};
use crate::listing::listing;
use crate::status::{Status, guard};
use densor::raw::npy::{self, Parsed};
use interoptopus::ffi;

listing!(densor_npy_read_header, densor_npy_write_header; NpyHeader);

/// What the start of a .npy file says.
#[ffi]
#[derive(Clone, Copy, Default)]
pub struct NpyHeader {
    /// If not zero, the header has at least this many bytes, and nothing else is known yet.
    pub needs: usize,
    pub d_type: u32,
    pub fortran_order: u8,
    pub big_endian: u8,
}

/// Reads a .npy header from the first bytes of a file.
#[ffi]
pub unsafe fn densor_npy_read_header(
    start: *const u8,
    length: usize,
    header: *mut NpyHeader,
    shape: *mut usize,
) -> Status {
    guard(|| unsafe {
        match npy::read_header(items(start, length)?)? {
            Parsed::Needs(needs) => give(header, &[NpyHeader { needs, ..NpyHeader::default() }]),
            Parsed::Header(it) => {
                let (fortran_order, big_endian) = (it.fortran_order.into(), it.big_endian.into());
                give(header, &[NpyHeader { needs: 0, d_type: code_of(it.dtype), fortran_order, big_endian }])?;
                give_shape(shape, &it.shape)
            }
        }
    })
}

/// The .npy header for a tensor's elements in row-major order, and its full length.
#[ffi]
pub unsafe fn densor_npy_write_header(
    tensor: *const Descriptor,
    bytes: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> Status {
    guard(|| unsafe {
        let view = read::view(tensor)?;
        give(length, &[give_bytes(&npy::write_header(view.item().dtype()?, view.dims())?, bytes, capacity)])
    })
}
