//! From a YOLO model's output to its detections, with the results of Ultralytics' `non_max_suppression`.
//!
//! Few anchors pass the confidence. So one quick pass over the scores finds those that may, and only they are decoded.

use super::list::give;
use super::nms::suppress;
use super::yolo_head::{YoloHead, YoloLayout};
use crate::cpu::{pool, vectorised_once};
use crate::engine::Matrix;
use crate::layout::parts;
use crate::math::Order;
use crate::memory::{Output, SharedSlice, View, try_with_capacity, zeroed};
use crate::tuning::{YOLO_ANCHORS, YOLO_SCORES};
use crate::types::{Result, argument};
use std::array::from_fn;
use std::sync::{Mutex, PoisonError};

/// Ultralytics lets only so many of the best candidates meet.
const MOST_CANDIDATES: usize = 30_000;
/// It moves boxes by this much for each class, which rounds them. A pair near the threshold depends on that.
const CLASS_OFFSET: f32 = 7680.0;

/// Which anchors stay.
#[derive(Clone, Copy, Debug)]
pub struct YoloLimits {
    /// A score must be above this.
    pub confidence: f64,
    /// A box is dropped if its IoU with a better one of its class is above this.
    pub iou_threshold: f64,
    /// The most detections.
    pub max_kept: usize,
}

/// Where the detections go, best first.
#[derive(Clone, Copy)]
pub struct Detections<'a> {
    /// f32 `[count, 4]`, xyxy.
    pub boxes: Output<'a>,
    /// f32 `[count]`.
    pub scores: Output<'a>,
    /// i64 `[count]`.
    pub classes: Output<'a>,
    /// f32 `[count, extras]`.
    pub extras: Output<'a>,
}

/// An anchor whose score is above the confidence.
#[derive(Clone, Copy)]
struct Candidate {
    anchor: usize,
    corners: [f32; 4],
    score: f32,
    class: i64,
}

/// Decodes one image's output.
pub fn from_yolo(output: &View, layout: YoloLayout, limits: YoloLimits, to: Detections) -> Result<()> {
    let anchors = layout.anchors(output)?;
    for (name, value) in [("confidence", limits.confidence), ("iouThreshold", limits.iou_threshold)] {
        if !(0.0..=1.0).contains(&value) {
            return Err(argument(format!("{name} is {value}, but must be from 0 to 1")));
        }
    }
    // PyTorch compares in the scores' type.
    let mut found = candidates(anchors, layout, limits.confidence as f32)?;
    found.sort_unstable_by_key(|it| (Order::f32_key(it.score, true), it.anchor));
    if layout.head != YoloHead::EndToEnd {
        found.truncate(MOST_CANDIDATES);
        let classes = column(&found, |it| it.class)?;
        let corners = column(&found, |it| it.corners.map(|at| at + it.class as f32 * CLASS_OFFSET))?;
        let kept = suppress(&corners, Some(&classes), 0..found.len(), limits.iou_threshold, limits.max_kept)?;
        found = column(&kept, |&position| found[position as usize])?;
    }
    found.truncate(limits.max_kept);

    let count = found.len();
    let mut extras = zeroed::<f32>(count.saturating_mul(layout.extras))?;
    let numbers = layout.own_numbers()..anchors.extent().cols;
    for (it, extras) in found.iter().zip(extras.chunks_exact_mut(layout.extras.max(1))) {
        anchors.part(it.anchor..it.anchor + 1, numbers.clone()).read(extras, layout.extras);
    }
    give(to.boxes, &[count, 4], column(&found, |it| it.corners)?.as_flattened())?;
    give(to.scores, &[count], &column(&found, |it| it.score)?)?;
    give(to.classes, &[count], &column(&found, |it| it.class)?)?;
    give(to.extras, &[count, layout.extras], &extras)
}

