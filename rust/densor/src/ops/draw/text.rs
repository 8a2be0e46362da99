//! A line of text, scaled from the bitmaps of Noto Sans Mono.

use super::canvas::{Canvas, Ink};
use crate::memory::{try_with_capacity, zeroed};
use crate::types::Result;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, RasterizedChar, get_raster, get_raster_width};
use std::ops::Range;

const GLYPH_HEIGHT: usize = RasterHeight::Size32.val();
const GLYPH_WIDTH: usize = get_raster_width(FontWeight::Bold, RasterHeight::Size32);
/// The height of a line in a small image. Below it, letters are hard to read.
pub const LEAST_HEIGHT: usize = GLYPH_HEIGHT / 2;
/// The blank columns of a bitmap at each end of the line.
const MARGIN: usize = GLYPH_WIDTH / 2;

/// The bitmap of a character, if the font has it. Every kind of space is a plain one.
pub fn glyph(character: char) -> Option<RasterizedChar> {
    let character = if character.is_whitespace() { ' ' } else { character };
    get_raster(character, FontWeight::Bold, RasterHeight::Size32)
}

pub struct Text {
    glyphs: Vec<RasterizedChar>,
    /// Pixels of the image for each of a bitmap.
    scale: f64,
}

impl Text {
    /// A line of this height, without the characters that cannot fit in `most_width`.
    pub fn new(text: &str, height: usize, most_width: usize) -> Result<Self> {
        let scale = height as f64 / GLYPH_HEIGHT as f64;
        let fitting = (most_width as f64 / scale) as usize / GLYPH_WIDTH + 1;
        let mut glyphs = try_with_capacity(text.len().min(fitting))?;
        glyphs.extend(text.chars().filter_map(glyph).take(fitting));
        Ok(Self { glyphs, scale })
    }

    pub fn width(&self) -> usize {
        ((self.glyphs.len() * GLYPH_WIDTH + 2 * MARGIN) as f64 * self.scale).ceil() as usize
    }

    /// Draws as much of the text's top left part as a rectangle holds.
    pub fn draw(&self, canvas: &mut Canvas, rows: Range<usize>, columns: Range<usize>, ink: Ink) -> Result<()> {
        // Enlarging blurs the edges, which more contrast makes sharp again.
        let contrast = self.scale.max(1.0).sqrt() as f32;
        let mut across = try_with_capacity(columns.len())?;
        across.extend((0..columns.len()).map(|pixel| Taps::of(pixel, self.scale)));
        let mut line = zeroed::<f32>(MARGIN + self.glyphs.len() * GLYPH_WIDTH)?;

        for row in rows.clone() {
            let down = Taps::of(row - rows.start, self.scale);
            for (glyph, values) in self.glyphs.iter().zip(line[MARGIN..].chunks_exact_mut(GLYPH_WIDTH)) {
                for (x, value) in values.iter_mut().enumerate() {
                    *value = down.sum(|y| glyph.pixel(x, y).map(f32::from)) / 255.0;
                }
            }
            canvas.paint(row, columns.clone(), |column| {
                let coverage = across[column - columns.start].sum(|x| line.get(x).copied());
                ink.with_opacity((coverage - 0.5) * contrast + 0.5)
            })?;
        }
        Ok(())
    }
}

/// What makes one pixel along an axis, by a triangle filter. Four values are enough for a scale of a half.
struct Taps {
    first: usize,
    weights: [f32; 4],
}

impl Taps {
    fn of(pixel: usize, scale: f64) -> Self {
        let centre = (pixel as f64 + 0.5) / scale - 0.5;
        let radius = scale.recip().max(1.0);
        let first = (centre - radius + 1.0) as usize;
        let weight = |tap: usize| (1.0 - ((first + tap) as f64 - centre).abs() / radius).max(0.0) / radius;
        Self { first, weights: std::array::from_fn(|tap| weight(tap) as f32) }
    }

    /// Past the ends of the values is blank.
    fn sum(&self, value: impl Fn(usize) -> Option<f32>) -> f32 {
        (0..self.weights.len()).map(|tap| self.weights[tap] * value(self.first + tap).unwrap_or(0.0)).sum()
    }
}
