//! Resizes an image of bytes.

use super::alpha::{Alpha, check_alpha, unweigh};
use super::pixels::{Order, image_shape};
use super::resizer::Resizer;
use super::taps::{Axis, Resampling, check_between_passes};
use crate::engine::write_apart;
use crate::memory::{Output, View, zeroed};
use crate::types::{DType, MAX_SIDE, Result, argument, shape};

/// Resizes `image` to this height and width. A destination may overlap it.
pub fn resize(image: &View, size @ [height, width]: [usize; 2], resampling: Resampling, output: Output) -> Result<()> {
    let [old_height, old_width, channels] = image_shape(image)?;
    if !size.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
        return Err(argument(format!("a size of {height} by {width} must have sides from 1 to {MAX_SIDE}")));
    }
    shape::check_visits(image.dims())?;
    let axes = [(old_height, height), (old_width, width)].map(|(old, new)| Axis { old, new, kept: 0..new });
    check_between_passes(resampling, false, &axes)?;

    // Pillow weighs colours by alpha, unless it has only to copy.
    let pillow = matches!(resampling, Resampling::Pillow(_));
    if pillow {
        check_alpha(image)?;
    }
    let alpha = if pillow && size != [old_height, old_width] { Alpha::Weighed.if_in(image) } else { Alpha::Ignored };

    write_apart([*image], &output.place(DType::U8, &[height, width, channels])?, |destination| {
        let order = if alpha == Alpha::Weighed { Order::Planar } else { Order::of(destination) };
        let resizer = Resizer::new(*image, alpha, resampling, &axes, order)?;
        resizer.split(destination.len(), &|tile| {
            let write = |row: usize, pixels: &[u8]| order.write(destination, row, tile.columns.clone(), pixels);
            if alpha == Alpha::Ignored {
                return resizer.run(tile, &mut &write);
            }
            let mut planes = zeroed(tile.columns.len() * channels)?;
            resizer.run(tile, &mut |row, pixels| {
                planes.copy_from_slice(pixels);
                unweigh(&mut planes, tile.columns.len());
                write(row, &planes)
            })
        })
    })
}
