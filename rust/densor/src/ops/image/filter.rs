//! The antialiasing filters of torchvision and Pillow, with their order of operations.

use std::f64::consts::PI;

/// How a pixel's weight falls with its distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants are the libraries' names")]
pub enum Filter {
    Bilinear,
    Bicubic,
    Lanczos,
}

impl Filter {
    /// The distance at which the weight falls to zero.
    pub(super) fn radius(self) -> f64 {
        match self {
            Self::Bilinear => 1.0,
            Self::Bicubic => 2.0,
            Self::Lanczos => 3.0,
        }
    }

    /// Replaces each distance by its weight.
    #[inline(always)]
    pub(super) fn weigh(self, distances: &mut [f64]) {
        match self {
            Self::Bilinear => distances.iter_mut().for_each(|x| *x = triangle(x.abs())),
            Self::Bicubic => distances.iter_mut().for_each(|x| *x = cubic(x.abs())),
            Self::Lanczos => distances.iter_mut().for_each(|x| *x = lanczos(x.abs())),
        }
    }
}

#[inline(always)]
fn triangle(x: f64) -> f64 {
    if x < 1.0 { 1.0 - x } else { 0.0 }
}

#[inline(always)]
fn cubic(x: f64) -> f64 {
    let (near, far) = ((1.5 * x - 2.5) * x * x + 1.0, (((x - 5.0) * x + 8.0) * x - 4.0) * -0.5);
    let beyond_one = if x < 2.0 { far } else { 0.0 };
    if x < 1.0 { near } else { beyond_one }
}

/// `sinc(x) * sinc(x / 3)`. It is within a few ulp of the libraries', and a weight keeps 22 bits at most.
#[inline(always)]
fn lanczos(x: f64) -> f64 {
    let third = sine(if x < 1.5 { x } else { 3.0 - x } * (PI / 3.0));
    let whole = third * (3.0 - 4.0 * third * third);
    let inside = if x == 0.0 { 1.0 } else { whole * third / (x * x * (PI * PI / 3.0)) };
    if x < 3.0 { inside } else { 0.0 }
}

/// Taylor's series, to the last bit of f64 up to a quarter turn. The platform's sine differs between machines.
#[inline(always)]
fn sine(x: f64) -> f64 {
    const TERMS: [f64; 11] = {
        let (mut terms, mut n) = ([1.0; 11], 1);
        while n < terms.len() {
            terms[n] = -terms[n - 1] / (2 * n * (2 * n + 1)) as f64;
            n += 1;
        }
        terms
    };
    x * TERMS.iter().rev().fold(0.0, |sum, term| sum * (x * x) + term)
}
