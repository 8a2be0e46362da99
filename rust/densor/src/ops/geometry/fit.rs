//! The transforms that take some points to others.

use super::homography::Homography;
use super::points::{Point, cross, dot, minus, read_points};
use crate::memory::{Output, View};
use crate::types::{Result, argument};

/// The turn, scaling and shift with the least squared error. In a plane, Umeyama's solution needs no decomposition.
pub fn fit_similarity(from: &View, to: &View, output: Output) -> Result<()> {
    let (from, to) = (read_points("from", from)?, read_points("to", to)?);
    if from.len() != to.len() {
        return Err(argument(format!("from has {} points, but to has {}", from.len(), to.len())));
    }
    if from.iter().all(|&point| point == from[0]) {
        let only = from[0].map(|it| it as f32);
        return Err(argument(format!("every point of from is {only:?}, but a similarity needs two distinct points")));
    }

    let (from_centre, to_centre) = (centre(&from), centre(&to));
    let (mut spread, mut cosine, mut sine) = (0.0, 0.0, 0.0);
    for (&old, &new) in from.iter().zip(&to) {
        let (old, new) = (minus(old, from_centre), minus(new, to_centre));
        spread += dot(old, old);
        cosine += dot(old, new);
        sine += cross(old, new);
    }
    let (a, b) = (cosine / spread, sine / spread);
    let [x, y] = minus(to_centre, [dot([a, -b], from_centre), dot([b, a], from_centre)]);
    Homography([[a, -b, x], [b, a, y], Homography::AFFINE_ROW]).write(2, output)
}

fn centre(points: &[Point]) -> Point {
    [0, 1].map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64)
}

/// The perspective that takes four points to four others. Its last element is 1, unless that must be 0.
pub fn fit_perspective(from: &View, to: &View, output: Output) -> Result<()> {
    let (from, to) = (from_basis("from", from)?, from_basis("to", to)?);
    let fitted = to.after(&from.inverse()?);
    let [a, b, last] = fitted.0[2];
    fitted.divided(if last == 0.0 { a.abs().max(b.abs()) } else { last }).write(3, output)
}

/// The transform that takes the three unit columns, and their sum, to four points.
fn from_basis(name: &str, points: &View) -> Result<Homography> {
    let corners: [Point; 4] = read_points(name, points)?.try_into().map_err(|all: Vec<Point>| {
        argument(format!("{name} has {} points, but a perspective is fitted to exactly 4", all.len()))
    })?;
    // The first triangle only has to exist. The others weigh its corners so that they add up to the fourth point.
    let mut areas = [0.0; 4];
    for (area, triangle) in areas.iter_mut().zip([[0, 1, 2], [3, 1, 2], [0, 3, 2], [0, 1, 3]]) {
        *area = doubled_area(triangle.map(|it| corners[it])).ok_or_else(|| {
            let [a, b, c] = triangle.map(|it| corners[it].map(|it| it as f32));
            argument(format!("{a:?}, {b:?} and {c:?} of {name} are collinear or repeated, so no perspective fits"))
        })?;
    }
    let weights = [areas[1], areas[2], areas[3]];
    let weighed = |axis: usize| [0, 1, 2].map(|it| corners[it][axis] * weights[it]);
    Ok(Homography([weighed(0), weighed(1), weights]))
}

/// Twice a triangle's signed area, unless rounding three points of a line to `f32` could give as much.
fn doubled_area(triangle @ [a, b, c]: [Point; 3]) -> Option<f64> {
    let largest = |axis: usize| triangle.iter().map(|point| point[axis].abs()).fold(0.0, f64::max);
    let (first, second) = (minus(b, a), minus(c, a));
    let extent = |axis: usize| first[axis].abs() + second[axis].abs();
    let rounding = f64::from(f32::EPSILON) * (largest(0) * extent(1) + largest(1) * extent(0));
    Some(cross(first, second)).filter(|area| area.abs() > rounding)
}
