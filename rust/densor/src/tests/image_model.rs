//! Resizing and preprocessing on whole arrays, one step after another and one value at a time.

use crate::ops::image::{Anchor, Crop, Filter, Padding, Plan, Resampling};
use ndarray::{Array3, s};
use std::f64::consts::PI;

/// `[height, width, channels]`.
pub type Image = Array3<f64>;

fn weight(filter: Filter, x: f64) -> f64 {
    let sinc = |x: f64| if x == 0.0 { 1.0 } else { (PI * x).sin() / (PI * x) };
    match (filter, x.abs()) {
        (Filter::Bilinear, x) if x < 1.0 => 1.0 - x,
        (Filter::Bicubic, x) if x < 1.0 => (1.5 * x - 2.5) * x * x + 1.0,
        (Filter::Bicubic, x) if x < 2.0 => (((x - 5.0) * x + 8.0) * x - 4.0) * -0.5,
        (Filter::Lanczos, x) if x < 3.0 => sinc(x) * sinc(x / 3.0),
        _ => 0.0,
    }
}

/// For each new pixel, its source pixels and their weights.
fn antialiased(filter: Filter, old: usize, new: usize) -> Vec<Vec<(usize, f64)>> {
    let scale = old as f64 / new as f64;
    let reach = scale.max(1.0) * [1.0, 2.0, 3.0][filter as usize];
    Vec::from_iter((0..new).map(|pixel| {
        let centre = (pixel as f64 + 0.5) * scale;
        let window = (centre - reach + 0.5) as usize..((centre + reach + 0.5) as usize).min(old);
        let weigh = |tap: usize| weight(filter, (tap as f64 - centre + 0.5) * (1.0 / scale.max(1.0)));
        let total: f64 = window.clone().map(weigh).sum();
        window.map(|tap| (tap, weigh(tap) / total)).collect()
    }))
}

/// Resizes one axis to `new`. `value` takes a new position and a reader of the old line.
fn along(image: &Image, axis: usize, new: usize, value: impl Fn(usize, &dyn Fn(usize) -> f64) -> f64) -> Image {
    let (height, width, channels) = image.dim();
    match axis {
        0 => Image::from_shape_fn((new, width, channels), |(y, x, c)| value(y, &|at| image[[at, x, c]])),
        _ => Image::from_shape_fn((height, new, channels), |(y, x, c)| value(x, &|at| image[[y, at, c]])),
    }
}

fn pass(image: Image, axis: usize, new: usize, resampling: Resampling, on_floats: bool) -> Image {
    let old = image.shape()[axis];
    match resampling {
        _ if old == new => image,
        Resampling::Torch(filter) | Resampling::Pillow(filter) => {
            let taps = antialiased(filter, old, new);
            let largest = taps.iter().flatten().fold(0.0, |most, tap| tap.1.max(most));
            let fits =
                |bits: &i32| resampling == Resampling::Pillow(filter) || 0.5 + largest * 2f64.powi(*bits) < 32768.0;
            let unit = 2f64.powi((1..=22).rev().find(fits).unwrap());
            along(&image, axis, new, |pixel, line| {
                let sum =
                    |fixed: &dyn Fn(f64) -> f64| taps[pixel].iter().map(|&(at, by)| line(at) * fixed(by)).sum::<f64>();
                if on_floats {
                    sum(&|by| by)
                } else {
                    (sum(&|by| (by * unit).round()) / unit + 0.5).floor().clamp(0.0, 255.0)
                }
            })
        }
        _ => along(&image, axis, new, |pixel, line| {
            line((((pixel as f64 + 0.5) * f64::from(old as f32 / new as f32)) as f32 as usize).min(old - 1))
        }),
    }
}

fn opencv_pass(image: &Image, axis: usize, new: usize) -> Image {
    let old = image.shape()[axis];
    along(image, axis, new, |pixel, line| {
        let mut at = ((pixel as f64 + 0.5) * (1.0 / (new as f64 / old as f64)) - 0.5) as f32;
        if axis == 1 {
            at = at.clamp(0.0, (old - 1) as f32);
        }
        let part = at - at.floor();
        let term = |step: f32, weight: f32| {
            line(((at.floor() + step) as usize).min(old - 1)) * f64::from((weight * 2048.0).round_ties_even())
        };
        let (first, second) = (term(0.0, 1.0 - part), term(1.0, part));
        match axis {
            1 => ((first + second) / 16.0).floor(),
            _ => (((first / 65536.0).floor() + (second / 65536.0).floor() + 2.0) / 4.0).floor(),
        }
    })
}

