//! From the pixels of a model's input back to those of the photograph.

use super::convert::{change_boxes, change_pairs};
use super::list::box_list;
use crate::cpu::pool;
use crate::engine::{Matrix, MatrixMut, copy, write_apart};
use crate::layout::parts;
use crate::memory::{Output, View};
use crate::tuning::BLOCK_ELEMENTS;
use crate::types::{DType, Result, argument, between};

/// How an axis of a model's input lies in the image that it was made from.
#[derive(Clone, Copy, Debug)]
pub struct SourceAxis {
    /// Where the input starts in the resized image.
    pub start: f64,
    /// The size of the resized image.
    pub resized: f64,
    /// The size of the image.
    pub size: f64,
}

impl SourceAxis {
    #[inline(always)]
    fn back(self, at: f32) -> f64 {
        (f64::from(at) + self.start) * self.size / self.resized
    }
}

/// Maps corners back to the image, along x and along y, and clips them to it.
pub fn boxes_to_source(boxes: &View, axes: [SourceAxis; 2], output: Output) -> Result<()> {
    if are_fractions(box_list(boxes)?) {
        return Err(argument(
            "every number of the boxes is from -1 to 2, so they are fractions and not the model's pixels; \
             Detections.FromDetr and FromRtDetr take such boxes to the photograph",
        ));
    }
    change_boxes(boxes, output, &|axis, lows, highs| {
        let axis = axes[axis];
        let back = |at: f32| between(axis.back(at), 0.0, axis.size) as f32;
        change_pairs(lows, highs, |low, high| (back(low), back(high)));
    })
}

/// Whether some number is not zero, and none is outside -1 to 2. NaN counts for neither.
fn are_fractions(boxes: Matrix) -> bool {
    const BOXES: usize = 64;
    let mut block = [0.0f32; 4 * BOXES];
    let mut largest = 0.0f32;
    for rows in parts(0..boxes.extent().rows, BOXES) {
        let numbers = &mut block[..4 * rows.len()];
        boxes.part(rows, 0..4).read(numbers, 4);
        if numbers.iter().any(|number| !number.is_nan() && !(-1.0..=2.0).contains(number)) {
            return false;
        }
        largest = numbers.iter().fold(largest, |largest, number| largest.max(number.abs()));
    }
    largest > 0.0
}

/// Maps the x and the y that lead the last axis back to the image, even if they lie outside it. The rest is copied.
pub fn points_to_source(points: &View, axes: [SourceAxis; 2], output: Output) -> Result<()> {
    const POINTS: usize = BLOCK_ELEMENTS / 2;
    let dims = points.dims();
    let [ref lists @ .., numbers @ (2..)] = *dims else {
        return Err(argument(format!("points has shape {dims:?}, but its last axis must start with an x and a y")));
    };
    let destination = output.place(DType::F32, dims)?;
    if destination.len() == 0 {
        return Ok(());
    }
    let along = (0..lists.len()).max_by_key(|&axis| lists[axis]);
    let length = along.map_or(1, |axis| lists[axis]);
    let blocks = length.div_ceil(POINTS);
    write_apart([*points], &destination, |destination| {
        copy(points, destination)?;
        pool::split(points.len() / numbers / length * blocks, 2 * points.len() * size_of::<f32>(), |units| {
            let mut block = [[0.0f32; POINTS]; 2];
            for unit in units {
                let first = unit % blocks * POINTS;
                let columns = first..length.min(first + POINTS);
                let to =
                    MatrixMut::of(destination, Some(lists.len()), along, unit / blocks)?.part(0..2, columns.clone());
                to.written().read(block.as_flattened_mut(), POINTS);
                for (axis, places) in axes.into_iter().zip(&mut block) {
                    places[..columns.len()].iter_mut().for_each(|at| *at = axis.back(*at) as f32);
                }
                to.write(block.as_flattened(), POINTS);
            }
            Ok(())
        })
    })
}
