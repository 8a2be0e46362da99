//! A preprocessor as a plain value, and where it puts an image of a given size.

use super::placement::{Crop, Placement};
use super::sizing::Sizing;
use super::taps::{Resampling, check_between_passes};
use crate::types::{MAX_SIDE, Result, argument};

/// The channels of a model's input, unless that is grey.
pub const COLOURS: usize = 3;

/// What is added after the normalisation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Padding {
    /// Nothing.
    None,
    /// Zeros below and to the right, up to the plan's `padded_size`.
    ToSize,
    /// The same, up to the greatest height and the greatest width in the batch.
    ToLargest,
    /// DPT's: zeros all around, up to a multiple of `padded_size`.
    CentredToMultiple,
    /// Swin2SR's: the mirror image below and to the right, up to the next greater multiple of `padded_size`.
    MirroredPastMultiple,
}

/// The steps from an image to a model's input, in their order.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// The size that it is resized to.
    pub sizing: Sizing,
    /// Whose pixels the resize gives.
    pub resampling: Resampling,
    /// Whether torchvision's filters work on floats, and so neither round nor clip.
    pub resizes_floats: bool,
    /// None, one or two.
    pub crops: [Option<Crop>; 2],
    /// Whether the colours are reversed. Each list below is in the result's order.
    pub bgr: bool,
    /// The colour that a crop pads with.
    pub fill: [u8; COLOURS],
    /// A byte becomes `(byte - offset) / divisor`.
    pub offsets: [f32; COLOURS],
    /// See `offsets`.
    pub divisors: [f32; COLOURS],
    /// What is added then.
    pub padding: Padding,
    /// The height and width that `padding` reads.
    pub padded_size: [usize; 2],
    /// Whether the model takes one channel, so that a grey image is not repeated.
    pub keeps_grey: bool,
}

impl Plan {
    /// Where an image of this height and width goes, along its height and along its width.
    pub fn place(&self, image @ [height, width]: [usize; 2]) -> Result<[Placement; 2]> {
        if !image.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(argument(format!("an image of {height} by {width} must have sides from 1 to {MAX_SIDE}")));
        }
        let resized @ [new_height, new_width] = self.sizing.resized(image);
        let longest = if self.crops.iter().any(Option::is_some) { i32::MAX as usize } else { MAX_SIDE };
        if new_height.max(new_width) > longest as f64 {
            return Err(argument(format!(
                "an image of {height} by {width} would be resized to {new_height} by {new_width}, but a side may have \
                 {MAX_SIDE} pixels, or {} before a crop",
                i32::MAX
            )));
        }

        let cropped = [0, 1].map(|axis| {
            let whole = Placement::whole(image[axis], resized[axis] as usize);
            self.crops.iter().flatten().fold(whole, |placement, crop| placement.cropped(crop, axis))
        });
        let placements = self.padded(cropped)?;
        if placements.iter().any(|it| it.kept.is_empty() || it.size > MAX_SIDE) {
            let [rows, columns] = placements.map(|it| it.size);
            return Err(argument(format!(
                "an image of {height} by {width} would give {rows} by {columns}, but a side must hold some of it, and \
                 may have {MAX_SIDE} pixels"
            )));
        }
        Ok(placements)
    }

    /// The height and width of a batch of images of these sizes. It refuses every size that cannot be preprocessed.
    pub fn batch_size(&self, images: impl IntoIterator<Item = [usize; 2]>) -> Result<[usize; 2]> {
        let mut common: Option<[usize; 2]> = None;
        for image @ [height, width] in images {
            let placements = self.place(image)?;
            check_between_passes(self.resampling, self.resizes_floats, &placements.each_ref().map(Placement::axis))?;
            let size @ [rows, columns] = placements.map(|it| it.size);
            let [most_rows, most_columns] = common.unwrap_or(size);
            if size != [most_rows, most_columns] && self.padding != Padding::ToLargest {
                return Err(argument(format!(
                    "the results of a batch must have one size, but the first is {most_rows} by {most_columns}, and an \
                     image of {height} by {width} gives {rows} by {columns}"
                )));
            }
            common = Some([most_rows.max(rows), most_columns.max(columns)]);
        }
        common.ok_or_else(|| argument("a batch needs at least one image, but this one is empty"))
    }

    /// Whether some image would lose pixels to a crop. A letterbox only pads.
    pub fn crops(&self) -> bool {
        let holds = |crop: &Crop, [height, width]: [usize; 2]| height <= crop.size[0] && width <= crop.size[1];
        self.crops.iter().flatten().any(|crop| !self.sizing.bounds().is_some_and(|bounds| holds(crop, bounds)))
    }

    fn padded(&self, placements: [Placement; 2]) -> Result<[Placement; 2]> {
        let [height, width] = self.padded_size;
        let [rows, columns] = placements;
        if self.padding == Padding::ToSize && (rows.size > height || columns.size > width) {
            return Err(argument(format!(
                "an image of {} by {} becomes {} by {}, which is larger than the pad_size of {height} by {width}",
                rows.source, columns.source, rows.size, columns.size
            )));
        }
        Ok([(rows, height.max(1)), (columns, width.max(1))].map(|(axis, length)| match self.padding {
            Padding::None | Padding::ToLargest => axis,
            Padding::ToSize => Placement { size: length, ..axis },
            Padding::CentredToMultiple => {
                let size = axis.size.next_multiple_of(length);
                axis.centred_in(size)
            }
            Padding::MirroredPastMultiple => Placement { size: (axis.size / length + 1) * length, ..axis },
        }))
    }
}
