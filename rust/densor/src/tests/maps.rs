//! Resizing maps, against sums in f64 at exact positions, and labels, against the resized maps themselves.

use super::model::Bits;
use super::test_tensor::TestTensor;
use super::{any_dtype, at_every_setting, for_cases};
use crate::memory::Item;
use crate::ops::maps::{Interpolation, PictureAxis, interpolate, labels_to_source, maps_to_source};
use crate::tuning::{BLOCK_ELEMENTS, LABEL_COLUMNS, LABEL_ROWS, LABEL_SOURCE_COLUMNS};
use crate::types::DType;
use fastrand::Rng;
use ndarray::{Array3, ArrayD, Ix3};

const F32: Item = Item::Number(DType::F32);

/// Old and new heights and widths: small ones, and ones past each size of a strip or a band.
fn sizes() -> Vec<[usize; 4]> {
    let mut rng = Rng::with_seed(super::seed());
    let mut sizes: Vec<_> = (0..60).map(|case| [(); 4].map(|()| rng.usize(1..3 + case / 2))).collect();
    sizes.extend([[5, 7, 5, 7], [9, 20, LABEL_ROWS + 3, 2 * LABEL_COLUMNS + 1], [70, 30, 9, 4]]);
    sizes.extend([[2, 2 * LABEL_SOURCE_COLUMNS + 9, 3, 40], [3, 30, 2, BLOCK_ELEMENTS + 1]]);
    sizes
}

fn holding(rng: &mut Rng, values: &Array3<f32>) -> TestTensor {
    TestTensor::holding(rng, DType::F32, &values.mapv(|value| Bits::from(value.to_bits())).into_dyn())
}

fn floats(tensor: &TestTensor) -> Array3<f64> {
    tensor.values().mapv(|value| value.float()).into_dimensionality::<Ix3>().unwrap()
}

fn assert_near(result: &TestTensor, expected: &Array3<f64>) {
    // A position among a thousand columns is rounded to 1e-4 in f32.
    let error = (floats(result) - expected).iter().fold(0.0, |worst: f64, error| error.abs().max(worst));
    assert!(error < 1e-3 && !floats(result).iter().any(|value| value.is_nan()), "off by {error}");
    result.check(&result.elements());
}

/// The weight of an element at this distance.
fn weight(mode: Interpolation, distance: f64) -> f64 {
    let x = distance.abs();
    match mode {
        Interpolation::Bilinear => (1.0 - x).max(0.0),
        _ if x < 1.0 => 1.25 * x.powi(3) - 2.25 * x.powi(2) + 1.0,
        _ if x < 2.0 => -0.75 * (x.powi(3) - 5.0 * x.powi(2) + 8.0 * x - 4.0),
        _ => 0.0,
    }
}

/// The elements around a position, kept within `first` and `last`, with their weights.
fn around(mode: Interpolation, position: f64, first: usize, last: usize) -> [(usize, f64); 4] {
    let neighbours = [-1.0, 0.0, 1.0, 2.0].map(|step| position.floor() + step);
    neighbours.map(|at| ((at as usize).clamp(first, last), weight(mode, at - position)))
}

fn weighted_sums(maps: &Array3<f32>, [rows, columns]: [Vec<[(usize, f64); 4]>; 2]) -> Array3<f64> {
    Array3::from_shape_fn([maps.dim().0, rows.len(), columns.len()], |(map, row, column)| {
        let along =
            |y: usize| columns[column].iter().map(|&(x, weight)| weight * f64::from(maps[[map, y, x]])).sum::<f64>();
        rows[row].iter().map(|&(y, weight)| weight * along(y)).sum()
    })
}

fn any_picture(rng: &mut Rng, size: usize) -> PictureAxis {
    let (resized, padding) = (rng.usize(1..40), if rng.bool() { 0 } else { rng.usize(..20) });
    PictureAxis { size, resized, before: rng.usize(..=padding), input: resized + padding }
}

#[test]
fn interpolate_gives_weighted_sums() {
    for_cases(sizes(), |rng, &[old_height, old_width, height, width]| {
        let maps = Array3::from_shape_simple_fn([rng.usize(..3), old_height, old_width], || rng.f32());
        let (mode, align) = ([Interpolation::Bilinear, Interpolation::Bicubic][rng.usize(..2)], rng.bool());
        let taps = [(old_height, height), (old_width, width)].map(|(old, new)| {
            let position = |i: f64| match align {
                true => i * (old - 1) as f64 / (new - 1).max(1) as f64,
                false => (i + 0.5) * old as f64 / new as f64 - 0.5,
            };
            (0..new).map(|i| around(mode, position(i as f64), 0, old - 1)).collect()
        });
        let (input, expected) = (holding(rng, &maps), weighted_sums(&maps, taps));
        let result = TestTensor::output(rng, F32, expected.shape());
        at_every_setting(|| {
            interpolate(&input.view(), [height, width], mode, align, result.destination()).unwrap();
            assert_near(&result, &expected);
        });
    });
}

