//! Drawing on an image, in place.

use crate::listing::listing;
use crate::read::{self, Descriptor, items, malformed};
use crate::status::{Status, guard};
use densor::raw::ops::draw;
use interoptopus::ffi;

listing!(densor_draw_boxes, densor_draw_labelled_boxes, densor_draw_masks, densor_draw_labels, densor_draw_points);

/// Outlines xyxy boxes.
#[ffi]
pub unsafe fn densor_draw_boxes(image: *const Descriptor, boxes: *const Descriptor) -> Status {
    guard(|| unsafe { draw::draw_boxes(&read::view_mut(image)?, &read::view(boxes)?, None) })
}

/// Outlines xyxy boxes, and labels them. The text is the labels' UTF-8 end to end, and the lengths count their bytes.
#[ffi]
pub unsafe fn densor_draw_labelled_boxes(
    image: *const Descriptor,
    boxes: *const Descriptor,
    text: *const u8,
    lengths: *const u32,
    label_count: usize,
) -> Status {
    guard(|| unsafe {
        let lengths = items(lengths, label_count)?.iter().map(|&length| length as usize);
        let mut text = items(text, lengths.clone().sum())?;
        let labels = lengths.map(|length| str::from_utf8(text.split_off(..length)?).ok());
        let labels: Vec<_> = labels.collect::<Option<_>>().ok_or_else(|| malformed("a label that is not UTF-8"))?;
        draw::draw_boxes(&read::view_mut(image)?, &read::view(boxes)?, Some(&labels))
    })
}

/// Tints the pixels of each mask.
#[ffi]
pub unsafe fn densor_draw_masks(image: *const Descriptor, masks: *const Descriptor, opacity: f64) -> Status {
    guard(|| unsafe { draw::draw_masks(&read::view_mut(image)?, &read::view(masks)?, opacity) })
}

/// Tints each pixel by its label.
#[ffi]
pub unsafe fn densor_draw_labels(image: *const Descriptor, labels: *const Descriptor, opacity: f64) -> Status {
    guard(|| unsafe { draw::draw_labels(&read::view_mut(image)?, &read::view(labels)?, opacity) })
}

/// Draws key points, and lines between some. The ends are two points' numbers for each line.
#[ffi]
pub unsafe fn densor_draw_points(
    image: *const Descriptor,
    points: *const Descriptor,
    ends: *const i32,
    end_count: usize,
) -> Status {
    guard(|| unsafe {
        draw::draw_points(&read::view_mut(image)?, &read::view(points)?, items(ends, end_count)?.as_chunks().0)
    })
}
