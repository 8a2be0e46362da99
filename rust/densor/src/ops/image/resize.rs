//! Resizes an image of bytes.

use super::pixels::{Order, image_shape};
use super::resizer::Resizer;
use super::taps::{Axis, Resampling};
use crate::engine::write_apart;
use crate::memory::{View, ViewMut};
use crate::types::{Result, shape};

/// Resizes `image` to the size of `destination`, which may overlap it.
pub fn resize(image: &View, resampling: Resampling, destination: &ViewMut) -> Result<()> {
    let ([old_height, old_width, channels], [height, width, _]) = (image_shape(image)?, image_shape(destination)?);
    shape::check_destination(destination.dims(), &[height, width, channels])?;
    shape::check_visits(image.dims())?;
    let axes = [(old_height, height), (old_width, width)].map(|(old, new)| Axis { old, new, kept: 0..new });
    write_apart([*image], destination, |destination| {
        let order = Order::of(destination);
        let resizer = Resizer::new(*image, resampling, &axes, order)?;
        resizer.split(destination.len(), &|tile| {
            resizer.run(tile, &mut |row, pixels| order.write(destination, row, tile.columns.clone(), pixels))
        })
    })
}
