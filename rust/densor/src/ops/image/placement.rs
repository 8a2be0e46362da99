//! Where the pixels along one axis of an image go in a model's input, and the steps that move them.

use super::taps::Axis;
use std::ops::Range;

/// Where the pixels of one axis go. The input is zeros, fill, the kept pixels, fill and zeros.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The size of the image.
    pub source: usize,
    /// The size that the whole axis is resized to.
    pub resized: usize,
    /// The resized pixels that reach the input.
    pub kept: Range<usize>,
    /// Where the first of them lies in the input.
    pub before: usize,
    /// The part of the input that they and the fill make up.
    pub frame: Range<usize>,
    /// The size of the input for this image alone. A padded batch may add zeros at the end.
    pub size: usize,
}

/// Where a [`Crop`] lies on the image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// In the middle. An odd pixel is cut from the end, as in transformers, or added there.
    Centre,
    /// The same, but half an odd excess is rounded to even, as in torchvision.
    CentreTiesToEven,
    /// At the top left.
    Start,
}

/// Cuts an image to a size, and pads it with the fill where it is smaller.
#[derive(Clone, Copy, Debug)]
pub struct Crop {
    /// The height and width that it leaves.
    pub size: [usize; 2],
    /// Where it lies.
    pub anchor: Anchor,
    /// If not 0, the padding leaves out every whole run of so many pixels.
    pub stride: usize,
}

impl Placement {
    pub(super) fn whole(source: usize, resized: usize) -> Self {
        Self { source, resized, kept: 0..resized, before: 0, frame: 0..resized, size: resized }
    }

    /// Where the kept pixels lie in the input.
    pub fn pixels(&self) -> Range<usize> {
        self.before..self.before + self.kept.len()
    }

    pub(super) fn axis(&self) -> Axis {
        Axis { old: self.source, new: self.resized, kept: self.kept.clone() }
    }

    /// After a crop along its `axis`, which is 0 for the height.
    pub(super) fn cropped(self, crop: &Crop, axis: usize) -> Self {
        let size = match crop.size[axis].checked_sub(self.size) {
            Some(padding) if crop.stride > 0 => self.size + padding % crop.stride,
            _ => crop.size[axis],
        };
        let excess = self.size as isize - size as isize;
        let cut = match crop.anchor {
            Anchor::Start => 0,
            Anchor::CentreTiesToEven if excess > 0 => (excess as f64 / 2.0).round_ties_even() as isize,
            Anchor::Centre | Anchor::CentreTiesToEven => excess / 2,
        };
        let start = self.before as isize - cut;
        let before = start.max(0) as usize;
        let first = self.kept.start + start.min(0).unsigned_abs();
        let end = self.kept.end.min(first + size.saturating_sub(before));
        Self { kept: first..end, before, frame: 0..size, size, ..self }
    }

    /// In the middle of zeros that make up this size, with an odd one last.
    pub(super) fn centred_in(self, size: usize) -> Self {
        let zeros = (size - self.size) / 2;
        Self { before: self.before + zeros, frame: self.frame.start + zeros..self.frame.end + zeros, size, ..self }
    }
}
