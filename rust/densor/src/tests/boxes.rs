//! Boxes, points and detections, against loops over plain lists.

use super::model::Bits;
use super::test_tensor::TestTensor;
use super::{at_every_setting, for_cases};
use crate::memory::{Item, Output};
use crate::ops::boxes::{self, BoxFormat, Detections, SourceAxis, YoloHead, YoloLayout, YoloLimits};
use crate::tuning::{BLOCK_ELEMENTS, IOU_COLUMNS, YOLO_ANCHORS};
use crate::types::DType;
use fastrand::Rng;
use ndarray::ArrayD;

type Corners = [f32; 4];

fn counts() -> impl Iterator<Item = usize> {
    (0..40).chain([IOU_COLUMNS + 1, BLOCK_ELEMENTS / 4 + 1, 2 * YOLO_ANCHORS + 1])
}

/// Whole numbers, so that every sum is exact and many values tie. A few are NaN.
fn any_number(rng: &mut Rng, below: u8) -> f32 {
    if rng.u8(..) == 0 { f32::NAN } else { rng.u8(..below).into() }
}

fn any_boxes(rng: &mut Rng, count: usize) -> Vec<Corners> {
    let any_box = |_| {
        let [x, y, width, height] = [(); 4].map(|()| any_number(rng, 30));
        [x, y, x + width + 3.0, y + height]
    };
    (0..count).map(any_box).collect()
}

fn floats(dims: &[usize], values: &[f32]) -> ArrayD<Bits> {
    ArrayD::from_shape_vec(dims, values.iter().map(|value| value.to_bits().into()).collect()).unwrap()
}

fn longs(values: impl IntoIterator<Item = usize>) -> ArrayD<Bits> {
    ndarray::Array1::from_iter(values.into_iter().map(|value| value as Bits)).into_dyn()
}

fn holding(rng: &mut Rng, dims: &[usize], values: &[f32]) -> TestTensor {
    TestTensor::holding(rng, DType::F32, &floats(dims, values))
}

fn check(rng: &mut Rng, dtype: DType, expected: &ArrayD<Bits>, call: impl Fn(Output) -> crate::Result<()>) {
    let result = TestTensor::output(rng, Item::Number(dtype), expected.shape());
    at_every_setting(|| {
        call(result.destination()).unwrap();
        result.check(expected);
    });
}

