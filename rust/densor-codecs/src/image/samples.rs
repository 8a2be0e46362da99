//! From the samples that a file stores to the pixels that the caller asked for, by Pillow's arithmetic.

use crate::{Result, zeroed};

/// The channels of a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorMode {
    /// Red, green and blue, with transparency laid on white.
    Rgb,
    /// Red, green, blue and straight alpha.
    Rgba,
    /// The luma of `Rgb`.
    Gray,
}

/// What a result holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A byte for each channel of a mode.
    Colors(ColorMode),
    /// Each stored number, as a `u16`.
    Numbers,
}

type Rgba = [u8; 4];

/// What the first channels of a stored pixel mean.
#[derive(PartialEq, Eq)]
pub enum Model {
    Gray,
    /// Zero is white.
    InvertedGray,
    Rgb,
    Cmyk,
    /// Zero is full ink, as Adobe's programs store it in a JPEG file.
    InvertedCmyk,
    Palette(Box<[Rgba; 256]>),
}

/// Where transparency comes from, beside a palette's own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alpha {
    None,
    /// The channel after the model's.
    Straight,
    /// The same, and the colours have been multiplied by it.
    Premultiplied,
    /// The one colour that is transparent. A grey has its first number.
    Key([u16; 3]),
}

/// How a row is stored.
pub struct Samples {
    /// 1, 2, 4, 8 or 16. Small samples start at a byte's high bits.
    pub bits: usize,
    pub big_endian: bool,
    pub channels: usize,
    pub model: Model,
    pub alpha: Alpha,
}

impl Model {
    /// Indices past the colours are black, and those past the alphas are opaque.
    pub fn palette(colors: impl IntoIterator<Item = [u8; 3]>, alphas: &[u8]) -> Self {
        let mut palette = Box::new([[0, 0, 0, 255]; 256]);
        palette.iter_mut().zip(colors).for_each(|(entry, color)| entry[..3].copy_from_slice(&color));
        palette.iter_mut().zip(alphas).for_each(|(entry, &alpha)| entry[3] = alpha);
        Self::Palette(palette)
    }

    pub fn channels(&self) -> usize {
        match self {
            Self::Gray | Self::InvertedGray | Self::Palette(_) => 1,
            Self::Rgb => 3,
            Self::Cmyk | Self::InvertedCmyk => 4,
        }
    }
}

impl Samples {
    /// A byte for each of the model's channels, and for alpha if there is any.
    pub fn bytes(model: Model, has_alpha: bool) -> Self {
        let channels = model.channels() + usize::from(has_alpha);
        let alpha = if has_alpha { Alpha::Straight } else { Alpha::None };
        Self { bits: 8, big_endian: false, channels, model, alpha }
    }

    pub fn row_bytes(&self, width: usize) -> usize {
        (width * self.channels * self.bits).div_ceil(8)
    }

    pub fn channels_of(&self, target: Target) -> usize {
        match target {
            Target::Colors(ColorMode::Rgb) => 3,
            Target::Colors(ColorMode::Rgba) => 4,
            Target::Colors(ColorMode::Gray) => 1,
            Target::Numbers => self.channels,
        }
    }

    /// Whether the stored bytes are the result's already.
    pub fn are(&self, target: Target) -> bool {
        let Target::Colors(mode) = target else { return self.bits == 16 && !self.big_endian };
        let (model, alpha) = match mode {
            ColorMode::Rgb => (Model::Rgb, Alpha::None),
            ColorMode::Rgba => (Model::Rgb, Alpha::Straight),
            ColorMode::Gray => (Model::Gray, Alpha::None),
        };
        self.bits == 8 && self.channels == self.channels_of(target) && self.model == model && self.alpha == alpha
    }

    fn unpack(&self, row: &[u8], numbers: &mut [u16]) {
        let pairs = row.as_chunks().0;
        match self.bits {
            8 => map(row, numbers, |&byte| byte.into()),
            16 if self.big_endian => map(pairs, numbers, |&pair| u16::from_be_bytes(pair)),
            16 => map(pairs, numbers, |&pair| u16::from_le_bytes(pair)),
            bits => {
                for (index, number) in numbers.iter_mut().enumerate() {
                    let bit = index * bits;
                    *number = (row[bit / 8] << (bit % 8) >> (8 - bits)).into();
                }
            }
        }
    }

