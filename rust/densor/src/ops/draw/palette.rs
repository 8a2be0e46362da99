//! Colours that are easy to tell apart, and which label gets which.

use super::canvas::Colour;
use crate::ops::colour::luma;
use std::collections::BTreeMap;

/// The colours that a label's text can choose. They are few, so that any two differ clearly.
const CHOSEN_BY_TEXT: usize = 12;

/// Each hue is a golden angle past the last, and so far from all the earlier ones. Hues that still come close are 5, 8
/// or 13 numbers apart, and so differ in tone.
pub fn colour(number: usize) -> Colour {
    const GOLDEN_TURN: f64 = 0.381_966_011_250_105;
    const FIRST_HUE: f64 = 0.6;
    let (least, most) = [(16.0, 255.0), (80.0, 255.0), (0.0, 200.0)][number % 3];
    let sextant = (FIRST_HUE + number as f64 * GOLDEN_TURN).fract() * 6.0;
    [0.0, 2.0, 4.0].map(|peak: f64| {
        let distance = 3.0 - ((sextant - peak).abs() - 3.0).abs();
        (least + (most - least) * (2.0 - distance).clamp(0.0, 1.0)) as u8
    })
}

/// Black or white, whichever is easier to read on `background`.
pub fn legible_on(background: Colour) -> Colour {
    if luma(background) > 130 { [0; 3] } else { [255; 3] }
}

/// A colour for each class among some labels.
pub struct ClassColours<'a>(BTreeMap<&'a str, usize>);

impl<'a> ClassColours<'a> {
    /// A class's name chooses its colour, which so stays from frame to frame, unless another class here has taken it.
    pub fn of(labels: &[&'a str]) -> Self {
        let mut numbers = BTreeMap::new();
        for label in labels {
            numbers.insert(class_of(label), 0);
        }
        let mut taken = [false; CHOSEN_BY_TEXT];
        for (rank, (class, number)) in numbers.iter_mut().enumerate() {
            let hash = class.bytes().fold(0, |hash, byte| (hash * 257 + usize::from(byte)) % 65_521);
            let free = (hash..hash + CHOSEN_BY_TEXT).map(|it| it % CHOSEN_BY_TEXT).find(|&it| !taken[it]);
            *number = free.inspect(|&it| taken[it] = true).unwrap_or(rank);
        }
        Self(numbers)
    }

    pub fn get(&self, label: &str) -> Colour {
        colour(self.0[class_of(label)])
    }
}

/// A label without a last word that is a score, such as `0.98` or `(98%)`.
fn class_of(label: &str) -> &str {
    let (class, last) = label.rsplit_once(' ').unwrap_or(("", label));
    let is_score = last.contains(['.', ',', '%']) && !last.contains(char::is_alphabetic);
    if is_score { class } else { label }
}
