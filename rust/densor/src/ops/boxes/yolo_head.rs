//! How a YOLO model lays out its output, and what to tell a caller whose output is laid out otherwise.

use crate::engine::Matrix;
use crate::memory::View;
use crate::types::{Result, argument};
use std::ops::Range;

/// A layout of the numbers that a YOLO model gives for each anchor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum YoloHead {
    /// `[anchors, 5 + classes + extras]`: a box by its centre, an objectness, and a score for each class.
    V5,
    /// `[4 + classes + extras, anchors]`: a box by its centre, and a score for each class.
    V8,
    /// `[count, 6 + extras]`: a box by its corners, a score and a class.
    EndToEnd,
}

/// What the caller says that an output holds.
#[derive(Clone, Copy, Debug)]
pub struct YoloLayout {
    /// The order of an anchor's numbers.
    pub head: YoloHead,
    /// How many classes the model knows.
    pub classes: usize,
    /// How many numbers follow those of the detection itself.
    pub extras: usize,
}

impl YoloLayout {
    /// The numbers of an anchor before its extras.
    pub(super) fn own_numbers(self) -> usize {
        match self.head {
            YoloHead::V5 => 5 + self.classes,
            YoloHead::V8 => 4 + self.classes,
            YoloHead::EndToEnd => 6,
        }
    }

    /// The numbers of an anchor of which one must be above the confidence, if it is to stay.
    pub(super) fn gates(self) -> Range<usize> {
        if self.head == YoloHead::V8 { 4..4 + self.classes } else { 4..5 }
    }

    fn numbers(self) -> usize {
        self.own_numbers() + self.extras
    }

    /// The axis along which an anchor's numbers go.
    fn axis(self) -> usize {
        usize::from(self.head != YoloHead::V8)
    }

    /// One image's output, as a row for each anchor.
    pub(super) fn anchors<'a>(self, output: &View<'a>) -> Result<Matrix<'a>> {
        let dims = output.dims();
        let (&[rows, columns] | &[1, rows, columns]) = dims else {
            return Err(argument(format!(
                "output has shape {dims:?}, but must be one image's {}; take an image of a batch with output[i, ..]",
                self.shape()
            )));
        };
        if self.classes == 0 {
            return Err(argument("classes is 0, but a model has at least 1"));
        }
        if [rows, columns][self.axis()] != self.numbers() {
            let Self { head, classes, extras } = self;
            return Err(argument(format!(
                "output has shape {dims:?}, but YoloHead.{head:?} with {classes} classes and {extras} extras is {}{}",
                self.shape(),
                self.advice([rows, columns])
            )));
        }
        let first = dims.len() - 2;
        Matrix::of(output, Some(first + 1 - self.axis()), Some(first + self.axis()), 0)
    }

    fn shape(self) -> String {
        let numbers = self.numbers();
        if self.axis() == 0 { format!("[{numbers}, anchors]") } else { format!("[anchors, {numbers}]") }
    }

    /// The arguments that would fit these sizes. An exact fit is named alone, since enough extras make almost anything fit.
    fn advice(self, sizes: [usize; 2]) -> String {
        let heads = [YoloHead::V5, YoloHead::V8, YoloHead::EndToEnd].map(|head| Self { head, ..self });
        if let Some(other) = heads.iter().find(|other| sizes[other.axis()] == other.numbers()) {
            return format!("; YoloHead.{:?} fits it", other.head);
        }
        if sizes[1 - self.axis()] == self.numbers() {
            return "; it fits after Transpose(-1, -2)".into();
        }
        let mut fits = Vec::new();
        for other in heads {
            let (head, size, anchors) = (other.head, sizes[other.axis()], sizes[1 - other.axis()]);
            if head != self.head && size > anchors {
                continue;
            }
            if let Some(extras) = size.checked_sub(other.own_numbers()) {
                fits.push(format!("YoloHead.{head:?} with extras: {extras}"));
            }
            if let Some(classes @ 1..) = (size + self.classes).checked_sub(other.numbers())
                && head != YoloHead::EndToEnd
            {
                fits.push(format!("YoloHead.{head:?} with classes: {classes}"));
            }
        }
        if fits.is_empty() { String::new() } else { format!("; it fits {}", fits.join(", or ")) }
    }
}
