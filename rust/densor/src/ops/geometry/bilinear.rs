//! Samples an image along a line, in passes that each vectorise but for the loads.
//!
//! A pixel is loaded as a word of four bytes, which holds its channels in any order, and whatever lies beside them.
//! All four bytes are blended, and the channels are picked out afterwards. So the usual layouts cost the same.
#![allow(clippy::needless_range_loop, reason = "a `zip` is inlined only by whole-program optimisation")]

use crate::cpu::vectorised_once;
use crate::memory::{SharedSlice, Span, View};
use crate::ops::image::image_shape;
use crate::tuning::WARP_COLUMNS;
use crate::types::{Result, argument};
use std::ops::Range;

type Word = [u8; 4];
/// A word for each sample.
type Words = [u8; size_of::<Word>() * WARP_COLUMNS];

/// The offset of a sample whose four pixels are not all in the image.
const AT_THE_EDGE: u32 = u32::MAX;

/// An image whose pixels are read where they are.
pub struct Source<'a> {
    span: Span<'a>,
    /// The width and the height.
    sizes: [i32; 2],
    /// The bytes to the next column, and to the next row.
    steps: [i32; 2],
    channels: usize,
    channel_step: isize,
    fill: u8,
}

impl<'a> Source<'a> {
    pub fn new(image: &View<'a>, fill: u8) -> Result<Self> {
        let [height, width, channels] = image_shape(image)?;
        let span = Span::of(image).filter(|span| i32::try_from(span.bytes.len()).is_ok());
        let span = span.ok_or_else(|| argument("an image to warp must lie in one buffer of less than 2 GiB"))?;
        let (sizes, steps) = ([width as i32, height as i32], [image.step(1) as i32, image.step(0) as i32]);
        Ok(Self { span, sizes, steps, channels, channel_step: image.step(2), fill })
    }

    /// The channels that one word holds: all of them, unless they are planes.
    fn channels_per_word(&self) -> usize {
        if self.channel_step.unsigned_abs() * (self.channels - 1) < size_of::<Word>() { self.channels } else { 1 }
    }

    /// Where a channel of the first pixel is.
    fn offset_of(&self, channel: usize) -> usize {
        self.span.origin.wrapping_add_signed(channel as isize * self.channel_step)
    }

    /// Whether any of the four pixels from this one on is in the image.
    #[inline(always)]
    fn touches(&self, [x, y]: [i32; 2]) -> bool {
        (-1..self.sizes[0]).contains(&x) & (-1..self.sizes[1]).contains(&y)
    }

    /// The word of any pixel, if the first pixel's is at `origin`.
    #[inline(always)]
    fn word(&self, origin: usize, [x, y]: [i32; 2]) -> Word {
        if !(0..self.sizes[0]).contains(&x) || !(0..self.sizes[1]).contains(&y) {
            return [self.fill; 4];
        }
        let bytes = self.span.bytes;
        let at = origin.wrapping_add_signed((x * self.steps[0] + y * self.steps[1]) as isize);
        if at + size_of::<Word>() <= bytes.len() {
            return bytes.load(at);
        }
        std::array::from_fn(|byte| bytes.get((at + byte).min(bytes.len() - 1)))
    }
}

/// The places `start + column * step` in an image, in homogeneous coordinates.
pub struct Line {
    pub start: [f32; 3],
    pub step: [f32; 3],
    pub columns: Range<usize>,
}

/// Room for the samples of a line.
pub struct Samples {
    /// The column and the row of each sample's top left pixel.
    pixels: [[i32; WARP_COLUMNS]; 2],
    /// How far past them it lies, in 16 bits, which fill both halves of a word.
    fractions: [Words; 2],
    /// The bytes from the lowest of the first pixel and its three neighbours to the lowest of its own.
    offsets: [u32; WARP_COLUMNS],
    /// Top left, top right, bottom left and bottom right.
    corners: [Words; 4],
    blended: Words,
}

impl Samples {
    pub fn new() -> Self {
        let words = [0; size_of::<Words>()];
        let (pixels, offsets) = ([[0; WARP_COLUMNS]; 2], [0; WARP_COLUMNS]);
        Self { pixels, fractions: [words; 2], offsets, corners: [words; 4], blended: words }
    }