/// The anchors that score above the confidence, in any order.
fn candidates(anchors: Matrix, layout: YoloLayout, confidence: f32) -> Result<Vec<Candidate>> {
    let (count, gates) = (anchors.extent().rows, layout.gates());
    let all = Mutex::new(try_with_capacity(count)?);
    // A gate that is read with a stride costs a cache line.
    let bytes = count.saturating_mul(gates.len().max(16)).saturating_mul(size_of::<f32>());
    pool::split(count.div_ceil(YOLO_ANCHORS), bytes, |blocks| {
        let mut numbers = zeroed(layout.own_numbers())?;
        let mut found = Vec::new();
        for block in parts(blocks.start * YOLO_ANCHORS..count.min(blocks.end * YOLO_ANCHORS), YOLO_ANCHORS) {
            let highest = highest_of_columns(anchors.part(block.clone(), gates.clone()).transposed());
            for (anchor, _) in block.zip(highest).filter(|&(_, highest)| highest > confidence) {
                anchors.part(anchor..anchor + 1, 0..numbers.len()).read(&mut numbers, layout.own_numbers());
                found.extend(Some(decode(anchor, &numbers, layout)?).filter(|it| it.score > confidence));
            }
            all.lock().unwrap_or_else(PoisonError::into_inner).append(&mut found);
        }
        Ok(())
    })?;
    Ok(all.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// The greatest number in each column, or 0 if that is greater. NaN does not count.
fn highest_of_columns(scores: Matrix) -> [f32; YOLO_ANCHORS] {
    let width = scores.extent().cols;
    let in_place = |row: usize| scores.part(row..row + 1, 0..width).contiguous::<f32>();
    let mut highest = [0.0; YOLO_ANCHORS];
    let mut own = Vec::new();
    for rows in parts(0..scores.extent().rows, YOLO_SCORES) {
        if in_place(rows.start).is_none() {
            own.resize(rows.len() * width, 0.0);
            scores.part(rows.clone(), 0..width).read(&mut own, width);
        }
        // Past the end the last row repeats.
        let lines = from_fn(|line| {
            let line = line.min(rows.len() - 1);
            in_place(rows.start + line).unwrap_or_else(|| own[line * width..][..width].into())
        });
        raise(&mut highest[..width], lines);
    }
    highest
}

fn raise(highest: &mut [f32], lines: [SharedSlice<f32>; YOLO_SCORES]) {
    vectorised_once(
        #[inline(always)]
        move || {
            let mut lines = lines;
            for line in &mut lines {
                *line = line.slice(0..highest.len());
            }
            #[allow(clippy::needless_range_loop, reason = "one index for all the lines leaves no bounds to check")]
            for column in 0..highest.len() {
                let mut best = highest[column];
                for line in &lines {
                    let score = line.get(column);
                    best = if score > best { score } else { best };
                }
                highest[column] = best;
            }
        },
    );
}

fn decode(anchor: usize, numbers: &[f32], layout: YoloLayout) -> Result<Candidate> {
    let [x, y, width, height] = from_fn(|number| numbers[number]);
    let around_centre = [x - width / 2.0, y - height / 2.0, x + width / 2.0, y + height / 2.0];
    let (corners, (class, score)) = match layout.head {
        YoloHead::V5 => (around_centre, best_class(&numbers[5..], numbers[4])),
        YoloHead::V8 => (around_centre, best_class(&numbers[4..], 1.0)),
        YoloHead::EndToEnd => {
            (from_fn(|number| numbers[number]), (stated_class(anchor, numbers[5], layout)?, numbers[4]))
        }
    };
    Ok(Candidate { anchor, corners, score, class: class as i64 })
}

/// The first class with the greatest score, and that score, which is NaN if any is.
fn best_class(scores: &[f32], objectness: f32) -> (usize, f32) {
    let mut best = (0, f32::NEG_INFINITY);
    for (class, score) in scores.iter().map(|score| score * objectness).enumerate() {
        if score > best.1 || score.is_nan() {
            best = (class, score);
        }
    }
    best
}

fn stated_class(row: usize, number: f32, layout: YoloLayout) -> Result<usize> {
    let (class, classes) = (number as usize, layout.classes);
    if class as f32 == number && class < classes {
        return Ok(class);
    }
    Err(argument(format!(
        "row {row} has the class {number}, which is not one of the {classes} classes; is YoloHead.EndToEnd the right head?"
    )))
}

fn column<T, U>(items: &[T], field: impl Fn(&T) -> U) -> Result<Vec<U>> {
    let mut fields = try_with_capacity(items.len())?;
    fields.extend(items.iter().map(field));
    Ok(fields)
}