fn overlap(a: Corners, b: Corners) -> f32 {
    let shared = (a[2].min(b[2]) - a[0].max(b[0])).max(0.0) * (a[3].min(b[3]) - a[1].max(b[1])).max(0.0);
    shared / ((a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - shared)
}

/// The positions that stay.
fn suppressed(boxes: &[Corners], scores: &[f32], classes: &[usize], threshold: f64) -> Vec<usize> {
    let mut order: Vec<_> = (0..boxes.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let mut kept: Vec<usize> = Vec::new();
    for i in order {
        if !kept.iter().any(|&k| classes[k] == classes[i] && f64::from(overlap(boxes[k], boxes[i])) > threshold) {
            kept.push(i);
        }
    }
    kept
}

#[test]
fn convert_gives_centres_and_sizes() {
    for_cases(counts(), |rng, &count| {
        let corners = any_boxes(rng, count);
        let centred = corners.iter().flat_map(|&[x1, y1, x2, y2]| [(x1 + x2) / 2.0, (y1 + y2) / 2.0, x2 - x1, y2 - y1]);
        let expected = floats(&[count, 4], &centred.collect::<Vec<_>>());
        let given = holding(rng, &[count, 4], corners.as_flattened());
        check(rng, DType::F32, &expected, |to| boxes::convert(&given.view(), BoxFormat::Xyxy, BoxFormat::Cxcywh, to));
    });
}

#[test]
fn iou_is_that_of_each_pair() {
    for_cases(counts(), |rng, &count| {
        let mut sizes = [count, rng.usize(..40)];
        rng.shuffle(&mut sizes);
        let [first, second] = sizes.map(|count| any_boxes(rng, count));
        let pairs: Vec<_> = first.iter().flat_map(|&a| second.iter().map(move |&b| overlap(a, b))).collect();
        let [first, second] = [first, second].map(|it| holding(rng, &[it.len(), 4], it.as_flattened()));
        check(rng, DType::F32, &floats(&sizes, &pairs), |to| boxes::iou(&first.view(), &second.view(), to));
    });
}

#[test]
fn nms_keeps_what_no_better_box_overlaps() {
    for_cases(counts(), |rng, &count| {
        let (threshold, most, kinds) = (rng.f64(), rng.usize(..=2 * count), rng.usize(1..4));
        let corners = any_boxes(rng, count);
        let scores: Vec<_> = (0..count).map(|_| any_number(rng, 20) - 9.0).collect();
        let classes: Vec<_> = (0..count).map(|_| rng.usize(..kinds)).collect();
        let expected = longs(suppressed(&corners, &scores, &classes, threshold).into_iter().take(most));

        let (corners, scores) = (holding(rng, &[count, 4], corners.as_flattened()), holding(rng, &[count], &scores));
        let classes = TestTensor::holding(rng, DType::I64, &longs(classes));
        let classes = (kinds > 1).then(|| classes.view());
        check(rng, DType::I64, &expected, |to| {
            boxes::nms(&corners.view(), &scores.view(), classes.as_ref(), threshold, most, to)
        });
    });
}

#[test]
fn boxes_are_clipped_to_the_source_and_points_are_not() {
    let axes =
        [SourceAxis { start: -8.0, resized: 32.0, size: 64.0 }, SourceAxis { start: 3.0, resized: 40.0, size: 20.0 }];
    let back = |axis: usize, at: f32| [2.0 * (at - 8.0), (at + 3.0) / 2.0, at][axis.min(2)];
    for_cases(counts(), |rng, &count| {
        let numbers = any_boxes(rng, count).concat();
        let clipped = numbers.iter().enumerate().map(|(i, &at)| back(i % 2, at).clamp(0.0, axes[i % 2].size as f32));
        let given = holding(rng, &[count, 4], &numbers);
        let expected = floats(&[count, 4], &clipped.collect::<Vec<_>>());
        check(rng, DType::F32, &expected, |to| boxes::boxes_to_source(&given.view(), axes, to));

        for dims in [&[count, 4][..], &[count, 2, 2], &[2, count, 2]] {
            let moved = numbers.iter().enumerate().map(|(i, &at)| back(i % dims[dims.len() - 1], at));
            let (given, expected) = (holding(rng, dims, &numbers), floats(dims, &moved.collect::<Vec<_>>()));
            check(rng, DType::F32, &expected, |to| boxes::points_to_source(&given.view(), axes, to));
        }
    });
}

/// An anchor's numbers, and the box, score and class that they mean.
fn any_anchor(rng: &mut Rng, layout: YoloLayout) -> (Vec<f32>, Corners, f32, usize) {
    let corners @ [x1, y1, x2, y2] = [0.0, 0.0, 30.0, 30.0].map(|least| least + f32::from(rng.u8(..30)));
    let (class, objectness) = (rng.usize(..layout.classes), f32::from(rng.u8(1..5)) / 4.0);
    let score = any_number(rng, 32) / 32.0;
    // Later classes may tie.
    let scores = (0..layout.classes)
        .map(|other| if other == class || (other > class && rng.bool()) { score } else { score / 2.0 });
    let centred = [(x1 + x2) / 2.0, (y1 + y2) / 2.0, x2 - x1, y2 - y1].into_iter();
    let (mut numbers, score): (Vec<_>, _) = match layout.head {
        YoloHead::V5 => (centred.chain([objectness]).chain(scores).collect(), score * objectness),
        YoloHead::V8 => (centred.chain(scores).collect(), score),
        YoloHead::EndToEnd => (corners.into_iter().chain([score, class as f32]).collect(), score),
    };
    numbers.extend((0..layout.extras).map(|_| rng.f32()));
    (numbers, corners, score, class)
}

#[test]
fn yolo_gives_the_confident_anchors_that_stay() {
    let heads = [YoloHead::V5, YoloHead::V8, YoloHead::EndToEnd];
    for_cases(counts().flat_map(|count| heads.map(|head| (count, head))), |rng, &(count, head)| {
        let layout = YoloLayout { head, classes: rng.usize(1..20), extras: rng.usize(..3) };
        let limits = YoloLimits {
            confidence: f64::from(rng.u8(..8)) / 8.0,
            iou_threshold: rng.f64(),
            max_kept: rng.usize(..300),
        };
        let anchors: Vec<_> = (0..count).map(|_| any_anchor(rng, layout)).collect();
        let numbers = any_anchor(rng, layout).0.len();
        let rows = floats(&[count, numbers], &anchors.iter().flat_map(|it| it.0.clone()).collect::<Vec<_>>());
        let output =
            TestTensor::holding(rng, DType::F32, &if head == YoloHead::V8 { rows.reversed_axes() } else { rows });

        let confident: Vec<_> = anchors.iter().filter(|it| f64::from(it.2) > limits.confidence).collect();
        let (corners, scores, classes): (Vec<_>, Vec<_>, Vec<_>) =
            confident.iter().map(|it| (it.1, it.2, it.3)).collect();
        let threshold = if head == YoloHead::EndToEnd { 1.0 } else { limits.iou_threshold };
        let mut kept = suppressed(&corners, &scores, &classes, threshold);
        kept.truncate(limits.max_kept);
        let gathered = |dims: &[usize], of: &dyn Fn(usize) -> Vec<f32>| {
            floats(dims, &kept.iter().flat_map(|&i| of(i)).collect::<Vec<_>>())
        };
        let expected = [
            (DType::F32, gathered(&[kept.len(), 4], &|i| corners[i].to_vec())),
            (DType::F32, gathered(&[kept.len()], &|i| vec![scores[i]])),
            (DType::I64, longs(kept.iter().map(|&i| classes[i]))),
            (
                DType::F32,
                gathered(&[kept.len(), layout.extras], &|i| confident[i].0[numbers - layout.extras..].to_vec()),
            ),
        ];

        let results =
            expected.each_ref().map(|(dtype, values)| TestTensor::output(rng, Item::Number(*dtype), values.shape()));
        at_every_setting(|| {
            let [boxes, scores, classes, extras] = results.each_ref().map(|it| it.destination());
            boxes::from_yolo(&output.view(), layout, limits, Detections { boxes, scores, classes, extras }).unwrap();
            results.iter().zip(&expected).for_each(|(result, (_, expected))| result.check(expected));
        });
    });
}
