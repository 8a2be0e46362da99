//! The headers of .npy files, and what saving one asks of the file system.

use crate::codes::code_of;
use crate::descriptor::{self as read, Descriptor, give, give_bytes, items};
use crate::listing::listing;
use crate::paths;
use crate::status::{Status, guard};
use densor::raw::npy::{self, Parsed};
use interoptopus::ffi;
use std::path::PathBuf;

listing!(densor_npy_read_header, densor_npy_write_header, densor_file_locate, densor_file_impersonate; NpyHeader);

/// What the start of a .npy file says.
#[ffi]
#[derive(Clone, Copy, Default)]
pub struct NpyHeader {
    /// If not zero, the header has at least this many bytes, and nothing else is known yet.
    pub needs: usize,
    pub rank: usize,
    pub d_type: u32,
    pub fortran_order: u8,
    pub big_endian: u8,
}

/// Reads a .npy header from the first bytes of a file. The shape has room for the greatest rank.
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
                give(
                    header,
                    &[NpyHeader {
                        needs: 0,
                        rank: it.shape.len(),
                        d_type: code_of(it.dtype),
                        fortran_order,
                        big_endian,
                    }],
                )?;
                give(shape, &it.shape)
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

/// Whether a UTF-8 path leads to a pipe or a device, and the name at the end of its links, whose length is 0 if unknown.
#[ffi]
pub unsafe fn densor_file_locate(
    path: *const u8,
    path_length: usize,
    special: *mut u8,
    name: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> Status {
    guard(|| unsafe {
        let path = path_of(items(path, path_length)?);
        let found = paths::final_name(&path).and_then(|name| name.into_os_string().into_string().ok());
        give(special, &[paths::is_special(&path).into()])?;
        give(length, &[give_bytes(found.unwrap_or_default().as_bytes(), name, capacity)])
    })
}

/// Gives a draft a file's owner and mode, and says whether it can take that file's place.
#[ffi]
pub unsafe fn densor_file_impersonate(
    draft: *const u8,
    draft_length: usize,
    file: *const u8,
    file_length: usize,
    alike: *mut u8,
) -> Status {
    guard(|| unsafe {
        let (draft, file) = (path_of(items(draft, draft_length)?), path_of(items(file, file_length)?));
        give(alike, &[paths::impersonate(&draft, &file).unwrap_or(false).into()])
    })
}

fn path_of(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
