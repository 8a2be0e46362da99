//! Keeps the compiler from loading a caller's value again between its check and its use.
//!
//! Whatever can choose an address, a length or a sort order passes through here. Neither function is an instruction.

use crate::cpu::Ptr;
use std::arch::asm;

/// Comes after a copy from a caller's memory to `own`. The compiler must assume that the copy has been changed, and
/// so cannot redirect later reads to the source.
#[inline(always)]
pub fn snapshot(own: Ptr) {
    // SAFETY: the `asm!` is empty.
    unsafe { asm!("/* {} */", in(reg) own.0, options(nostack, preserves_flags)) }
}

/// The same for one word, which stays in a register.
#[inline(always)]
pub fn snapshot_word(mut word: u64) -> u64 {
    // SAFETY: the `asm!` is empty. It is not `pure`, which would let the compiler repeat it with its load.
    unsafe { asm!("/* {} */", inout(reg) word, options(nomem, nostack, preserves_flags)) };
    word
}
