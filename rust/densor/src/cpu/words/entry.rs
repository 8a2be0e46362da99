//! The safe entry points, which check the bounds once and choose the register.

use super::line::{BLOCK, LINE, Line, Weight};
use super::register;
use crate::cpu::isa::{Isa, Level};

/// Evaluates `$call` with `$R` as the widest register of the instruction set `$S`.
macro_rules! with_register {
    ($S:ty, $R:ident => $call:expr) => {{
        #[cfg(target_arch = "aarch64")]
        use std::arch::aarch64::{uint8x16_t as Baseline, uint8x16_t as Widest};
        #[cfg(target_arch = "x86_64")]
        use std::arch::x86_64::{__m128i as Baseline, __m256i as Widest};
        if const { matches!(<$S>::LEVEL, Level::Scalar) } {
            type $R = [u8; 16];
            $call
        } else if const { matches!(<$S>::LEVEL, Level::Baseline) } {
            type $R = Baseline;
            $call
        } else {
            type $R = Widest;
            $call
        }
    }};
}

/// Panics unless `count` runs of `width` bytes, `step` apart, lie within `len` bytes.
#[inline(always)]
fn check_reach(len: usize, count: usize, step: usize, width: usize) {
    let last = count.saturating_sub(1) as u128 * step as u128;
    assert!(last + width as u128 <= len as u128, "lines reach outside their buffer");
}

/// Sums two lines for each weight, which start `step` bytes apart. Rounds `bits` away, and clamps to a byte.
#[inline(always)]
pub fn weighted_sum<S: Isa, W: Weight>(_: S, lines: &[u8], step: usize, weights: &[W], bits: u32) -> Line {
    check_reach(lines.len(), 2 * weights.len(), step, LINE);
    // SAFETY: the token proves the instructions, and the lines were just checked.
    with_register!(S, R => unsafe { register::weighted_sum::<R, W>(lines.as_ptr(), step, weights, bits) })
}

/// Turns the first columns of [`LINE`] rows, which start `pitch` bytes apart, into a line each.
#[inline(always)]
pub fn columns_to_lines<S: Isa>(_: S, rows: &[u8], pitch: usize, lines: &mut [Line; BLOCK]) {
    check_reach(rows.len(), LINE, pitch, BLOCK);
    // SAFETY: the token proves the instructions, and the rows were just checked.
    with_register!(S, R => unsafe { register::columns_to_lines::<R>(rows.as_ptr(), pitch, lines) })
}

/// Undoes [`columns_to_lines`].
#[inline(always)]
pub fn lines_to_columns<S: Isa>(_: S, lines: &[Line; BLOCK], rows: &mut [u8], pitch: usize) {
    check_reach(rows.len(), LINE, pitch, BLOCK);
    // SAFETY: the token proves the instructions, and the rows were just checked.
    with_register!(S, R => unsafe { register::lines_to_columns::<R>(lines, rows.as_mut_ptr(), pitch) })
}