    /// Samples along a line, into a plane for each channel.
    pub fn take(&mut self, source: &Source, line: &Line, planes: &mut [[u8; WARP_COLUMNS]; 4]) {
        let (count, per_word) = (line.columns.len(), source.channels_per_word());
        vectorised_once(
            #[inline(always)]
            move || {
                // Whole vectors are quicker than a remainder.
                let padded = count.next_multiple_of(16).min(WARP_COLUMNS);
                for first in (0..source.channels).step_by(per_word) {
                    let origin = source.offset_of(first).min(source.offset_of(first + per_word - 1));
                    self.locate(source, origin, line, padded);
                    self.load(source, origin, count);
                    self.blend(padded);
                    for (channel, plane) in planes.iter_mut().enumerate().skip(first).take(per_word) {
                        self.pick(source.offset_of(channel) - origin, &mut plane[..padded]);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn locate(&mut self, source: &Source, origin: usize, line: &Line, count: usize) {
        let (start, step, first) = (line.start, line.step, line.columns.start);
        let ([width, height], [across, down]) = (source.sizes, source.steps);
        let lowest = (origin as i32).wrapping_add(across.min(0)).wrapping_add(down.min(0));
        for i in 0..count {
            let number = (first as i32 + i as i32) as f32;
            let scale = 1.0 / (start[2] + step[2] * number);
            let (x, right) = split((start[0] + step[0] * number) * scale, width);
            let (y, below) = split((start[1] + step[1] * number) * scale, height);
            let inside = (x >= 0) & (x < width - 1) & (y >= 0) & (y < height - 1);
            let offset = lowest.wrapping_add(x.wrapping_mul(across)).wrapping_add(y.wrapping_mul(down));
            self.offsets[i] = if inside { offset as u32 } else { AT_THE_EDGE };
            self.pixels[0][i] = x;
            self.pixels[1][i] = y;
            set(&mut self.fractions[0], i, (right | right << 16).to_le_bytes());
            set(&mut self.fractions[1], i, (below | below << 16).to_le_bytes());
        }
    }

    /// It gains nothing from vectors, and on its own it has the registers to itself.
    #[inline(never)]
    fn load(&mut self, source: &Source, origin: usize, count: usize) {
        // A slice for each corner, moved so that one offset serves all four, and one comparison checks it.
        let (bytes, [across, down]) = (source.span.bytes, source.steps);
        let (left, right) = ((-across).max(0) as usize, across.max(0) as usize);
        let (top, bottom) = ((-down).max(0) as usize, down.max(0) as usize);
        let len = bytes.len() - (left + right + top + bottom);
        let moved = |by: usize| -> SharedSlice<u8> { bytes.slice(by..by + len) };
        let slices = [moved(top + left), moved(top + right), moved(bottom + left), moved(bottom + right)];

        let Some(last) = len.checked_sub(size_of::<Word>()) else {
            return (0..count).for_each(|i| self.load_at_the_edge(source, origin, i));
        };
        for i in 0..count.min(WARP_COLUMNS) {
            let offset = self.offsets[i] as usize;
            if offset <= last {
                for corner in 0..4 {
                    set::<4>(&mut self.corners[corner], i, slices[corner].load(offset));
                }
            } else if source.touches([self.pixels[0][i], self.pixels[1][i]]) {
                self.load_at_the_edge(source, origin, i);
            } else {
                for corner in 0..4 {
                    set(&mut self.corners[corner], i, [source.fill; 4]);
                }
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn load_at_the_edge(&mut self, source: &Source, origin: usize, i: usize) {
        let (x, y) = (self.pixels[0][i], self.pixels[1][i]);
        for corner in 0..4 {
            set(&mut self.corners[corner], i, source.word(origin, [x + corner as i32 % 2, y + corner as i32 / 2]));
        }
    }

    /// Works on half a word at a time: on its low byte, and then on its high one.
    #[inline(always)]
    fn blend(&mut self, count: usize) {
        for i in 0..(2 * count).min(2 * WARP_COLUMNS) {
            let (right, below) = (half_word(&self.fractions[0], i), half_word(&self.fractions[1], i));
            let both = high_product(right, below);
            let (top_right, bottom_left) = (right - both, below - both);
            let top_left = (u16::MAX - right).saturating_sub(bottom_left);
            // It is `both`, or one less. Spelled as that, the compiler would widen it to 32 bits.
            let bottom_right = (u16::MAX - top_left - top_right).saturating_sub(bottom_left);
            let weights = [top_left, top_right, bottom_left, bottom_right];
            // A half to round, and a little for what the four products lose.
            let (mut low, mut high) = (130, 130);
            for corner in 0..4 {
                let bytes = half_word(&self.corners[corner], i);
                low += high_product(bytes << 8, weights[corner]);
                high += high_product(bytes & 0xff00, weights[corner]);
            }
            set(&mut self.blended, i, (low >> 8 | high & 0xff00).to_le_bytes());
        }
    }

    #[inline(always)]
    fn pick(&self, byte: usize, plane: &mut [u8]) {
        for (value, &word) in plane.iter_mut().zip(self.blended.as_chunks().0) {
            *value = (u32::from_le_bytes(word) >> (8 * byte)) as u8;
        }
    }
}

/// The pixel at or before a position, and the rest in 16 bits. NaN, and all that is far outside, come just outside.
#[inline(always)]
fn split(position: f32, size: i32) -> (i32, u32) {
    // Adding these leaves a count of whole pixels, or of 65,536ths, in the low bits. A cast would not vectorise.
    const WHOLE: f32 = (3 << 22) as f32;
    const FINE: f32 = (3 << 6) as f32;
    let position = if position > -2.0 { position } else { -2.0 };
    let position = if position < size as f32 { position } else { size as f32 };
    let nearest = position + WHOLE;
    let rest = (position - (nearest - WHOLE) + FINE).to_bits() as i32 - FINE.to_bits() as i32;
    (nearest.to_bits() as i32 - WHOLE.to_bits() as i32 + (rest >> 16), rest as u32 & 0xffff)
}

#[inline(always)]
fn half_word(words: &Words, number: usize) -> u16 {
    u16::from_le_bytes(words.as_chunks().0[number])
}

/// Stores a word, or half of one.
#[inline(always)]
fn set<const N: usize>(words: &mut Words, number: usize, bytes: [u8; N]) {
    words.as_chunks_mut().0[number] = bytes;
}

#[inline(always)]
fn high_product(a: u16, b: u16) -> u16 {
    ((u32::from(a) * u32::from(b)) >> 16) as u16
}
