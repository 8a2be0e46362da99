//! Tints the pixels of masks, or of a map of labels.

use super::canvas::{Canvas, Ink};
use super::palette::colour;
use crate::cpu::{pool, vectorised_once};
use crate::engine::{Matrix, Temporary};
use crate::memory::{View, ViewMut, zeroed};
use crate::ops::image::image_shape;
use crate::types::{Bool, Result, argument, shape};

/// The colours come round again after so many.
const COLOURS: usize = 256;

/// Tints each of `[count, height, width]` masks, or one without the first axis. The earliest mask wins a pixel.
pub fn draw_masks(image: &ViewMut, masks: &View, opacity: f64) -> Result<()> {
    let [height, width, _] = image_shape(image)?;
    let count = match masks.dims().strip_suffix(&[height, width]) {
        Some([]) => 1,
        Some(&[count]) => count,
        _ => return Err(mismatch("masks", masks, image, "[height, width] or [count, height, width]")),
    };
    shape::check_visits(masks.dims())?;
    let palette = palette(image, opacity)?;
    let own = Temporary::if_overlapping(masks, image)?;
    let masks = own.as_ref().map_or(*masks, |own| own.view());

    pool::split(height, 2 * image.len() + masks.len(), |rows| {
        let mut canvas = Canvas::new(image)?;
        let (mut truths, mut inks) = (zeroed::<Bool>(width)?, zeroed::<Ink>(width)?);
        for row in rows {
            inks.fill(Ink::CLEAR);
            for number in (0..count).rev() {
                Matrix::of(&masks, None, Some(masks.rank() - 1), number * height + row)?.read(&mut truths, width);
                set_where(&truths, palette[number % COLOURS], &mut inks);
            }
            canvas.paint(row, 0..width, |column| inks[column])?;
        }
        Ok(())
    })
}

/// Tints the pixels whose label is above 0. Label 1 has the colour of mask 0.
pub fn draw_labels(image: &ViewMut, labels: &View, opacity: f64) -> Result<()> {
    let [height, width, _] = image_shape(image)?;
    if !matches!(labels.dims().strip_suffix(&[height, width]), Some([] | [1])) {
        return Err(mismatch("labels", labels, image, "[height, width]"));
    }
    let palette = palette(image, opacity)?;
    let own = Temporary::if_overlapping(labels, image)?;
    let labels = own.as_ref().map_or(*labels, |own| own.view());

    pool::split(height, 2 * image.len() + labels.len() * size_of::<i32>(), |rows| {
        let (mut canvas, mut numbers) = (Canvas::new(image)?, zeroed::<i32>(width)?);
        for row in rows {
            Matrix::of(&labels, None, Some(labels.rank() - 1), row)?.read(&mut numbers, width);
            canvas.paint(row, 0..width, |column| match numbers[column] {
                ..=0 => Ink::CLEAR,
                label => palette[(label - 1) as usize % COLOURS],
            })?;
        }
        Ok(())
    })
}

fn mismatch(name: &str, map: &View, image: &View, expected: &str) -> crate::types::Error {
    let (map, image) = (map.dims(), &image.dims()[..2]);
    argument(format!(
        "{name} has shape {map:?}, but must be {expected} with the image's height and width, {image:?}; \
         MapsToSource and LabelsToSource give a model's maps that size"
    ))
}

fn palette(image: &ViewMut, opacity: f64) -> Result<[Ink; COLOURS]> {
    if !(0.0..=1.0).contains(&opacity) {
        return Err(argument(format!("opacity is {opacity}, but must be from 0 to 1")));
    }
    let canvas = Canvas::new(image)?;
    Ok(std::array::from_fn(|number| canvas.ink(colour(number)).with_opacity(opacity as f32)))
}

fn set_where(truths: &[Bool], ink: Ink, inks: &mut [Ink]) {
    vectorised_once(
        #[inline(always)]
        move || {
            for (old, truth) in inks.iter_mut().zip(truths) {
                *old = if truth.get() { ink } else { *old };
            }
        },
    );
}
