//! What each instruction set supplies, and the loops that are written once over it.
#![allow(clippy::needless_range_loop, reason = "registers stay registers only in a loop that is sure to be unrolled")]

use super::line::{BLOCK, LINE, Line, Weight};

/// A vector of one or two lanes of 16 bytes.
///
/// Each method needs a CPU with the vector's instructions, and addresses that are valid for what it moves.
pub trait Register: Copy {
    const BYTES: usize;
    /// An `i32` for each byte, in an order of the register's choosing.
    type Sums: Copy;

    unsafe fn load(from: *const u8) -> Self;
    unsafe fn store(self, to: *mut u8);

    /// Loads a second lane, if there is one, from `step` bytes past the first.
    #[inline(always)]
    unsafe fn load_lanes(from: *const u8, _step: usize) -> Self {
        // SAFETY: the trait's contract.
        unsafe { Self::load(from) }
    }

    #[inline(always)]
    unsafe fn store_lanes(self, to: *mut u8, _step: usize) {
        // SAFETY: the trait's contract.
        unsafe { self.store(to) }
    }

    /// Within each lane, alternates the bytes of `self` and `other`: the first half of them, then the second.
    unsafe fn zip(self, other: Self) -> [Self; 2];

    unsafe fn sums(value: i32) -> Self::Sums;
    /// `sums + bytes[0] * weights[0] + bytes[1] * weights[1]`, wrapping.
    unsafe fn add_products(sums: Self::Sums, bytes: [Self; 2], weights: [i16; 2]) -> Self::Sums;
    /// `low + (high << 16)`, wrapping.
    unsafe fn join(low: Self::Sums, high: Self::Sums) -> Self::Sums;
    /// `sums >> bits`, clamped to a byte.
    unsafe fn narrow(sums: Self::Sums, bits: u32) -> Self;
}

/// # Safety
/// The CPU has `R`, and two lines for each weight can be read at `from`, `step` bytes apart.
#[inline(always)]
pub unsafe fn weighted_sum<R: Register, W: Weight>(from: *const u8, step: usize, weights: &[W], bits: u32) -> Line {
    let mut line = [0; LINE];
    for part in 0..LINE / R::BYTES {
        // SAFETY: the caller's promise; the part lies within a line.
        unsafe {
            let (mut low, mut high) = (R::sums(1 << (bits - 1)), R::sums(0));
            let mut at = from.add(part * R::BYTES);
            for weight in weights {
                let bytes = [R::load(at), R::load(at.add(step))];
                low = R::add_products(low, bytes, weight.low());
                if W::WIDE {
                    high = R::add_products(high, bytes, weight.high());
                }
                at = at.wrapping_add(2 * step);
            }
            let sums = if W::WIDE { R::join(low, high) } else { low };
            R::narrow(sums, bits).store(line.as_mut_ptr().add(part * R::BYTES));
        }
    }
    line
}

/// # Safety
/// The CPU has `R`, and a block's width can be read from each of [`LINE`] rows at `from`, `pitch` bytes apart.
#[inline(always)]
pub unsafe fn columns_to_lines<R: Register>(from: *const u8, pitch: usize, lines: &mut [Line; BLOCK]) {
    for part in 0..LINE / R::BYTES {
        // SAFETY: the caller's promise; a part covers as many rows as a register has bytes.
        unsafe {
            let mut rows = [R::load(lines[0].as_ptr()); BLOCK];
            for row in 0..BLOCK {
                rows[row] = R::load_lanes(from.add((part * R::BYTES + row) * pitch), BLOCK * pitch);
            }
            let columns = transpose(rows);
            for column in 0..BLOCK {
                columns[column].store(lines[column].as_mut_ptr().add(part * R::BYTES));
            }
        }
    }
}

/// # Safety
/// The CPU has `R`, and a block's width can be written to each of [`LINE`] rows at `to`, `pitch` bytes apart.
#[inline(always)]
pub unsafe fn lines_to_columns<R: Register>(lines: &[Line; BLOCK], to: *mut u8, pitch: usize) {
    for part in 0..LINE / R::BYTES {
        // SAFETY: as in `columns_to_lines`.
        unsafe {
            let mut columns = [R::load(lines[0].as_ptr()); BLOCK];
            for column in 0..BLOCK {
                columns[column] = R::load(lines[column].as_ptr().add(part * R::BYTES));
            }
            let rows = transpose(columns);
            for row in 0..BLOCK {
                rows[row].store_lanes(to.add((part * R::BYTES + row) * pitch), BLOCK * pitch);
            }
        }
    }
}

/// Transposes 16 by 16 bytes in each lane. A perfect shuffle turns the bits of (row, column) by one place.
///
/// # Safety
/// The CPU has `R`.
#[inline(always)]
unsafe fn transpose<R: Register>(rows: [R; BLOCK]) -> [R; BLOCK] {
    #[inline(always)]
    unsafe fn shuffle<R: Register>(rows: [R; BLOCK]) -> [R; BLOCK] {
        let mut zipped = rows;
        for row in 0..BLOCK / 2 {
            // SAFETY: the caller's promise.
            [zipped[2 * row], zipped[2 * row + 1]] = unsafe { rows[row].zip(rows[row + BLOCK / 2]) };
        }
        zipped
    }
    // SAFETY: the caller's promise.
    unsafe { shuffle(shuffle(shuffle(shuffle(rows)))) }
}

/// The scalar twin, which defines the answers.
impl Register for [u8; 16] {
    const BYTES: usize = 16;
    type Sums = [i32; 16];

    #[inline(always)]
    unsafe fn load(from: *const u8) -> Self {
        // SAFETY: the trait's contract.
        unsafe { from.cast::<Self>().read() }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u8) {
        // SAFETY: the trait's contract.
        unsafe { to.cast::<Self>().write(self) }
    }

    #[inline(always)]
    unsafe fn zip(self, other: Self) -> [Self; 2] {
        let mut halves = [self; 2];
        for i in 0..16 {
            (halves[i / 8][i % 8 * 2], halves[i / 8][i % 8 * 2 + 1]) = (self[i], other[i]);
        }
        halves
    }

    #[inline(always)]
    unsafe fn sums(value: i32) -> [i32; 16] {
        [value; 16]
    }

    #[inline(always)]
    unsafe fn add_products(mut sums: [i32; 16], [first, second]: [Self; 2], [a, b]: [i16; 2]) -> [i32; 16] {
        for i in 0..16 {
            sums[i] = sums[i].wrapping_add(i32::from(first[i]) * i32::from(a) + i32::from(second[i]) * i32::from(b));
        }
        sums
    }

    #[inline(always)]
    unsafe fn join(mut low: [i32; 16], high: [i32; 16]) -> [i32; 16] {
        for i in 0..16 {
            low[i] = low[i].wrapping_add(high[i] << 16);
        }
        low
    }

    #[inline(always)]
    unsafe fn narrow(sums: [i32; 16], bits: u32) -> Self {
        let mut bytes = [0; 16];
        for i in 0..16 {
            bytes[i] = (sums[i] >> bits).clamp(0, 255) as u8;
        }
        bytes
    }
}
