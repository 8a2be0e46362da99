//! The two passes of a resize. Both add whole lines of bytes, so neither depends on the number of channels.

use super::pixels::Order;
use super::taps::{Taps, Weights};
use crate::cpu::words::{BLOCK, LINE, Line, Weight, columns_to_lines, lines_to_columns, weighted_sum};
use crate::cpu::{Isa, Vectorised};
use crate::engine::Lookahead;
use std::ops::Range;

/// Resizes [`LINE`] rows along their width. A transpose makes a line of each column, and another undoes it.
pub struct Across<'a> {
    pub taps: &'a Taps,
    /// The resized pixels to make.
    pub columns: Range<usize>,
    pub channels: usize,
    /// That of `from`, and that of `to`.
    pub orders: (Order, Order),
    /// Rows of the source pixels of `columns`, and rows for the result.
    pub from: &'a [u8],
    pub to: &'a mut [u8],
    /// Bytes from one row to the next, in `from` and in `to`.
    pub pitches: (usize, usize),
    /// Room for the columns of `from`, with the overshoot of the last window, and for those of `to`.
    pub source: &'a mut [Line],
    pub resized: &'a mut [Line],
    /// The rows that follow these.
    pub next: Lookahead,
}

impl Vectorised for Across<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa>(mut self, isa: S) {
        let (taps, channels) = (self.taps, self.channels);
        let pixels = taps.span(&self.columns).len();
        let steps @ (next, _) = self.orders.0.steps(pixels, channels);
        let blocks = (pixels * channels).div_ceil(BLOCK);
        for (block, lines) in self.source.as_chunks_mut().0[..blocks].iter_mut().enumerate() {
            columns_to_lines(isa, &self.from[block * BLOCK..], self.pitches.0, lines);
        }
        match &taps.weights {
            Weights::Copy => self.each_value(
                steps,
                #[inline(always)]
                |_, lines| [lines[0]],
            ),
            Weights::Linear(weights) => self.each_value(
                steps,
                #[inline(always)]
                |column, lines| blend_columns(&lines[0], &lines[next], weights[column]),
            ),
            Weights::Narrow(weights) => self.convolve(isa, steps, weights),
            Weights::Wide(weights) => self.convolve(isa, steps, weights),
        }
        let blocks = (self.columns.len() * channels * taps.value_bytes()).div_ceil(BLOCK);
        for (block, lines) in self.resized.as_chunks().0[..blocks].iter().enumerate() {
            lines_to_columns(isa, lines, &mut self.to[block * BLOCK..], self.pitches.1);
        }
    }
}

impl Across<'_> {
    #[inline(always)]
    fn convolve<W: Weight>(&mut self, isa: impl Isa, steps: (usize, usize), weights: &[W]) {
        let (step, pairs, bits) = (steps.0 * LINE, self.taps.pairs, self.taps.bits);
        self.each_value(
            steps,
            #[inline(always)]
            |column, lines| [weighted_sum(isa, lines.as_flattened(), step, &weights[column * pairs..][..pairs], bits)],
        );
    }

    /// Stores the `N` bytes that `value` makes of a column's number and the lines from its first source value on.
    /// The source has these [steps](Order::steps).
    #[inline(always)]
    fn each_value<const N: usize>(&mut self, steps: (usize, usize), value: impl Fn(usize, &[Line]) -> [Line; N]) {
        let (pixel_step, channel_step) = self.orders.1.steps(self.columns.len(), self.channels);
        let (windows, resized) = (&self.taps.windows[self.columns.clone()], self.resized.as_chunks_mut().0);
        let share = self.next.share(windows.len() * self.channels);
        for (pixel, window) in windows.iter().enumerate() {
            let first = (window.start - windows[0].start) * steps.0;
            for channel in 0..self.channels {
                self.next.advance(share);
                resized[pixel * pixel_step + channel * channel_step] =
                    value(self.columns.start + pixel, &self.source[first + channel * steps.1..]);
            }
        }
    }
}

/// OpenCV's first pass, `(a * left + b * right) >> 4`, as its low bytes and its high bytes.
#[inline(always)]
fn blend_columns(left: &Line, right: &Line, [a, b]: [u16; 2]) -> [Line; 2] {
    let mut bytes = [[0; LINE]; 2];
    for i in 0..LINE {
        // With the low four bits of the weights apart, nothing needs more than 16 bits.
        let (left, right) = (u16::from(left[i]), u16::from(right[i]));
        let value = (a >> 4) * left + (b >> 4) * right + (((a & 15) * left + (b & 15) * right) >> 4);
        [bytes[0][i], bytes[1][i]] = value.to_le_bytes();
    }
    bytes
}

/// Makes one row from the rows of its window.
pub struct Down<'a> {
    pub taps: &'a Taps,
    pub row: usize,
    /// The window's rows, and one more.
    pub from: &'a [u8],
    pub pitch: usize,
    pub to: &'a mut [Line],
}

impl Vectorised for Down<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) {
        match &self.taps.weights {
            Weights::Copy => self.to.copy_from_slice(&self.from.as_chunks().0[..self.to.len()]),
            Weights::Linear(weights) => {
                let bottom = &self.from[(self.taps.windows[self.row].len() - 1) * self.pitch..];
                blend_rows(self.from, bottom, weights[self.row], self.to.as_flattened_mut());
            }
            Weights::Narrow(weights) => self.convolve(isa, weights),
            Weights::Wide(weights) => self.convolve(isa, weights),
        }
    }
}

impl Down<'_> {
    #[inline(always)]
    fn convolve<W: Weight>(self, isa: impl Isa, weights: &[W]) {
        let Taps { pairs, bits, .. } = *self.taps;
        let weights = &weights[self.row * pairs..][..self.taps.windows[self.row].len().div_ceil(2)];
        for (at, line) in self.to.iter_mut().enumerate() {
            *line = weighted_sum(isa, &self.from[at * LINE..], self.pitch, weights, bits);
        }
    }
}

/// OpenCV's second pass, from the values of [`blend_columns`].
#[inline(always)]
fn blend_rows(top: &[u8], bottom: &[u8], [a, b]: [u16; 2], to: &mut [u8]) {
    let weighed =
        |value: [u8; 2], weight: u16| ((u32::from(u16::from_le_bytes(value)) * u32::from(weight)) >> 16) as u16;
    for ((to, &top), &bottom) in to.iter_mut().zip(top.as_chunks().0).zip(bottom.as_chunks().0) {
        *to = ((weighed(top, a) + weighed(bottom, b) + 2) >> 2) as u8;
    }
}
