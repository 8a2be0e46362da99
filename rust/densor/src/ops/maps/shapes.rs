//! What the shape of maps must be. A photograph's shape is refused, since its channels would be resized as columns.

use super::taps::PictureAxis;
use crate::memory::View;
use crate::types::{Result, argument};

/// The height and width of maps.
pub fn size_of_maps(maps: &View) -> Result<[usize; 2]> {
    let dims = maps.dims();
    let [.., height @ (1..), width @ (1..)] = *dims else {
        return Err(argument(format!(
            "maps has shape {dims:?}, but must be [..., height, width], and neither may be empty"
        )));
    };
    Ok([height, width])
}

/// The height and width that a shape has if its channels come last, as far as it looks so.
fn size_if_channels_last(dims: &[usize]) -> Option<[usize; 2]> {
    match *dims {
        [.., height @ (32..), width @ (32..), 1..=4] => Some([height, width]),
        _ => None,
    }
}

fn channels_last(dims: &[usize]) -> String {
    let channels = dims.len() - 1;
    let order: Vec<_> =
        (0..channels - 2).chain([channels, channels - 2, channels - 1]).map(|it| it.to_string()).collect();
    format!(
        "shape {dims:?} looks like [..., height, width, channels], but the last two axes are resized; call Permute({}) first",
        order.join(", ")
    )
}

/// Refuses what looks like photographs.
pub fn check_channels_first(maps: &View) -> Result<()> {
    match size_if_channels_last(maps.dims()) {
        None => Ok(()),
        Some(_) => Err(argument(format!(
            "{}, or Resize an image of bytes. If the maps really are so narrow, give them an axis of size 1 before the last two, with Unsqueeze(-3)",
            channels_last(maps.dims())
        ))),
    }
}

/// The same for a model's maps. Narrow ones pass unless the other reading has the input's proportions, within a cell.
pub fn check_channels_first_for(maps: &View, [rows, columns]: [PictureAxis; 2]) -> Result<()> {
    let proportional = |[height, width]: [usize; 2]| {
        let excess = height.saturating_mul(columns.input).abs_diff(width.saturating_mul(rows.input));
        excess <= rows.input.max(columns.input)
    };
    match size_if_channels_last(maps.dims()).is_some_and(proportional) {
        true => Err(argument(channels_last(maps.dims()))),
        false => Ok(()),
    }
}
