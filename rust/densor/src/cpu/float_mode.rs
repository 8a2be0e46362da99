//! Keeps subnormals exact when the host has changed the floating-point mode.
//!
//! ONNX Runtime's `session.set_denormal_as_zero` leaves flush-to-zero set on the calling thread,
//! and threads started from it inherit the setting.

use std::arch::asm;

#[cfg(target_arch = "x86_64")]
mod control {
    use super::asm;

    /// Flush-to-zero, the rounding mode and denormals-are-zero, in MXCSR.
    pub const NON_IEEE: u64 = 0x8000 | 0x6000 | 0x40;

    #[inline(always)]
    pub fn read() -> u64 {
        let mut word = 0u32;
        // SAFETY: stores the register to a local.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut word, options(nostack, preserves_flags)) };
        word.into()
    }

    pub fn write(word: u64) {
        let word = word as u32;
        // SAFETY: `word` came from `read`, changed in mode bits alone.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const word, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod control {
    use super::asm;

    /// Alternative half precision, flush-to-zero, the rounding mode, and the two further flush bits, in FPCR.
    pub const NON_IEEE: u64 = 1 << 26 | 1 << 24 | 3 << 22 | 1 << 19 | 1;

    #[inline(always)]
    pub fn read() -> u64 {
        let word;
        // SAFETY: reads a register that is open to user code.
        unsafe { asm!("mrs {}, fpcr", out(reg) word, options(nostack, preserves_flags)) };
        word
    }

    pub fn write(word: u64) {
        // SAFETY: `word` came from `read`, changed in mode bits alone.
        unsafe { asm!("msr fpcr, {}", in(reg) word, options(nostack)) };
    }
}

struct Restore(u64);

impl Drop for Restore {
    fn drop(&mut self) {
        control::write(self.0);
    }
}

/// Runs `work` with subnormals kept and rounding to nearest, then puts the thread's own mode back.
#[inline(always)]
pub fn with_ieee_floats<T>(work: impl FnOnce() -> T) -> T {
    let found = control::read();
    let _restore = (found & control::NON_IEEE != 0).then(|| {
        control::write(found & !control::NON_IEEE);
        Restore(found)
    });
    work()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::hint::black_box;

    #[test]
    fn subnormals_survive_a_flushing_thread_whose_mode_is_then_restored() {
        let flush = if cfg!(target_arch = "x86_64") { 0x8040 } else { 1 << 24 };
        let halve = || black_box(black_box(f32::MIN_POSITIVE) / 2.0).to_bits();
        let _restore = Restore(control::read());
        control::write(control::read() | flush);
        assert_eq!(with_ieee_floats(halve), 0x40_0000);
        assert_eq!(halve(), 0);
    }
}
