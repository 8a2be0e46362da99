//! Settings, and the last error.

use crate::descriptor::{self as read, give, give_bytes};
use crate::listing::listing;
use crate::status::last_message;
use crate::status::{Status, guard};
use densor::raw;
use interoptopus::ffi;
use std::num::NonZeroUsize;

listing!(densor_last_error, densor_start, densor_max_threads, densor_set_max_threads, densor_simd_level, densor_panic);

/// The UTF-8 message of this thread's last failed call, and its full length.
#[ffi]
pub unsafe fn densor_last_error(text: *mut u8, capacity: usize) -> usize {
    unsafe { give_bytes(last_message().as_bytes(), text, capacity) }
}

/// Reads the environment variables. Comes before every other call.
#[ffi]
pub fn densor_start(cores: usize) -> Status {
    guard(|| raw::start(NonZeroUsize::new(cores)))
}

/// The most threads that a call uses.
#[ffi]
pub unsafe fn densor_max_threads(threads: *mut usize) -> Status {
    guard(|| unsafe { give(threads, &[densor::max_threads()?]) })
}

/// Sets the most threads that a call uses.
#[ffi]
pub fn densor_set_max_threads(threads: usize) -> Status {
    guard(|| densor::set_max_threads(NonZeroUsize::new(threads).ok_or_else(|| read::malformed("no threads"))?))
}

/// The name of the vector instructions in use.
#[ffi]
pub unsafe fn densor_simd_level(text: *mut u8, capacity: usize, length: *mut usize) -> Status {
    guard(|| unsafe { give(length, &[give_bytes(densor::simd_level()?.as_bytes(), text, capacity)]) })
}

/// Panics, for the test that a panic arrives as an exception: in the last part of a loop over so many bytes.
#[ffi]
pub fn densor_panic(bytes: usize) -> Status {
    guard(|| raw::split(64, bytes, |parts| if parts.end == 64 { panic!("a planted panic") } else { Ok(()) }))
}
