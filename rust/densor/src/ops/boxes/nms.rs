//! Non-maximum suppression. Each box meets only the kept boxes of its class, a vector of them at a time.

use super::iou::iou_of;
use super::list::box_list;
use crate::cpu::vectorised_once;
use crate::engine::{Matrix, MatrixMut};
use crate::memory::{View, ViewMut, try_with_capacity, zeroed};
use crate::tuning::RIVALS;
use crate::types::{Number, Result, argument};

/// Writes the positions of the boxes that stay, best first, until `kept` is full. Gives how many it wrote.
pub fn nms(boxes: &View, scores: &View, classes: Option<&View>, threshold: f64, kept: &ViewMut) -> Result<usize> {
    let (list, count) = (box_list(boxes)?, boxes.dims()[0]);
    let scores = one_for_each::<f32>(scores, "scores", count)?;
    let classes = classes.map(|classes| one_for_each::<i64>(classes, "classes", count)).transpose()?;
    if threshold.is_nan() {
        return Err(argument("the IoU threshold is NaN"));
    }
    let (&[room], Ok(_)) = (kept.dims(), u32::try_from(count)) else {
        return Err(argument(format!("the positions of {count} boxes cannot go to shape {:?}", kept.dims())));
    };

    let mut corners = zeroed::<[f32; 4]>(count)?;
    list.read(corners.as_flattened_mut(), 4);
    let mut order = try_with_capacity(count)?;
    order.extend(scores.iter().zip(0..).map(|(&score, position)| u64::from(falling_rank(score)) << 32 | position));
    order.sort_unstable();

    let (mut rivals, mut positions) = (Rivals::new(classes.as_deref(), count)?, try_with_capacity(room.min(count))?);
    // An f32 is above the threshold if it is above the greatest f32 that is not.
    let nearest = threshold as f32;
    let threshold = if f64::from(nearest) > threshold { nearest.next_down() } else { nearest };
    for position in order.into_iter().map(|key| key as u32 as usize) {
        if positions.len() == room {
            break;
        } else if rivals.admit(position, corners[position], threshold) {
            positions.push(position as i64);
        }
    }
    MatrixMut::of(kept, None, Some(0), 0)?.part(0..1, 0..positions.len()).write(&positions, room);
    Ok(positions.len())
}

fn one_for_each<T: Number>(values: &View, name: &str, count: usize) -> Result<Vec<T>> {
    if values.dims() != [count] {
        return Err(argument(format!("{name} has shape {:?}, but {count} boxes need [{count}]", values.dims())));
    }
    let mut own = zeroed(count)?;
    Matrix::of(values, None, Some(0), 0)?.read(&mut own, count);
    Ok(own)
}

/// A key that rises as the score falls. NaN comes first, and the two zeros are equal.
fn falling_rank(score: f32) -> u32 {
    let bits = (score + 0.0).to_bits();
    match score {
        _ if score.is_nan() => 0,
        ..0.0 => bits,
        _ => i32::MAX as u32 - bits,
    }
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
