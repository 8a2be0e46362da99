//! Changes each box on its own, as from one format to another.

use super::list::box_list;
use crate::cpu::pool;
use crate::engine::{MatrixMut, write_apart};
use crate::layout::parts;
use crate::memory::{Output, View};
use crate::tuning::BLOCK_ELEMENTS;
use crate::types::{DType, Result};

/// What the four numbers of a box are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are torchvision's names")]
pub enum BoxFormat {
    Xyxy,
    Xywh,
    Cxcywh,
}

/// The same boxes in another format. As in torchvision, the way leads through their corners.
pub fn convert(boxes: &View, from: BoxFormat, to: BoxFormat, output: Output) -> Result<()> {
    change_boxes(boxes, output, &|_, firsts, seconds| {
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

/// Takes 0 for x or 1 for y, and the first and the second number that some boxes have along that axis.
type Change<'a> = dyn Fn(usize, &mut [f32], &mut [f32]) + Sync + 'a;

pub(super) fn change_boxes(boxes: &View, output: Output, change: &Change) -> Result<()> {
    const BOXES: usize = BLOCK_ELEMENTS / 4;
    let from = box_list(boxes)?;
    let destination = output.place(DType::F32, boxes.dims())?;
    write_apart([*boxes], &destination, |destination| {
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

pub(super) fn change_pairs(firsts: &mut [f32], seconds: &mut [f32], rule: impl Fn(f32, f32) -> (f32, f32)) {
    for (first, second) in firsts.iter_mut().zip(seconds) {
        (*first, *second) = rule(*first, *second);
    }
}
