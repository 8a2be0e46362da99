//! Resizing and preprocessing against [`super::image_model`].

use super::image_model::{self as model, Image};
use super::model::{Bits, Value};
use super::test_tensor::TestTensor;
use super::{at_every_setting, for_cases};
use crate::memory::Item;
use crate::ops::image::{self, Anchor, Crop, Filter, Padding, Plan, Resampling, Rounding, SizeRule, Sizing};
use crate::types::DType;
use fastrand::Rng;
use ndarray::{ArrayD, Axis, Ix3};

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn any_resampling(rng: &mut Rng) -> Resampling {
    let filter = pick(rng, &[Filter::Bilinear, Filter::Bicubic, Filter::Lanczos]);
    let (torch, pillow) = (Resampling::Torch(filter), Resampling::Pillow(filter));
    pick(rng, &[Resampling::Nearest, Resampling::OpenCvLinear, torch, torch, pillow, pillow])
}

/// Mostly a few vectors long, and often tiny.
fn any_size(rng: &mut Rng) -> [usize; 2] {
    [0; 2].map(|_| {
        let most = pick(rng, &[3, 40, 80]);
        rng.usize(1..=most)
    })
}

/// Noise in any layout, a third of them turned as a camera's are. Some of it is black or white, so that filters overshoot.
fn any_image(rng: &mut Rng, [height, width]: [usize; 2]) -> (TestTensor, Image) {
    let dims = [height, width, rng.usize(1..=4)];
    let mut bits =
        ArrayD::from_shape_fn(&dims[..], |_| Bits::from(if rng.u8(..4) == 0 { 255 * rng.u8(..2) } else { rng.u8(..) }));
    // An alpha of nothing but zeros would be refused.
    bits[&[0, 0, dims[2] - 1][..]] |= 1;
    let tensor = if rng.u8(..3) == 0 {
        let strides =
            vec![pick(rng, &[1, -1]) * dims[2] as isize, pick(rng, &[1, -1]) * (dims[2] * height) as isize, 1];
        TestTensor::laid_out(rng, Item::Number(DType::U8), &dims, strides).with(&bits)
    } else {
        TestTensor::holding(rng, DType::U8, &bits)
    };
    (tensor, bits.mapv(|it| it as f64).into_dimensionality::<Ix3>().unwrap())
}

#[test]
fn a_resize_gives_the_models_pixels() {
    // Several strips, bands and threads, and a column that is made a row.
    let large = [([150, 1100], [70, 300]), ([300, 90], [350, 200]), ([700, 1], [2, 500]), ([900, 3], [1, 1200])];
    let cases = (0..150).map(|_| None).chain(large.into_iter().cycle().take(12).map(Some));
    for_cases(cases, |rng, sizes| {
        let (old, size) = sizes.unwrap_or_else(|| (any_size(rng), any_size(rng)));
        let ((tensor, pixels), resampling) = (any_image(rng, old), any_resampling(rng));
        let expected = model::resize(&pixels, size, resampling).mapv(|it| it as Bits).into_dyn();
        let result = TestTensor::output(rng, Item::Number(DType::U8), expected.shape());
        at_every_setting(|| {
            image::resize(&tensor.view(), size, resampling, result.view_mut().into()).unwrap();
            result.check(&expected);
        });
    });
}

