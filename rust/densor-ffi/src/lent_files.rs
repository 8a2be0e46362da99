//! Files that C# lends for one call. It reads and writes them for us, so a path, a stream and a span are all alike.

use crate::descriptor::{items, malformed};
use densor::Result;
use densor_codecs::File;
use interoptopus::ffi;
use std::io::{self, Write};

/// A list of files, and the function that moves their bytes.
#[ffi]
#[derive(Clone, Copy)]
pub struct FileList {
    /// What C# finds the files by.
    pub context: *mut u8,
    /// The function that reads or writes one.
    pub transfer: *const u8,
    pub count: usize,
}

/// Takes the context, a file's number, an offset, a buffer and its length, and counts the bytes that it moved. A null
/// buffer says that the file may be closed until it is next used. Any thread may call it, one at a time for each file.
/// It never unwinds: after a failure it gives 0, and C# throws that failure when the export returns.
type Transfer = unsafe extern "system" fn(*mut u8, usize, u64, *mut u8, usize) -> usize;

/// A checked [`FileList`].
pub struct LentFiles {
    context: *mut u8,
    transfer: Transfer,
    pub count: usize,
}

// SAFETY: the context is only passed back to the function, which any thread may call.
unsafe impl Sync for LentFiles {}

impl LentFiles {
    /// # Safety
    /// The pointer is null, or to a list that is valid for as long as the result is used.
    pub unsafe fn read(list: *const FileList) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe {
            let FileList { context, transfer, count } = items(list, 1)?[0];
            let transfer = std::mem::transmute::<*const u8, Option<Transfer>>(transfer);
            Ok(Self { context, transfer: transfer.ok_or_else(|| malformed("a null function"))?, count })
        }
    }

    pub fn open(&self, number: usize) -> LentFile<'_> {
        assert!(number < self.count);
        LentFile { files: self, number }
    }
}

/// One file. C# knows whether it is for reading or for writing.
pub struct LentFile<'a> {
    files: &'a LentFiles,
    number: usize,
}

impl LentFile<'_> {
    /// # Safety
    /// The buffer is null, or valid for `length` bytes.
    unsafe fn transfer(&self, offset: u64, buffer: *mut u8, length: usize) -> usize {
        // SAFETY: the caller's promise, and that of `LentFiles::read`.
        unsafe { (self.files.transfer)(self.files.context, self.number, offset, buffer, length) }.min(length)
    }
}

impl File for LentFile<'_> {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> usize {
        // SAFETY: it is a slice.
        unsafe { self.transfer(offset, buffer.as_mut_ptr(), buffer.len()) }
    }
}

impl Write for LentFile<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // SAFETY: it is a slice, which a file that was lent for writing only reads.
        Ok(unsafe { self.transfer(0, bytes.as_ptr().cast_mut(), bytes.len()) })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for LentFile<'_> {
    fn drop(&mut self) {
        // SAFETY: the buffer is null.
        unsafe { self.transfer(0, std::ptr::null_mut(), 0) };
    }
}
