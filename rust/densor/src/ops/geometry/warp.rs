//! Moves an image by a matrix, a tile of the result at a time.

use super::bilinear::{Line, Samples, Source};
use super::homography::Homography;
use crate::cpu::pool;
use crate::engine::{MatrixMut, write_apart};
use crate::memory::{Output, View};
use crate::ops::image::image_shape;
use crate::tuning::{WARP_COLUMNS, WARP_COST, WARP_ROWS};
use crate::types::{DType, Result};

/// Samples `image` bilinearly into a result of this height and width. The matrix goes from the image to the result.
/// Pixels' centres are whole numbers, and every pixel outside the image is `fill`.
pub fn warp(image: &View, matrix: &View, [height, width]: [usize; 2], fill: u8, output: Output) -> Result<()> {
    let [_, _, channels] = image_shape(image)?;
    let source = Source::new(image, fill)?;
    let backwards = Homography::read(matrix)?.inverse()?;
    // A matrix has any scale. This one suits `f32`, and leaves an affine one as it is.
    let backwards = backwards.divided(backwards.0[2].iter().fold(0.0, |most, it| it.abs().max(most)));
    let step = backwards.0.map(|row| row[0] as f32);
    let destination = output.place(DType::U8, &[height, width, channels])?;
    image_shape(&destination)?;

    // Even strips leave none that is too narrow for vectors.
    let strips = width.div_ceil(WARP_COLUMNS);
    let edge = |strip: usize| strip * width / strips;
    write_apart([*image], &destination, |destination| {
        pool::split(height.div_ceil(WARP_ROWS) * strips, height * width * WARP_COST, |tiles| {
            let (mut samples, mut planes) = (Samples::new(), [[0; WARP_COLUMNS]; 4]);
            for tile in tiles {
                let (first_row, strip) = (tile / strips * WARP_ROWS, tile % strips);
                let columns = edge(strip)..edge(strip + 1);
                for row in first_row..height.min(first_row + WARP_ROWS) {
                    let start = backwards.apply([0.0, row as f64]).map(|it| it as f32);
                    samples.take(&source, &Line { start, step, columns: columns.clone() }, &mut planes);
                    let whole = MatrixMut::of(destination, Some(2), Some(1), row)?;
                    whole.part(0..channels, columns.clone()).write(planes.as_flattened(), WARP_COLUMNS);
                }
            }
            Ok(())
        })
    })
}