/// With `one_size`, every image gives the same size before the padding.
fn any_plan(rng: &mut Rng, one_size: bool) -> Plan {
    use Padding::*;
    let mut any_crop = || {
        let anchor = pick(rng, &[Anchor::Centre, Anchor::CentreTiesToEven, Anchor::Start]);
        rng.bool().then(|| Crop { size: any_size(rng), anchor, stride: pick(rng, &[0, 0, 8]) })
    };
    // Only a crop about the centre is sure to keep a pixel of another.
    let crops = match any_crop() {
        Some(first @ Crop { anchor: Anchor::Centre, .. }) => {
            [Some(first), any_crop().filter(|it| it.anchor == first.anchor)]
        }
        first => [first, Option::None],
    };
    let rule = if one_size { SizeRule::Exactly } else { pick(rng, &[SizeRule::Unchanged, SizeRule::Within]) };
    let padding =
        pick(rng, if one_size { &[None, CentredToMultiple, MirroredPastMultiple] } else { &[ToSize, ToLargest] });
    let resampling = any_resampling(rng);
    Plan {
        sizing: Sizing {
            rule,
            size: any_size(rng),
            shortest_edge: 0,
            longest_edge: 0,
            multiple: 1,
            rounding: Rounding::Nearest,
        },
        resampling,
        resizes_floats: matches!(resampling, Resampling::Torch(_)) && rng.bool(),
        crops,
        bgr: rng.bool(),
        fill: [0; 3].map(|_| rng.u8(..)),
        offsets: [0; 3].map(|_| 255.0 * rng.f32()),
        divisors: [0; 3].map(|_| 50.0 + 200.0 * rng.f32()),
        padding,
        padded_size: if padding == ToSize { [80, 83] } else { [rng.usize(1..9), rng.usize(1..9)] },
        keeps_grey: false,
    }
}

#[test]
fn a_batch_is_the_models_steps_for_each_image() {
    for_cases(0..120, |rng, &number| {
        let one_size = number % 2 == 0;
        let mut plan = any_plan(rng, one_size);
        let mut sizes = Vec::from_iter((0..pick(rng, &[1, 1, 2, 11])).map(|_| any_size(rng)));
        if number % 20 == 0 {
            // Several strips and bands, each with its part of the padding.
            (sizes, plan.sizing.size) = (vec![[130, 1200]], [100, 300]);
            plan.crops = [Some(Crop { size: [111, 321], anchor: Anchor::Centre, stride: 0 }), None];
        }
        let images = Vec::from_iter(sizes.iter().map(|&size| any_image(rng, size)));
        let size = plan.batch_size(sizes.iter().copied()).unwrap();
        let slots = Vec::from_iter(images.iter().zip(sizes).map(|((_, pixels), old)| {
            let resized = plan.place(old).unwrap().map(|axis| axis.resized);
            model::preprocess(&plan, pixels, resized, size).permuted_axes([2, 0, 1])
        }));
        let expected = ndarray::stack(Axis(0), &Vec::from_iter(slots.iter().map(|it| it.view()))).unwrap().into_dyn();

        let dtype = if plan.resizes_floats { DType::F32 } else { pick(rng, &[DType::F32, DType::F64, DType::F16]) };
        let result = TestTensor::output(rng, Item::Number(dtype), expected.shape());
        let views = Vec::from_iter(images.iter().map(|(tensor, _)| tensor.view()));
        // Floats are near the model's exact weights, and the same at every setting.
        let mut bits = (!plan.resizes_floats).then(|| expected.mapv(|it| Value::Float(it).bits(dtype)));
        at_every_setting(|| {
            image::preprocess(&plan, &views, result.view_mut().into()).unwrap();
            result.check(bits.get_or_insert_with(|| {
                result
                    .values()
                    .iter()
                    .zip(&expected)
                    .for_each(|(x, y)| assert!((x.float() - y).abs() < 2e-4, "{x:?}, not {y}"));
                result.elements()
            }));
        });
    });
}

#[test]
fn a_refused_batch_writes_nothing() {
    for_cases(0..10, |rng, _| {
        let plan = any_plan(rng, true);
        let (good, _) = any_image(rng, [5, 7]);
        let screen = ArrayD::from_shape_fn(&[5, 7, 4][..], |at| Bits::from(at[2] < 3));
        let screen = TestTensor::holding(rng, DType::U8, &screen);
        let [height, width] = plan.batch_size([[5, 7]]).unwrap();
        let result = TestTensor::output(rng, Item::Number(DType::F32), &[2, 3, height, width]);
        let before = result.elements();
        let error = image::preprocess(&plan, &[good.view(), screen.view()], result.view_mut().into()).unwrap_err();
        assert!(error.to_string().contains("alpha is zero everywhere"), "{error}");
        result.check(&before);
    });
}
