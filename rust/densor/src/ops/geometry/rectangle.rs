//! The least rectangle around some points. One of its sides lies along an edge of their convex hull.

use super::points::{Point, cross, dot, minus, read_points};
use crate::engine::MatrixMut;
use crate::memory::{Output, View, try_with_capacity};
use crate::types::{DType, Result};

/// Gives the corners clockwise on the screen, from the top left: the one with the least `x + y`, and then the higher.
pub fn min_area_rect(points: &View, output: Output) -> Result<()> {
    let hull = convex_hull(read_points("points", points)?)?;
    let mut corners = match *hull {
        [only] => [only; 4],
        [first, last] => [first, last, last, first],
        _ => least_rectangle(&hull),
    };
    // Of two corners that coincide, the first is the one whose edge goes farther right, or else less far down.
    let rank = |it: usize| {
        let ([x, y], next) = (corners[it].map(|it| f64::from(it as f32)), corners[(it + 1) % 4]);
        (x + y, y, -next[0], next[1])
    };
    let top_left = (1..4).fold(0, |best, it| if rank(it) < rank(best) { it } else { best });
    corners.rotate_left(top_left);
    MatrixMut::of(&output.place(DType::F32, &[4, 2])?, Some(0), Some(1), 0)?.write(corners.as_flattened(), 2);
    Ok(())
}

/// Andrew's monotone chain: clockwise on the screen, with no point repeated or within an edge.
fn convex_hull(mut points: Vec<Point>) -> Result<Vec<Point>> {
    points.sort_unstable_by(|a, b| a.partial_cmp(b).expect("the points are finite"));
    points.dedup();
    if points.len() <= 2 {
        return Ok(points);
    }
    let mut hull: Vec<Point> = try_with_capacity(2 * points.len())?;
    for _side in ["top", "bottom"] {
        let start = hull.len();
        for &point in &points {
            while matches!(hull[start..], [.., a, b] if cross(minus(b, a), minus(point, b)) <= 0.0) {
                hull.pop();
            }
            hull.push(point);
        }
        // The other side begins with it.
        hull.pop();
        points.reverse();
    }
    Ok(hull)
}

/// Rotating calipers: as the edge goes round, the farthest point in each direction only moves on.
fn least_rectangle(hull: &[Point]) -> [Point; 4] {
    let at = |number: usize| hull[number % hull.len()];
    let farthest = |mut number: usize, direction: Point| {
        let limit = number + hull.len();
        while number < limit && dot(minus(at(number + 1), at(number)), direction) > 0.0 {
            number += 1;
        }
        number
    };

    let (mut ahead, mut across, mut behind) = (0, 0, 0);
    let (mut least_area, mut corners) = (f64::INFINITY, [hull[0]; 4]);
    for (edge, &origin) in hull.iter().enumerate() {
        let along @ [dx, dy] = minus(at(edge + 1), origin);
        let inward = [-dy, dx];
        ahead = farthest(ahead.max(edge), along);
        across = farthest(across.max(ahead), inward);
        behind = farthest(behind.max(across), [-dx, -dy]);

        // Each is a distance from the origin, times the edge's length.
        let [end, depth, start] =
            [(ahead, along), (across, inward), (behind, along)].map(|(it, axis)| dot(minus(at(it), origin), axis));
        let squared_length = dot(along, along);
        let area = (end - start) * depth / squared_length;
        if area < least_area {
            let corner =
                |[a, b]: Point| [0, 1].map(|it| origin[it] + (a * along[it] + b * inward[it]) / squared_length);
            least_area = area;
            corners = [[start, 0.0], [end, 0.0], [end, depth], [start, depth]].map(corner);
        }
    }
    corners
}
