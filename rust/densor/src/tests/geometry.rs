//! Warps, camera frames, regions and drawing, in layouts whose buffers end where their elements do.

use super::model::Bits;
use super::test_tensor::TestTensor;
use super::{at_every_setting, for_cases};
use crate::memory::Item;
use crate::ops::colour::{YuvEncoding, yuv_to_rgb};
use crate::ops::draw::{draw_boxes, draw_masks, draw_points};
use crate::ops::geometry::{invert, warp};
use crate::ops::regions::regions;
use crate::tuning::WARP_COLUMNS;
use crate::types::DType;
use fastrand::Rng;
use ndarray::{Array, Array1, Array2, Array3, ArrayD, Dimension, array};

const BYTES: Item = Item::Number(DType::U8);

/// Tiny sizes, some on either side of a vector, and one of two tiles.
fn sizes() -> impl Iterator<Item = [usize; 2]> {
    let sizes = [[1, 1], [1, 2], [2, 1], [2, 2], [3, 31], [33, 4], [5, 64], [6, 65], [3, WARP_COLUMNS + 1]];
    sizes.into_iter().cycle().take(8 * sizes.len())
}

fn doubles<D: Dimension>(rng: &mut Rng, values: &Array<f64, D>) -> TestTensor {
    TestTensor::holding(rng, DType::F64, &values.mapv(|it| it.to_bits().into()).into_dyn())
}

/// Asserts that the bytes are these values, rounded but for a little, and that no other byte changed.
fn check_rounded(result: &TestTensor, exact: &Array3<f64>) {
    let bytes = result.elements();
    for (&byte, (index, exact)) in bytes.iter().zip(exact.indexed_iter()) {
        assert!((byte as f64 - exact.clamp(0.0, 255.0)).abs() < 0.6, "{byte} at {index:?}, not {exact}");
    }
    result.check(&bytes);
}

#[test]
fn a_warp_samples_bilinearly() {
    for_cases(sizes(), |rng, &[height, width]| {
        let (dims, fill) = ([rng.usize(1..9), rng.usize(1..9), rng.usize(1..=4)], rng.u8(..));
        let image = TestTensor::input(rng, BYTES, &dims);
        let reach = [[8.0, 3.0, 1.0], [3.0, 8.0, 1.0], [0.3, 0.3, 0.2]];
        let mut back = Array2::from_shape_fn((3, 3), |(i, j)| (rng.f64() - 0.3) * reach[i][j]);
        back /= &array![width as f64, height as f64, 1.0];
        back[[2, 2]] += 1.0;
        let matrix = TestTensor::output(rng, Item::Number(DType::F64), &[3, 3]);
        invert(&doubles(rng, &back).view(), matrix.destination()).unwrap();

        let pixels = image.elements();
        let exact = Array3::from_shape_fn((height, width, dims[2]), |(row, column, channel)| {
            let at = back.rows().into_iter().map(|it| it[0] * column as f64 + it[1] * row as f64 + it[2]);
            let at: Array1<f64> = at.collect();
            let (x, y) = (at[0] / at[2], at[1] / at[2]);
            let share = |(i, j): (usize, usize)| {
                let weight = (1.0 - (y - i as f64).abs()).max(0.0) * (1.0 - (x - j as f64).abs()).max(0.0);
                weight * (pixels[[i, j, channel]] as f64 - f64::from(fill))
            };
            f64::from(fill) + ndarray::indices((dims[0], dims[1])).into_iter().map(share).sum::<f64>()
        });
        let result = TestTensor::output(rng, BYTES, exact.shape());
        at_every_setting(|| {
            warp(&image.view(), &matrix.view(), [height, width], fill, result.destination()).unwrap();
            check_rounded(&result, &exact);
        });
    });
}

#[test]
fn a_frame_follows_the_standard() {
    for_cases(sizes(), |rng, &[height, width]| {
        let halves = [height.div_ceil(2), width.div_ceil(2)];
        let planes = [[height, width], halves, halves].map(|dims| TestTensor::input(rng, BYTES, &dims));
        let [y, u, v] = planes.each_ref().map(|plane| plane.elements().mapv(|it| it as f64));
        let exact = Array3::from_shape_fn((height, width, 3), |(i, j, channel)| {
            let (u, v) = (u[[i / 2, j / 2]] - 128.0, v[[i / 2, j / 2]] - 128.0);
            (y[[i, j]] - 16.0).max(0.0) * 1.16438 + [1.79274 * v, -0.21325 * u - 0.53291 * v, 2.1124 * u][channel]
        });
        let result = TestTensor::output(rng, BYTES, exact.shape());
        let [y, u, v] = planes.each_ref().map(TestTensor::view);
        at_every_setting(|| {
            yuv_to_rgb(&y, &u, &v, YuvEncoding::BT709, result.destination()).unwrap();
            check_rounded(&result, &exact);
        });
    });
}

#[test]
fn regions_are_what_a_flood_fills() {
    for_cases(sizes(), |rng, &[height, width]| {
        let density = rng.f64();
        let truths = ArrayD::from_shape_simple_fn(&[height, width][..], || Bits::from(rng.f64() < density));
        let (mut expected, mut count) = (truths.mapv(|_| 0), 0);
        for seed in ndarray::indices((height, width)) {
            let mut waiting = vec![[seed.0, seed.1]];
            count += Bits::from(truths[waiting[0]] == 1 && expected[waiting[0]] == 0);
            while let Some(at @ [i, j]) = waiting.pop() {
                if truths.get(at) == Some(&1) && expected[at] == 0 {
                    expected[at] = count;
                    waiting.extend((0..9).map(|it| [(i + it / 3).wrapping_sub(1), (j + it % 3).wrapping_sub(1)]));
                }
            }
        }
        let mask = TestTensor::holding(rng, DType::Bool, &truths);
        let [labels, boxes, areas] = [&[height, width][..], &[count as usize, 4], &[count as usize]]
            .map(|dims| TestTensor::output(rng, Item::Number(DType::I32), dims));
        at_every_setting(|| {
            regions(&mask.view(), labels.destination(), boxes.destination(), areas.destination()).unwrap();
            labels.check(&expected);
        });
    });
}

#[test]
fn drawing_stays_within_its_image() {
    for_cases(sizes(), |rng, &[height, width]| {
        let channels = rng.usize(1..=4);
        let image = TestTensor::output(rng, BYTES, &[height, width, channels]);
        let masks = TestTensor::input(rng, Item::Number(DType::Bool), &[2, height, width]);
        let points = TestTensor::input(rng, Item::Number(DType::F32), &[2, 3, 2]);
        let corners = Array2::from_shape_simple_fn((2, 4), || (rng.f64() - 0.3) * 40.0);
        let boxes = doubles(rng, &corners);
        let mut first = None;
        at_every_setting(|| {
            draw_boxes(&image.view_mut(), &boxes.view(), Some(&["Ł 0.5", "g"])).unwrap();
            draw_points(&image.view_mut(), &points.view(), &[[0, 1], [2, 1]]).unwrap();
            draw_masks(&image.view_mut(), &masks.view(), 0.3).unwrap();
            image.check(first.get_or_insert_with(|| image.elements()));
        });
    });
}
