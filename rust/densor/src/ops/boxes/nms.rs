//! Non-maximum suppression. Each box meets only the kept boxes of its class, a vector of them at a time.

use super::iou::iou_of;
use super::list::{box_list, give};
use crate::cpu::vectorised_once;
use crate::engine::Matrix;
use crate::math::Order;
use crate::memory::{Output, View, try_with_capacity, zeroed};
use crate::tuning::RIVALS;
use crate::types::{Result, argument};

/// The positions of the boxes that stay, best first, up to `max_kept` of them.
pub fn nms(
    boxes: &View,
    scores: &View,
    classes: Option<&View>,
    threshold: f64,
    max_kept: usize,
    output: Output,
) -> Result<()> {
    let (list, count) = (box_list(boxes)?, boxes.dims()[0]);
    for (name, values) in [("scores", Some(scores)), ("classes", classes)] {
        if let Some(dims) = values.map(|values| values.dims()).filter(|&dims| dims != [count]) {
            return Err(argument(format!("{name} has shape {dims:?}, but {count} boxes need [{count}]")));
        }
    }
    if threshold.is_nan() {
        return Err(argument("the IoU threshold is NaN"));
    }
    if u32::try_from(count).is_err() {
        return Err(argument(format!("there are {count} boxes, but the limit is {}", u32::MAX)));
    }

    let scores = Matrix::read_list::<f32>(scores, "scores")?;
    let classes = classes.map(|classes| Matrix::read_list::<i64>(classes, "classes")).transpose()?;
    let mut corners = zeroed::<[f32; 4]>(count)?;
    list.read(corners.as_flattened_mut(), 4);
    let mut keys = try_with_capacity(count)?;
    keys.extend(
        scores.iter().zip(0..).map(|(&score, position)| u64::from(Order::f32_key(score, true)) << 32 | position),
    );
    keys.sort_unstable();

    let order = keys.into_iter().map(|key| key as u32 as usize);
    let kept = suppress(&corners, classes.as_deref(), order, threshold, max_kept)?;
    give(output, &[kept.len()], &kept)
}

/// Visits the boxes at the positions in `order`, and gives the first `max_kept` that stay.
pub(super) fn suppress(
    corners: &[[f32; 4]],
    classes: Option<&[i64]>,
    order: impl Iterator<Item = usize>,
    threshold: f64,
    max_kept: usize,
) -> Result<Vec<i64>> {
    // An f32 is above the threshold if it is above the greatest f32 that is not.
    let nearest = threshold as f32;
    let threshold = if f64::from(nearest) > threshold { nearest.next_down() } else { nearest };
    let mut rivals = Rivals::new(classes, corners.len())?;
    let staying = order.filter(|&position| rivals.admit(position, corners[position], threshold));
    let mut kept = try_with_capacity(max_kept.min(corners.len()))?;
    kept.extend(staying.take(max_kept).map(|position| position as i64));
    Ok(kept)
}

/// Boxes side by side, as a row for each of their numbers. An unused place holds NaN, and so drops nothing.
type Group = [[f32; RIVALS]; 4];

/// The groups that are set aside for a class: the first, and how many boxes they hold so far.
#[derive(Clone, Copy, Default)]
struct Class {
    first: usize,
    kept: usize,
}

/// The boxes that have been kept.
struct Rivals {
    /// For each box, where its class is in `classes`.
    class_of: Vec<u32>,
    classes: Vec<Class>,
    groups: Vec<Group>,
}

impl Rivals {
    fn new(labels: Option<&[i64]>, count: usize) -> Result<Self> {
        let (mut class_of, mut classes, mut needed) = (zeroed::<u32>(count)?, vec![Class::default()], 0);
        if let Some(labels) = labels {
            let mut sorted = try_with_capacity(count)?;
            sorted.extend(labels.iter().copied().zip(0u32..));
            sorted.sort_unstable_by_key(|&(label, _)| label);
            classes = try_with_capacity(count)?;
            for members in sorted.chunk_by(|a, b| a.0 == b.0) {
                members.iter().for_each(|&(_, position)| class_of[position as usize] = classes.len() as u32);
                classes.push(Class { first: needed, kept: 0 });
                needed += members.len().div_ceil(RIVALS);
            }
        } else {
            needed = count.div_ceil(RIVALS);
        }
        let mut groups = try_with_capacity(needed)?;
        groups.resize(needed, [[f32::NAN; RIVALS]; 4]);
        Ok(Self { class_of, classes, groups })
    }

    /// Keeps a box, unless its IoU with a kept one of its class is above the threshold. Gives whether it stays.
    fn admit(&mut self, position: usize, candidate: [f32; 4], threshold: f32) -> bool {
        let Class { first, kept } = &mut self.classes[self.class_of[position] as usize];
        let groups = &mut self.groups[*first..];
        if any_overlaps(&groups[..kept.div_ceil(RIVALS)], candidate, threshold) {
            return false;
        }
        for (row, number) in groups[*kept / RIVALS].iter_mut().zip(candidate) {
            row[*kept % RIVALS] = number;
        }
        *kept += 1;
        true
    }
}

fn any_overlaps(groups: &[Group], candidate: [f32; 4], threshold: f32) -> bool {
    vectorised_once(
        #[inline(always)]
        move || {
            for [x1, y1, x2, y2] in groups {
                let mut above = false;
                for i in 0..RIVALS {
                    above |= iou_of(candidate, [x1[i], y1[i], x2[i], y2[i]]) > threshold;
                }
                if above {
                    return true;
                }
            }
            false
        },
    )
}
