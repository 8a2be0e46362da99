//! Lists of points, and moving them by a matrix.

use super::homography::Homography;
use crate::cpu::{pool, vectorised_once};
use crate::engine::{Matrix, MatrixMut, write_apart};
use crate::layout::parts;
use crate::memory::{Output, View, zeroed};
use crate::types::{DType, Result, argument};

/// x, then y.
pub type Point = [f64; 2];

fn point_list<'a>(name: &str, points: &View<'a>) -> Result<Matrix<'a>> {
    match points.dims() {
        [_, 2] => Matrix::of(points, Some(0), Some(1), 0),
        dims => Err(argument(format!("{name} has shape {dims:?}, but points are [count, 2]"))),
    }
}

/// Copies at least one point. All are finite.
pub fn read_points(name: &str, points: &View) -> Result<Vec<Point>> {
    let list = point_list(name, points)?;
    let mut own = zeroed::<Point>(list.extent().rows)?;
    if own.is_empty() {
        return Err(argument(format!("{name} is empty, but needs at least one point")));
    }
    list.read(own.as_flattened_mut(), 2);
    match own.iter().position(|point| !point.iter().all(|it| it.is_finite())) {
        Some(number) => {
            Err(argument(format!("point {number} of {name} is not finite: {:?}", own[number].map(|it| it as f32))))
        }
        None => Ok(own),
    }
}

pub fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

pub fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

/// Positive if `b` is clockwise from `a` on the screen, where y goes down.
pub fn cross(a: Point, b: Point) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

/// Moves each point by a matrix, in `f64`.
pub fn transform(points: &View, matrix: &View, output: Output) -> Result<()> {
    const BLOCK: usize = 256;
    let (from, homography) = (point_list("points", points)?, Homography::read(matrix)?);
    write_apart([*points], &output.place(DType::F32, points.dims())?, |destination| {
        let to = MatrixMut::of(destination, Some(0), Some(1), 0)?;
        pool::split(from.extent().rows, 2 * points.len() * size_of::<f32>(), |range| {
            let mut own = [[0.0; 2]; BLOCK];
            for block in parts(range, BLOCK) {
                from.part(block.clone(), 0..2).read(own.as_flattened_mut(), 2);
                move_points(homography, &mut own[..block.len()]);
                to.part(block, 0..2).write(own.as_flattened(), 2);
            }
            Ok(())
        })
    })
}

fn move_points(homography: Homography, points: &mut [Point]) {
    vectorised_once(
        #[inline(always)]
        move || {
            for point in points {
                let [x, y, w] = homography.apply(*point);
                *point = [x / w, y / w];
            }
        },
    );
}
