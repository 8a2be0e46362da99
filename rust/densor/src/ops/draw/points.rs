//! Draws key points, and the lines that join them.

use super::canvas::{Canvas, Ink, within};
use super::palette::colour;
use crate::engine::Matrix;
use crate::memory::{View, ViewMut, zeroed};
use crate::types::{Result, argument, shape};

/// Draws the points of one object, or of each along a first axis, and joins some pairs of each object's.
/// x and y lead the last axis. A point that is not finite is missing, and so are its lines.
pub fn draw_points(image: &ViewMut, points: &View, pairs: &[[i32; 2]]) -> Result<()> {
    let mut canvas = Canvas::new(image)?;
    let (objects, count) = match *points.dims() {
        [count, (2..)] => (1, count),
        [objects, count, (2..)] => (objects, count),
        ref dims => {
            return Err(argument(format!("points has shape {dims:?}, but must be [count, 2] or [objects, count, 2]")));
        }
    };
    shape::check_visits(points.dims())?;
    if let Some([from, to]) = pairs.iter().find(|pair| pair.iter().any(|&it| it < 0 || it as usize >= count)) {
        return Err(argument(format!("the pair ({from}, {to}) is outside the {count} points, which count from 0")));
    }
    if count == 0 {
        return Ok(());
    }

    let (stroke, rank) = (canvas.stroke() as f64, points.rank());
    let mut own = zeroed::<[f64; 2]>(count)?;
    for object in (0..objects).rev() {
        Matrix::of(points, Some(rank - 2), Some(rank - 1), object)?
            .part(0..count, 0..2)
            .read(own.as_flattened_mut(), 2);
        let ink = canvas.ink(colour(object));
        for pair in pairs {
            Capsule { ends: pair.map(|it| own[it as usize]), radius: stroke / 2.0 }.draw(&mut canvas, ink)?;
        }
        for &point in &own {
            Capsule { ends: [point; 2], radius: stroke * 1.5 }.draw(&mut canvas, ink)?;
        }
    }
    Ok(())
}

/// All that is within a radius of a segment: a line with round ends, or a dot. Pixels' centres are whole numbers.
struct Capsule {
    ends: [[f64; 2]; 2],
    radius: f64,
}

impl Capsule {
    fn draw(&self, canvas: &mut Canvas, ink: Ink) -> Result<()> {
        if !self.ends.as_flattened().iter().all(|it| it.is_finite()) {
            return Ok(());
        }
        // Measuring from the end that is nearer to the image keeps the precision there, however far the other is.
        let mut ends = self.ends;
        ends.sort_by(|a, b| (a[0].abs() + a[1].abs()).total_cmp(&(b[0].abs() + b[1].abs())));
        let [[x1, y1], [x2, y2]] = ends;
        let (dx, dy) = (x2 - x1, y2 - y1);
        let squared_length = (dx * dx + dy * dy).max(f64::MIN_POSITIVE);
        // The edge fades over one pixel.
        let reach = self.radius + 0.5;
        let near = |a: f64, b: f64, size: usize| within(a.min(b) - reach, a.max(b) + reach + 1.0, size);

        for row in near(y1, y2, canvas.height) {
            let y = row as f64 - y1;
            let x_at = |y: f64, level: f64| x1 + dx * if dy == 0.0 { level } else { (y / dy).clamp(0.0, 1.0) };
            canvas.paint(row, near(x_at(y - reach, 0.0), x_at(y + reach, 1.0), canvas.width), |column| {
                let x = column as f64 - x1;
                let along = ((x * dx + y * dy) / squared_length).clamp(0.0, 1.0);
                let distance = ((x - along * dx).powi(2) + (y - along * dy).powi(2)).sqrt();
                ink.with_opacity((reach - distance) as f32)
            })?;
        }
        Ok(())
    }
}
