//! Intersection over union.

use super::list::box_list;
use crate::cpu::{pool, vectorised_once};
use crate::engine::{MatrixMut, write_apart};
use crate::memory::{Output, View};
use crate::tuning::{IOU_COLUMNS, IOU_ROWS};
use crate::types::{DType, Result};

/// That of two xyxy boxes, rounded as in torchvision. It is symmetric. NaN in a box reaches it through the area.
#[inline(always)]
pub fn iou_of(a: [f32; 4], b: [f32; 4]) -> f32 {
    let (min, max) = (|a: f32, b: f32| if a < b { a } else { b }, |a: f32, b: f32| if a > b { a } else { b });
    let shared = |axis: usize| max(min(a[axis + 2], b[axis + 2]) - max(a[axis], b[axis]), 0.0);
    let area = |[x1, y1, x2, y2]: [f32; 4]| (x2 - x1) * (y2 - y1);
    let intersection = shared(0) * shared(1);
    intersection / (area(a) + area(b) - intersection)
}

/// The IoU of every pair, with a row for each box of `first`. The destination may overlap the boxes.
pub fn iou(first: &View, second: &View, output: Output) -> Result<()> {
    let lists = (box_list(first)?, box_list(second)?);
    let sizes = [first.dims()[0], second.dims()[0]];
    let destination = output.place(DType::F32, &sizes)?;
    if destination.len() == 0 {
        return Ok(());
    }
    write_apart([*first, *second], &destination, |destination| {
        let to = MatrixMut::of(destination, Some(0), Some(1), 0)?;
        // The vectors go along the rows, unless those are short and the columns are not.
        let turned = sizes[1] < sizes[0].min(32);
        let (down, across, to) = if turned { (lists.1, lists.0, to.transposed()) } else { (lists.0, lists.1, to) };
        let (height, width) = (down.extent().rows, across.extent().rows);
        let strips = width.div_ceil(IOU_COLUMNS);

        pool::split(height.div_ceil(IOU_ROWS) * strips, 2 * destination.len() * size_of::<f32>(), |tiles| {
            let (mut ours, mut theirs) = ([[0.0; 4]; IOU_ROWS], [[0.0; IOU_COLUMNS]; 4]);
            let mut results = [[0.0; IOU_COLUMNS]; IOU_ROWS];
            for tile in tiles {
                let (row, column) = (tile / strips * IOU_ROWS, tile % strips * IOU_COLUMNS);
                let (rows, columns) = (row..height.min(row + IOU_ROWS), column..width.min(column + IOU_COLUMNS));
                down.part(rows.clone(), 0..4).read(ours.as_flattened_mut(), 4);
                across.part(columns.clone(), 0..4).transposed().read(theirs.as_flattened_mut(), IOU_COLUMNS);
                for (&one, results) in ours[..rows.len()].iter().zip(&mut results) {
                    one_with_many(one, &theirs, &mut results[..columns.len()]);
                }
                to.part(rows, columns).write(results.as_flattened(), IOU_COLUMNS);
            }
            Ok(())
        })
    })
}

fn one_with_many(one: [f32; 4], [x1, y1, x2, y2]: &[[f32; IOU_COLUMNS]; 4], results: &mut [f32]) {
    vectorised_once(
        #[inline(always)]
        move || {
            let one = one;
            for (i, result) in (0..IOU_COLUMNS).zip(results) {
                *result = iou_of(one, [x1[i], y1[i], x2[i], y2[i]]);
            }
        },
    );
}
