//! Transparency, in Pillow's arithmetic. The last of two or four channels is alpha.

use super::pixels::Order;
use crate::cpu::vectorised_once;
use crate::memory::{View, zeroed};
use crate::types::{Result, argument};

/// What becomes of an image's alpha as its rows are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alpha {
    /// There is none, or it is a channel like the others.
    Ignored,
    /// The colours are laid on white, and alpha is left behind.
    OnWhite,
    /// The colours are multiplied by it. [`unweigh`] undoes that.
    Weighed,
}

impl Alpha {
    /// This, if the image has alpha.
    pub fn if_in(self, image: &View) -> Self {
        if has_alpha(image) { self } else { Self::Ignored }
    }

    /// The channels that remain of an image's.
    pub fn channels(self, image: &View) -> usize {
        image.dims()[2] - usize::from(self == Self::OnWhite)
    }

    /// Changes the colours of a planar row of so many pixels.
    pub fn apply(self, planes: &mut [u8], pixels: usize) {
        match self {
            Self::Ignored => {}
            Self::OnWhite => change_colours(
                planes,
                pixels,
                #[inline(always)]
                |colour, alpha| !times(!colour, alpha),
            ),
            Self::Weighed => change_colours(planes, pixels, times),
        }
    }
}

fn has_alpha(image: &View) -> bool {
    matches!(image.dims()[2], 2 | 4)
}

/// Divides the colours of a planar row by its alpha. Where that is zero they stay.
pub fn unweigh(planes: &mut [u8], pixels: usize) {
    // Floats vectorise, and a quotient of such small numbers never rounds up to a whole one.
    change_colours(
        planes,
        pixels,
        #[inline(always)]
        |colour, alpha| if alpha == 0 { colour } else { (255.0 * f32::from(colour) / f32::from(alpha)) as u8 },
    );
}

/// Refuses alpha that is all zero under colour. That is a screen's padding byte, and using it would erase the picture.
pub fn check_alpha(image: &View) -> Result<()> {
    if !has_alpha(image) {
        return Ok(());
    }
    let (height, width, channels) = (image.dims()[0], image.dims()[1], image.dims()[2]);
    let mut planes = zeroed::<u8>(width * channels)?;
    let any = |bytes: &[u8]| bytes.iter().fold(0, |bits, byte| bits | byte) != 0;
    let mut coloured = false;
    for row in 0..height {
        Order::Planar.read(image, row, 0..width, &mut planes)?;
        let (colours, alphas) = planes.split_at(width * (channels - 1));
        if any(alphas) {
            return Ok(());
        }
        coloured |= any(colours);
    }
    if !coloured {
        return Ok(());
    }
    Err(argument(format!(
        "the image of shape {:?} has colour, but its alpha is zero everywhere; if the last channel is padding, as in a \
         screen's pixels, leave it out with [.., .., ..{}]",
        image.dims(),
        channels - 1
    )))
}

/// `a * b / 255`, rounded.
#[inline(always)]
fn times(a: u8, b: u8) -> u8 {
    let product = u16::from(a) * u16::from(b) + 128;
    ((product + (product >> 8)) >> 8) as u8
}

#[inline(always)]
fn change_colours(planes: &mut [u8], pixels: usize, rule: impl Fn(u8, u8) -> u8) {
    let (colours, alphas) = planes.split_at_mut(planes.len() - pixels);
    vectorised_once(
        #[inline(always)]
        move || {
            for plane in colours.chunks_exact_mut(pixels) {
                for (colour, &alpha) in plane.iter_mut().zip(&*alphas) {
                    *colour = rule(*colour, alpha);
                }
            }
        },
    );
}
