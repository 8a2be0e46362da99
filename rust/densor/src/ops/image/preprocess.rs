//! Makes a model's input of a batch of images. Every image is checked before the first write.

use super::alpha::check_alpha;
use super::pixels::image_shape;
use super::plan::{COLOURS, Plan};
use super::slot::preprocess_slot;
use crate::cpu::pool;
use crate::engine::{MatrixMut, write_apart};
use crate::memory::{Output, View, zeroed};
use crate::tuning::{RESIZE_COST, TILES_PER_THREAD};
use crate::types::{DType, Result, argument, shape};

/// Gives `[count, channels, height, width]`, in floats or bytes. A destination may overlap the images.
pub fn preprocess(plan: &Plan, images: &[View], output: Output) -> Result<()> {
    let [height, width] = size_of_batch(plan, images)?;
    let dtype = output.dtype()?;
    let plan = &for_elements(plan, dtype)?;
    let channels = channels_of(plan, images, &output)?;
    for image in images {
        shape::check_visits(image.dims())?;
        check_alpha(image)?;
    }

    let count = images.len();
    write_apart(images.iter().copied(), &output.place(dtype, &[count, channels, height, width])?, |batch| {
        let read = images.iter().fold(0, |bytes: usize, image| bytes.saturating_add(image.len() * RESIZE_COST));
        let cost = read.saturating_add(batch.len() * dtype.size());
        let write = |slot: usize| preprocess_slot(plan, &images[slot], batch, slot);
        // A few large images keep more threads busy if those share each in turn.
        if count < TILES_PER_THREAD * pool::threads_for(cost / count) {
            (0..count).try_for_each(write)
        } else {
            pool::split(count, cost, |mut slots| slots.try_for_each(write))
        }
    })
}

/// Gives i64 `[count, height, width]`: 1 where [`preprocess`] puts an image's pixels, and 0 where it pads.
pub fn pixel_mask(plan: &Plan, images: &[View], output: Output) -> Result<()> {
    let [height, width] = size_of_batch(plan, images)?;
    let (zeros, mut ones) = (zeroed::<i64>(width)?, zeroed::<i64>(width)?);
    let masks = output.place(DType::I64, &[images.len(), height, width])?;
    for (slot, image) in images.iter().enumerate() {
        let [rows, columns] = plan.place([image.dims()[0], image.dims()[1]])?.map(|placement| placement.pixels());
        ones.fill(0);
        ones[columns].fill(1);
        let mask = MatrixMut::of(&masks, Some(1), Some(2), slot)?;
        for row in 0..height {
            mask.part(row..row + 1, 0..width).write(if rows.contains(&row) { &ones } else { &zeros }, width);
        }
    }
    Ok(())
}

fn size_of_batch(plan: &Plan, images: &[View]) -> Result<[usize; 2]> {
    images.iter().try_for_each(|image| image_shape(image).map(drop))?;
    plan.batch_size(images.iter().map(|image| [image.dims()[0], image.dims()[1]]))
}

/// The plan for a result of this type. Bytes are the pixels themselves, which only a plan with no statistics can give.
fn for_elements(plan: &Plan, dtype: DType) -> Result<Plan> {
    let only_rescales = plan.offsets == [0.0; COLOURS] && [[1.0; COLOURS], [255.0; COLOURS]].contains(&plan.divisors);
    if dtype.is_float() {
        Ok(*plan)
    } else if dtype != DType::U8 {
        Err(argument(format!("a preprocessor gives floats or bytes, not {dtype}")))
    } else if only_rescales && !plan.resizes_floats {
        Ok(Plan { divisors: [1.0; COLOURS], ..*plan })
    } else {
        Err(argument(
            "bytes hold the pixels alone, but this preprocessor normalises them or resizes floats; give it a destination \
             of floats, or leave the normalisation out with WithNormalization([0], [1])",
        ))
    }
}

/// One, for grey images that the plan or the destination keeps grey. Else three.
fn channels_of(plan: &Plan, images: &[View], output: &Output) -> Result<usize> {
    let grey = images.iter().all(|image| image.dims()[2] < COLOURS);
    let one_is_wanted = match output {
        Output::Destination(destination) => matches!(destination.dims(), [_, 1, _, _]),
        Output::New(..) => plan.keeps_grey,
    };
    if !grey || !one_is_wanted {
        return Ok(COLOURS);
    }
    let terms = |colour: usize| (plan.offsets[colour], plan.divisors[colour], plan.fill[colour]);
    if (1..COLOURS).any(|colour| terms(colour) != terms(0)) {
        return Err(argument(
            "the destination has one channel, but the preprocessor has a different mean or std for each of three",
        ));
    }
    Ok(1)
}
