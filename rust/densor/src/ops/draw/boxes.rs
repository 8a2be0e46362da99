//! Outlines boxes, and writes their labels.

use super::canvas::{Canvas, Colour, within};
use super::palette::{ClassColours, colour, legible_on};
use super::text::{LEAST_HEIGHT, Text, glyph};
use crate::engine::Matrix;
use crate::memory::{View, ViewMut, zeroed};
use crate::types::{Result, argument};

/// Draws xyxy boxes, with a label for each or for none. Earlier ones, which are the better detections, lie on top.
pub fn draw_boxes(image: &ViewMut, boxes: &View, labels: Option<&[&str]>) -> Result<()> {
    let mut canvas = Canvas::new(image)?;
    let boxes = read_boxes(boxes)?;
    if let Some(labels) = labels {
        check_labels(labels, boxes.len())?;
    }
    let labels = labels.unwrap_or_default();
    let colours = ClassColours::of(labels);

    for (number, &corners) in boxes.iter().enumerate().rev() {
        let colour = labels.get(number).map_or(colour(0), |label| colours.get(label));
        Frame::around(corners, &canvas).outline(&canvas, colour)?;
    }
    for (&corners, label) in boxes.iter().zip(labels).rev() {
        Frame::around(corners, &canvas).label(&mut canvas, label, colours.get(label))?;
    }
    Ok(())
}

fn read_boxes(boxes: &View) -> Result<Vec<[f64; 4]>> {
    let &[count, 4] = boxes.dims() else {
        return Err(argument(format!("boxes has shape {:?}, but boxes are [count, 4]", boxes.dims())));
    };
    let mut own = zeroed::<[f64; 4]>(count)?;
    if count > 0 {
        Matrix::of(boxes, Some(0), Some(1), 0)?.read(own.as_flattened_mut(), 4);
    }
    match own.iter().position(|corners| corners.iter().any(|it| it.is_nan())) {
        Some(number) => Err(argument(format!("box {number} holds NaN: {:?}", own[number].map(|it| it as f32)))),
        None => Ok(own),
    }
}

fn check_labels(labels: &[&str], boxes: usize) -> Result<()> {
    if labels.len() != boxes {
        return Err(argument(format!("there are {} labels for {boxes} boxes; give one for each box", labels.len())));
    }
    for (number, label) in labels.iter().enumerate() {
        if let Some(missing) = label.chars().find(|&it| glyph(it).is_none()) {
            return Err(argument(format!(
                "label {number} holds {missing:?} (U+{:04X}), which the font lacks. It has the Latin letters and \
                 signs up to U+017F; for another script, label the boxes with numbers",
                u32::from(missing)
            )));
        }
    }
    Ok(())
}

/// The outer edges of an outline, in whole pixels, which may lie outside the image.
struct Frame {
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
    stroke: f64,
}

impl Frame {
    /// The line is centred on the box's edges.
    fn around([x1, y1, x2, y2]: [f64; 4], canvas: &Canvas) -> Self {
        let stroke = canvas.stroke() as f64;
        let outer = |edge: f64, outward: f64| (edge + outward * stroke / 2.0 + 0.5).floor();
        Self {
            left: outer(x1.min(x2), -1.0),
            top: outer(y1.min(y2), -1.0),
            right: outer(x1.max(x2), 1.0),
            bottom: outer(y1.max(y2), 1.0),
            stroke,
        }
    }

    fn outline(&self, canvas: &Canvas, colour: Colour) -> Result<()> {
        let Self { left, top, right, bottom, stroke } = *self;
        let sides = [
            [left, top, right, top + stroke],
            [left, bottom - stroke, right, bottom],
            [left, top, left + stroke, bottom],
            [right - stroke, top, right, bottom],
        ];
        sides.into_iter().try_for_each(|[x1, y1, x2, y2]| {
            canvas.fill(within(y1, y2, canvas.height), within(x1, x2, canvas.width), colour)
        })
    }

    /// The label stands on the top left corner. Where the image has no room for that, it moves inwards.
    fn label(&self, canvas: &mut Canvas, label: &str, colour: Colour) -> Result<()> {
        let rows = within(self.top, self.bottom, canvas.height);
        let columns = within(self.left, self.right, canvas.width);
        if rows.is_empty() || columns.is_empty() || label.is_empty() {
            return Ok(());
        }
        let height = canvas.scaled(32, LEAST_HEIGHT);
        let text = Text::new(label, height, canvas.width)?;
        let moved_inside = |start: usize, length: usize, size: usize| {
            let end = (start + length).min(size);
            end.saturating_sub(length)..end
        };
        let rows = moved_inside(rows.start.checked_sub(height).unwrap_or(rows.start), height, canvas.height);
        let columns = moved_inside(columns.start, text.width(), canvas.width);
        canvas.fill(rows.clone(), columns.clone(), colour)?;
        text.draw(canvas, rows, columns, canvas.ink(legible_on(colour)))
    }
}