#[test]
fn nearest_moves_the_bits_of_every_dtype() {
    for_cases(sizes(), |rng, &[old_height, old_width, height, width]| {
        let dtype = any_dtype(rng);
        let maps = TestTensor::input(rng, Item::Number(dtype), &[2, old_height, old_width]);
        let nearest = |i: usize, old: usize, new: usize| match dtype == DType::F64 && height + width > 128 {
            true => (i as f64 * (old as f64 / new as f64)) as f32 as usize,
            false => (i as f32 * (old as f32 / new as f32)) as usize,
        };
        let elements = maps.elements().mapv(|bits| if dtype == DType::Bool { bits.min(1) } else { bits });
        let expected = ArrayD::from_shape_fn(&[2, height, width][..], |at| {
            elements[[at[0], nearest(at[1], old_height, height), nearest(at[2], old_width, width)]]
        });
        let result = TestTensor::output(rng, maps.item, expected.shape());
        at_every_setting(|| {
            interpolate(&maps.view(), [height, width], Interpolation::Nearest, false, result.destination()).unwrap();
            result.check(&expected);
        });
    });
}

#[test]
fn maps_go_back_to_where_the_photograph_lay() {
    for_cases(sizes(), |rng, &[old_height, old_width, height, width]| {
        let maps = Array3::from_shape_simple_fn([2, old_height, old_width], || rng.f32());
        let picture = [any_picture(rng, height), any_picture(rng, width)];
        let taps = [(old_height, picture[0]), (old_width, picture[1])].map(|(old, it)| {
            let (first, last) = (it.before * old / it.input, ((it.before + it.resized) * old).div_ceil(it.input) - 1);
            let in_input = |i: usize| it.before as f64 + (i as f64 + 0.5) * it.resized as f64 / it.size as f64;
            let position = |i: usize| in_input(i) * old as f64 / it.input as f64 - 0.5;
            (0..it.size).map(|i| around(Interpolation::Bilinear, position(i), first, last)).collect()
        });
        let (input, expected) = (holding(rng, &maps), weighted_sums(&maps, taps));
        let result = TestTensor::output(rng, F32, expected.shape());
        at_every_setting(|| {
            maps_to_source(&input.view(), picture, result.destination()).unwrap();
            assert_near(&result, &expected);
        });
    });
}

/// Noise, smooth maps that rule most classes out, ties to within a few ulps, or any of those with extreme values.
fn any_logits(rng: &mut Rng, dims: [usize; 3]) -> Array3<f32> {
    const EXTREMES: [f32; 6] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MIN, f32::MAX, -0.0];
    let (kind, extreme) = (rng.u8(..3), rng.u8(..4) == 0);
    let scale = [1.0, -1.0, 1e30, 1e-40][rng.usize(..4)];
    Array3::from_shape_fn(dims, |(class, y, x)| match kind {
        _ if extreme && rng.u8(..60) == 0 => EXTREMES[rng.usize(..EXTREMES.len())],
        0 => scale * rng.f32(),
        1 => scale * (class as f32 + 0.1 * y as f32 + 0.05 * x as f32).sin(),
        _ => scale * f32::from_bits(1.7f32.to_bits() + class as u32 / 2),
    })
}

#[test]
fn labels_are_the_first_greatest_of_the_resized_maps() {
    for_cases([sizes(), sizes()].concat(), |rng, &[old_height, old_width, height, width]| {
        let classes = rng.usize(1..9);
        let logits = any_logits(rng, [classes, old_height, old_width]);
        let (logits, picture) = (holding(rng, &logits), [any_picture(rng, height), any_picture(rng, width)]);
        let maps = TestTensor::row_major(rng, F32, &[classes, height, width]);
        maps_to_source(&logits.view(), picture, maps.destination()).unwrap();
        let expected = floats(&maps).map_axis(ndarray::Axis(0), |values| {
            let greatest = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            let first_nan = values.iter().position(|value| value.is_nan());
            first_nan.or(values.iter().position(|&value| value == greatest)).unwrap() as Bits
        });
        let (labels, expected) =
            (TestTensor::output(rng, Item::Number(DType::I32), &[height, width]), expected.into_dyn());
        at_every_setting(|| {
            labels_to_source(&logits.view(), picture, labels.destination()).unwrap();
            labels.check(&expected);
        });
    });
}
