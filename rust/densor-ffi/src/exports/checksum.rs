//! The checksum of a zip archive's members.

use crate::listing::listing;
use crate::read::{give, items};
use crate::status::{Status, guard};
use densor_codecs::Crc32;
use interoptopus::ffi;

listing!(densor_crc32);

/// Extends the CRC-32 of some bytes by these. That of no bytes is 0.
#[ffi]
pub unsafe fn densor_crc32(bytes: *const u8, length: usize, crc: *mut u32) -> Status {
    guard(|| unsafe {
        let mut hasher = Crc32::new_with_initial(items(crc, 1)?[0]);
        hasher.update(items(bytes, length)?);
        give(crc, &[hasher.finalize()])
    })
}