/// Each channel on its own.
fn resize_channels(image: Image, size: [usize; 2], resampling: Resampling, on_floats: bool) -> Image {
    let [rows_lost, columns_lost] = [0, 1].map(|axis| image.shape()[axis] as isize - size[axis] as isize);
    let axes = match resampling {
        Resampling::OpenCvLinear => return opencv_pass(&opencv_pass(&image, 1, size[1]), 0, size[0]),
        Resampling::Pillow(_) if rows_lost > 0 && rows_lost > 2 * columns_lost => [0, 1],
        _ => [1, 0],
    };
    axes.into_iter().fold(image, |image, axis| pass(image, axis, size[axis], resampling, on_floats))
}

/// `rule` of each colour and its alpha, if there is one.
fn with_alpha(image: &Image, rule: impl Fn(f64, f64) -> f64) -> Image {
    let last = image.dim().2 - 1;
    Image::from_shape_fn(image.dim(), |(y, x, c)| match last {
        1 | 3 if c < last => rule(image[[y, x, c]], image[[y, x, last]]),
        _ => image[[y, x, c]],
    })
}

pub fn resize(image: &Image, size: [usize; 2], resampling: Resampling) -> Image {
    if !matches!(resampling, Resampling::Pillow(_)) || image.shape()[..2] == size {
        return resize_channels(image.clone(), size, resampling, false);
    }
    let weighed = with_alpha(image, |colour, alpha| (colour * alpha / 255.0).round());
    with_alpha(&resize_channels(weighed, size, resampling, false), |colour, alpha| {
        if alpha == 0.0 { colour } else { (255.0 * colour / alpha).floor().min(255.0) }
    })
}

/// A window of this size whose corner lies at `start` on the image.
fn window(image: &Image, start: [isize; 2], size: [usize; 2], outside: impl Fn(usize) -> f64) -> Image {
    Image::from_shape_fn((size[0], size[1], 3), |(y, x, c)| {
        let at = [y.wrapping_add_signed(start[0]), x.wrapping_add_signed(start[1]), c];
        image.get(at).copied().unwrap_or_else(|| outside(c))
    })
}

fn cropped(image: Image, crop: &Crop, fill: [u8; 3]) -> Image {
    let size = [0, 1].map(|axis| {
        let mut size = crop.size[axis];
        while crop.stride > 0 && size >= image.shape()[axis] + crop.stride {
            size -= crop.stride;
        }
        size
    });
    let start = [0, 1].map(|axis| match (crop.anchor, (image.shape()[axis] as f64 - size[axis] as f64) / 2.0) {
        (Anchor::Start, _) => 0,
        (Anchor::CentreTiesToEven, half) if half > 0.0 => half.round_ties_even() as isize,
        (_, half) => half as isize,
    });
    window(&image, start, size, |channel| fill[channel].into())
}

/// The input for one image that the plan resizes to `resized`, with zeros up to the size of its batch.
pub fn preprocess(plan: &Plan, image: &Image, resized: [usize; 2], batch: [usize; 2]) -> Image {
    let on_white = with_alpha(image, |colour, alpha| ((colour * alpha + 255.0 * (255.0 - alpha)) / 255.0).round());
    let (height, width, channels) = image.dim();
    let colour = |c: usize| {
        if channels < 3 {
            0
        } else if plan.bgr {
            2 - c
        } else {
            c
        }
    };
    let rgb = Image::from_shape_fn((height, width, 3), |(y, x, c)| on_white[[y, x, colour(c)]]);

    let resized = resize_channels(rgb, resized, plan.resampling, plan.resizes_floats);
    let mut framed = plan.crops.iter().flatten().fold(resized, |image, crop| cropped(image, crop, plan.fill));
    for c in 0..3 {
        framed.slice_mut(s![.., .., c]).mapv_inplace(|x| ((x as f32 - plan.offsets[c]) / plan.divisors[c]).into());
    }
    match plan.padding {
        Padding::MirroredPastMultiple => [0, 1].into_iter().fold(framed, |image, axis| {
            let old = image.shape()[axis];
            along(&image, axis, batch[axis], |at, line| line((0..old).chain((0..old).rev()).cycle().nth(at).unwrap()))
        }),
        Padding::CentredToMultiple => window(
            &framed,
            [0, 1].map(|axis| (framed.shape()[axis] as isize - batch[axis] as isize) / 2),
            batch,
            |_| 0.0,
        ),
        Padding::None | Padding::ToSize | Padding::ToLargest => window(&framed, [0, 0], batch, |_| 0.0),
    }
}
