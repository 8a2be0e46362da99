//! Changes each box on its own: its format, or the pixels that it counts in.

use super::list::box_list;
use crate::cpu::pool;
use crate::engine::{MatrixMut, write_apart};
use crate::layout::parts;
use crate::memory::{View, ViewMut};
use crate::tuning::BLOCK_ELEMENTS;
use crate::types::{Result, between, shape};

/// What the four numbers of a box are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are torchvision's names")]
pub enum BoxFormat {
    Xyxy,
    Xywh,
    Cxcywh,
}

/// The same boxes in another format. As in torchvision, the way leads through their corners.
pub fn convert(boxes: &View, from: BoxFormat, to: BoxFormat, destination: &ViewMut) -> Result<()> {
    change_boxes(boxes, destination, &|_, firsts, seconds| {
        if from == to {
            return;
        }
        match from {
            BoxFormat::Xyxy => {}
            BoxFormat::Xywh => change_pairs(firsts, seconds, |low, size| (low, low + size)),
            BoxFormat::Cxcywh => change_pairs(firsts, seconds, |mid, size| (mid - 0.5 * size, mid + 0.5 * size)),
        }
        match to {
            BoxFormat::Xyxy => {}
            BoxFormat::Xywh => change_pairs(firsts, seconds, |low, high| (low, high - low)),
            BoxFormat::Cxcywh => change_pairs(firsts, seconds, |low, high| ((low + high) / 2.0, high - low)),
        }
    })
}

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

/// Maps corners back to the image, along x and along y, and clips them to it.
pub fn to_source(boxes: &View, axes: [SourceAxis; 2], destination: &ViewMut) -> Result<()> {
    change_boxes(boxes, destination, &|axis, lows, highs| {
        let SourceAxis { start, resized, size } = axes[axis];
        let back = |at: f32| between((f64::from(at) + start) * size / resized, 0.0, size) as f32;
        change_pairs(lows, highs, |low, high| (back(low), back(high)));
    })
}

/// Takes 0 for x or 1 for y, and the first and the second number that some boxes have along that axis.
type Change<'a> = dyn Fn(usize, &mut [f32], &mut [f32]) + Sync + 'a;

fn change_boxes(boxes: &View, destination: &ViewMut, change: &Change) -> Result<()> {
    const BOXES: usize = BLOCK_ELEMENTS / 4;
    let from = box_list(boxes)?;
    shape::check_destination(destination.dims(), boxes.dims())?;
    write_apart([*boxes], destination, |destination| {
        let to = MatrixMut::of(destination, Some(0), Some(1), 0)?;
        pool::split(boxes.dims()[0], 2 * boxes.len() * size_of::<f32>(), |rows| {
            let mut block = [[0.0; BOXES]; 4];
            for rows in parts(rows, BOXES) {
                from.part(rows.clone(), 0..4).transposed().read(block.as_flattened_mut(), BOXES);
                let [x1, y1, x2, y2] = block.each_mut().map(|numbers| &mut numbers[..rows.len()]);
                change(0, x1, x2);
                change(1, y1, y2);
                to.part(rows, 0..4).transposed().write(block.as_flattened(), BOXES);
            }
            Ok(())
        })
    })
}

fn change_pairs(firsts: &mut [f32], seconds: &mut [f32], rule: impl Fn(f32, f32) -> (f32, f32)) {
    for (first, second) in firsts.iter_mut().zip(seconds) {
        (*first, *second) = rule(*first, *second);
    }
}
