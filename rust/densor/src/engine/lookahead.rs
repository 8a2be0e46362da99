//! Asks for rows that will be read next, a few cache lines at a time, so that memory works while the core computes.

use super::matrix::Matrix;
use crate::cpu::{LINE, Ptr, prefetch_far};

pub struct Lookahead {
    row: Ptr,
    pitch: isize,
    rows_left: usize,
    row_bytes: usize,
    /// Bytes of `row` that have been asked for.
    done: usize,
}

impl Lookahead {
    pub const NONE: Self = Self { row: Ptr::NULL, pitch: 0, rows_left: 0, row_bytes: 0, done: 0 };

    /// Nothing, unless a row's elements go forwards and share their cache lines.
    pub fn of(Matrix { plane, extent, .. }: Matrix) -> Self {
        match usize::try_from(plane.col) {
            Ok(step @ 1..LINE) => {
                Self { row: plane.at, pitch: plane.row, rows_left: extent.rows, row_bytes: extent.cols * step, done: 0 }
            }
            _ => Self::NONE,
        }
    }

    /// The cache lines to ask for in each of so many turns.
    pub fn share(&self, turns: usize) -> usize {
        (self.rows_left * self.row_bytes.div_ceil(LINE)).div_ceil(turns.max(1))
    }

    #[inline(always)]
    pub fn advance(&mut self, lines: usize) {
        if self.rows_left > 0 {
            prefetch_far(self.row.skip::<u8>(self.done), (lines * LINE).min(self.row_bytes - self.done));
            self.done += lines * LINE;
            if self.done >= self.row_bytes {
                (self.row, self.done) = (self.row.at(self.pitch), 0);
                self.rows_left -= 1;
            }
        }
    }
}