    fn color(&self, numbers: &[u16], colors: &mut [Rgba]) {
        // A small sample is stretched to a byte, and a large one gives its high byte.
        let (factor, shift) = if self.bits == 16 { (1, 8) } else { (255 / ((1u16 << self.bits) - 1), 0) };
        let level = |number: u16| ((number * factor) >> shift) as u8;
        let gray = |level: u8| [level, level, level, 255];
        let inks = |pixel: &[u16]| [0, 1, 2, 3].map(|channel| level(pixel[channel]));
        let pixels = || numbers.chunks_exact(self.channels);
        match &self.model {
            Model::Gray => map(pixels(), colors, |pixel| gray(level(pixel[0]))),
            Model::InvertedGray => map(pixels(), colors, |pixel| gray(!level(pixel[0]))),
            Model::Rgb => map(pixels(), colors, |pixel| [level(pixel[0]), level(pixel[1]), level(pixel[2]), 255]),
            Model::Cmyk => map(pixels(), colors, |pixel| printed(inks(pixel))),
            Model::InvertedCmyk => map(pixels(), colors, |pixel| printed(inks(pixel).map(|ink| !ink))),
            Model::Palette(palette) => map(pixels(), colors, |pixel| palette[usize::from(pixel[0] as u8)]),
        }

        let channels = self.model.channels();
        let both = pixels().zip(colors);
        match self.alpha {
            Alpha::None => {}
            Alpha::Straight => both.for_each(|(pixel, color)| color[3] = level(pixel[channels])),
            Alpha::Premultiplied => both.for_each(|(pixel, color)| *color = divided(*color, level(pixel[channels]))),
            Alpha::Key(key) => {
                let keyed = both.filter(|(pixel, _)| pixel.iter().zip(key).all(|(&number, key)| number == key));
                keyed.for_each(|(_, color)| color[3] = 0);
            }
        }
    }
}

/// Converts rows of one width.
pub struct Converter<'a> {
    samples: &'a Samples,
    target: Target,
    numbers: Vec<u16>,
    colors: Vec<Rgba>,
}

impl<'a> Converter<'a> {
    pub fn new(samples: &'a Samples, target: Target, width: usize) -> Result<Self> {
        Ok(Self { samples, target, numbers: zeroed(width * samples.channels)?, colors: zeroed(width)? })
    }

    pub fn convert(&mut self, stored: &[u8], result: &mut [u8]) {
        let Target::Colors(mode) = self.target else {
            self.samples.unpack(stored, &mut self.numbers);
            return map(&self.numbers, result.as_chunks_mut().0, |number| number.to_ne_bytes());
        };
        let stored_as = |mode| self.samples.are(Target::Colors(mode));
        // A JPEG file's samples skip the general way, which would take longer than decoding them.
        let triples: &[[u8; 3]] = stored.as_chunks().0;
        match mode {
            ColorMode::Rgb if stored_as(ColorMode::Gray) => {
                return map(stored, result.as_chunks_mut().0, |&level| [level; 3]);
            }
            ColorMode::Rgba if stored_as(ColorMode::Rgb) => {
                return map(triples, result.as_chunks_mut().0, |&[red, green, blue]| [red, green, blue, 255]);
            }
            ColorMode::Gray if stored_as(ColorMode::Rgb) => return map(triples, result, |&color| luma(color)),
            _ => {}
        }
        let colors = if stored_as(ColorMode::Rgba) {
            stored.as_chunks().0
        } else {
            self.samples.unpack(stored, &mut self.numbers);
            self.samples.color(&self.numbers, &mut self.colors);
            &self.colors[..]
        };
        match mode {
            ColorMode::Rgba => result.copy_from_slice(colors.as_flattened()),
            ColorMode::Rgb => map(colors, result.as_chunks_mut().0, |&color| on_white(color)),
            ColorMode::Gray => map(colors, result, |&color| luma(on_white(color))),
        }
    }
}

#[inline(always)]
fn map<A, B>(from: impl IntoIterator<Item = A>, to: &mut [B], rule: impl Fn(A) -> B) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to = rule(from));
}

/// A product of two bytes over 255, to nearest.
#[inline(always)]
fn scaled(a: u8, b: u8) -> u8 {
    let product = u32::from(a) * u32::from(b) + 128;
    ((product + (product >> 8)) >> 8) as u8
}

/// The colour of inks on white paper.
#[inline(always)]
fn printed([cyan, magenta, yellow, black]: [u8; 4]) -> Rgba {
    let light = |ink: u8| !black - scaled(ink, !black);
    [light(cyan), light(magenta), light(yellow), 255]
}

/// Straight alpha from premultiplied.
fn divided([red, green, blue, _]: Rgba, alpha: u8) -> Rgba {
    let straight = |level: u8| (u32::from(level) * 255).checked_div(alpha.into()).unwrap_or(0).min(255) as u8;
    [straight(red), straight(green), straight(blue), alpha]
}

/// What `Image.alpha_composite` gives over opaque white.
#[inline(always)]
fn on_white([red, green, blue, alpha]: Rgba) -> [u8; 3] {
    if alpha == 255 { [red, green, blue] } else { [red, green, blue].map(|level| !scaled(!level, alpha)) }
}

/// ITU-R BT.601's weights, in sixteen bits.
#[inline(always)]
fn luma([red, green, blue]: [u8; 3]) -> u8 {
    ((u32::from(red) * 19595 + u32::from(green) * 38470 + u32::from(blue) * 7471 + (1 << 15)) >> 16) as u8
}
