//! Asks Linux for huge pages under large new tensors.
//!
//! .NET takes a large array's memory from the system afresh, and then faulting it in 4 KiB at a time costs more
//! than filling it. Huge pages also spare later passes most of their TLB misses.

use crate::tuning::HUGE_PAGE_BYTES;
use crate::view::View;

/// Advises the system about a dense tensor that has just been allocated. It changes no byte, and cannot fail.
pub fn advise_huge_pages(tensor: &View) {
    const HUGE_PAGE: usize = 2 << 20;
    let addresses = tensor.addresses();
    // Only whole pages within the tensor, so that it takes no more memory than its own.
    let inside = addresses.start.next_multiple_of(HUGE_PAGE)..addresses.end / HUGE_PAGE * HUGE_PAGE;
    if addresses.len() >= HUGE_PAGE_BYTES && !inside.is_empty() {
        #[cfg(target_os = "linux")]
        // SAFETY: advice on mapped memory. A kernel without huge pages refuses it, which is as good.
        unsafe {
            libc::madvise(tensor.origin().0.with_addr(inside.start).cast(), inside.len(), libc::MADV_HUGEPAGE)
        };
    }
}
