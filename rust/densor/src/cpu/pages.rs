//! Asks Linux for huge pages under large new tensors.
//!
//! .NET takes a large array's memory from the system afresh, and then faulting it in 4 KiB at a time costs more
//! than filling it. Huge pages also spare later passes most of their TLB misses.

use crate::tuning::HUGE_PAGE_BYTES;
use std::ops::Range;

/// Advises the system about the bytes of a tensor that has just been allocated. It changes no byte, and cannot fail.
pub fn advise_huge_pages(addresses: Range<usize>) {
    const HUGE_PAGE: usize = 2 << 20;
    // Only whole pages within the tensor, so that it takes no more memory than its own.
    let inside = addresses.start.next_multiple_of(HUGE_PAGE)..addresses.end / HUGE_PAGE * HUGE_PAGE;
    if addresses.len() >= HUGE_PAGE_BYTES && !inside.is_empty() {
        #[cfg(target_os = "linux")]
        // SAFETY: advice changes no byte. A kernel without huge pages refuses it, which is as good.
        unsafe {
            libc::madvise(std::ptr::without_provenance_mut(inside.start), inside.len(), libc::MADV_HUGEPAGE)
        };
    }
}
