use super::axis_model::{Answer, answer};
use super::model::Value::*;
use super::test_tensor::{Meddling, TestTensor};
use super::*;
use crate::memory::{Item, Output};
use crate::ops::axis::{Parameters, count_non_zero, gather, non_zero, scatter};
use crate::ops::call_axis;
use crate::ops::row::Form;
use crate::ops::table::AxisOp;
use crate::tuning::*;
use DType::*;
use ndarray::{ArrayD, Axis, Dimension};

/// One in `step` of the common shapes, and of those on both sides of each threshold of lines.
fn some_shapes(seed: usize, step: usize) -> impl Iterator<Item = Vec<usize>> {
    let long = [1023, 1024, 1025, 2048, 2049, 5000].map(|len| [vec![len, 9], vec![9, len], vec![len, 20]]);
    let edges = [SHORT_LINE, SMALL_PANEL / 2].into_iter().flat_map(|len| [len - 1, len]);
    let edges = edges.flat_map(|len| [vec![70, len, 2], vec![2, len, ACROSS_LINES - 1], vec![len, ACROSS_LINES]]);
    let all = shapes().into_iter().chain(long.into_iter().flatten()).chain(edges).chain([
        vec![3000, 2, 2],
        vec![600, 3],
        vec![90, 5, 7],
    ]);
    let mut rng = Rng::with_seed(super::seed() << 8 | seed as u64);
    all.filter(move |_| rng.usize(..step) == 0)
}

#[test]
fn every_operation_matches_its_model_with_the_same_bits_in_any_layout_on_any_threads() {
    let cases = AxisOp::ALL.iter().flat_map(|&op| some_shapes(op as usize, 8).map(move |dims| (op, dims)));
    for_cases(cases, |rng, (op, dims)| {
        let axis = rng.usize(..dims.len().max(1));
        let size = dims.get(axis).copied().unwrap_or(1);
        let count = match op.row().form {
            Form::Best if dims.is_empty() => 1,
            Form::Best => rng.usize(..=size).min([1, 10, size][rng.usize(..3)]),
            _ => rng.usize(..3),
        };
        check(rng, *op, dims, axis, count);
    });
}

#[test]
fn threads_share_a_long_line() {
    let cases = AxisOp::ALL.iter().map(|&op| (op, [1 + op as usize % 2, PARALLEL_BYTES / 4 + op as usize]));
    for_cases(cases, |rng, (op, dims)| check(rng, *op, dims, 1, 2));
}

#[test]
fn sorts_and_top_k_agree_on_both_sides_of_each_threshold() {
    let lens = [
        2 * NETWORK_TOP_RATIO,
        40 * SORTED_TOP_RATIO,
        NETWORK_LEN,
        RADIX_LEN - 1,
        SHARED_SORT_LEN - 1,
        RANKED_ELEMENTS,
    ];
    let shapes = lens.into_iter().flat_map(|len| [len, len + 1]).flat_map(|len| {
        if len < 1000 {
            [[NETWORK_LINES - 1, len], [NETWORK_LINES, len], [33, len]]
        } else {
            [[1, len], [1, len], [3, len]]
        }
    });
    for_cases(shapes, |rng, dims| {
        for (op, k) in [(AxisOp::Sort, 0), (AxisOp::TopK, 2), (AxisOp::TopK, 40), (AxisOp::TopK, dims[1] / 3)] {
            check(rng, op, dims, 1, k);
        }
    });
}

fn check(rng: &mut Rng, op: AxisOp, dims: &[usize], axis: usize, count: usize) {
    let (keep_dimension, greatest_first) = (rng.bool(), rng.bool());
    let (k, correction) = (count as isize, count as isize);
    let parameters = Parameters { axis: axis as isize, keep_dimension, correction, k, greatest_first };
    let mut dtypes = std::iter::repeat_with(|| (any_dtype(rng), any_dtype(rng)));
    let (dtype, asked) = dtypes.find(|&(dtype, asked)| op.row().check(dtype, asked).is_ok()).unwrap();
    // Wild values would overflow in one precision and not in another, and they make every float sum NaN.
    let rounds = matches!(answer(op, &[Float(0.0); 8], F64, Parameters::default()), Answer::Near(..));
    let x = match rounds || rng.bool() {
        true => {
            let fractions = ArrayD::from_shape_simple_fn(dims, || Float(rng.f64() * 8.0 - 4.0).bits(dtype));
            TestTensor::holding(rng, dtype, &fractions)
        }
        false => TestTensor::input(rng, Item::Number(dtype), dims),
    };
    let whole = matches!(op.row().form, Form::Whole | Form::WholeExtreme | Form::WholeMask);
    let as_lines = |all: ArrayD<u128>| match whole || dims.is_empty() {
        true => (ArrayD::from_shape_vec(vec![all.len()], all.iter().copied().collect()).unwrap(), Axis(0)),
        false if all.ndim() < dims.len() => (all.insert_axis(Axis(axis)), Axis(axis)),
        false => (all, Axis(axis)),
    };
    let (elements, (lines, along)) = (x.elements(), as_lines(x.elements()));
    if lines.len_of(along) == 0 && matches!(op.row().form, Form::Extreme | Form::WholeExtreme) {
        let y = TestTensor::output(rng, Item::Number(asked), &[]);
        let error = call_axis::run(op, x.view(), parameters, y.as_new(), None).unwrap_err();
        return assert!(error.to_string().contains("has no answer"));
    }
    let size = match op.row().form {
        Form::Along | Form::Scan | Form::Sorted => Some(lines.len_of(along)),
        Form::Best => Some(count),
        _ => keep_dimension.then_some(1),
    };
    let shape = crate::types::shape::resized(if whole { &[] } else { dims }, axis, size);

    let (mut first, ranks) = (None, matches!(op.row().form, Form::Best | Form::Sorted));
    at_every_setting(|| {
        let moved = first.is_some().then(|| TestTensor::holding(rng, dtype, &elements));
        let (x, [y, at]) =
            (moved.as_ref().unwrap_or(&x), [asked, I64].map(|it| TestTensor::output(rng, Item::Number(it), &shape)));
        call_axis::run(op, x.view(), parameters, y.destination(), ranks.then(|| at.destination())).unwrap();
        let (values, positions) = first.get_or_insert_with(|| (y.elements(), at.elements()));
        y.check(values);
        if ranks {
            at.check(positions);
        }
    });

    let (values, positions) = first.map(|(values, positions)| (as_lines(values).0, as_lines(positions).0)).unwrap();
    for ((line, found), positions) in
        lines.lanes(along).into_iter().zip(values.lanes(along)).zip(positions.lanes(along))
    {
        let line: Vec<_> = line.iter().map(|&bits| model::value(dtype, bits)).collect();
        let (expected, slack) = match answer(op, &line, asked, parameters) {
            Answer::Exact(values) => (values, None),
            Answer::Near(values, scale) => (values.into_iter().map(Float).collect(), Some(scale)),
            Answer::Picked(places) => {
                assert!(!ranks || positions.iter().copied().eq(places.iter().map(|&at| at as u128)));
                (places.iter().map(|&at| line[at]).collect(), None)
            }
        };
        assert_eq!(found.len(), expected.len());
        for (&bits, wanted) in found.iter().zip(expected) {
            let (a, b) = (model::value(asked, bits).float(), wanted.float());
            let near = |scale: f64| {
                let steps = (8.0 * epsilon(asked.compute()) + 1e-12) * (scale + b.abs());
                (a - b).abs() <= steps + epsilon(asked) * b.abs() + 1e-7 * f64::from(asked == F16)
            };
            // A zero of rank 0 is its own running sum, whatever its sign.
            let same = bits == wanted.bits(asked)
                || (a.is_nan() && b.is_nan())
                || (dims.is_empty() && a == b && op.row().form == Form::Scan);
            assert!(same || slack.is_some_and(near), "{a} is not {b}, from {dtype} to {asked} along {axis}");
        }
    }
}

fn epsilon(dtype: DType) -> f64 {
    model::value(dtype, Float(1.0).bits(dtype) + 1).float() - 1.0
}

#[test]
fn gathers_and_scatters_in_row_major_order() {
    for_cases(some_shapes(0, 4).filter(|dims| !dims.is_empty() && !dims.contains(&0)), |rng, dims| {
        let (dtype, axis) = (any_dtype(rng), rng.usize(..dims.len()));
        let mut listed: Vec<_> = dims.iter().map(|&dim| if rng.bool() { dim } else { rng.usize(1..=dim) }).collect();
        listed[axis] = rng.usize(1..=dims[axis] + 3);
        let size = dims[axis] as i128;
        let places = ArrayD::from_shape_simple_fn(&listed[..], || rng.i128(-size..size));
        let positions = TestTensor::holding(rng, I64, &places.mapv(|place| Int(place).bits(I64)));
        let [x, y] = [dims, &listed].map(|dims| TestTensor::output(rng, Item::Number(dtype), dims));
        let canonical = |all: &TestTensor| all.values().mapv(|value| value.bits(dtype));
        let (source, values) = (canonical(&x), canonical(&y));
        let (mut gathered, mut scattered) = (values.clone(), x.elements());
        for (at, place) in places.indexed_iter() {
            let mut picked = at.clone();
            picked[axis] = place.rem_euclid(size) as usize;
            (gathered[&at], scattered[&picked]) = (source[&picked], values[&at]);
        }
        at_every_setting(|| {
            gather(&x.view(), axis as isize, &positions.view(), y.destination()).unwrap();
            y.check(&gathered);
            scatter(&x.view_mut(), axis as isize, &positions.view(), &y.view()).unwrap();
            x.check(&scattered);
        });
    });
}

#[test]
fn lists_what_is_not_zero_and_notices_a_change() {
    for_cases(some_shapes(1, 4), |rng, dims| {
        let (dtype, share) = (if rng.bool() { Bool } else { any_dtype(rng) }, rng.f64().powi(3));
        let x = match rng.bool() {
            true => TestTensor::input(rng, Item::Number(dtype), dims),
            false => {
                let sparse = ArrayD::from_shape_simple_fn(&dims[..], || Int((rng.f64() < share).into()).bits(dtype));
                TestTensor::holding(rng, dtype, &sparse)
            }
        };
        let values = x.values();
        let found: Vec<_> = values.indexed_iter().filter(|(_, value)| value.float() != 0.0).map(|(at, _)| at).collect();
        let expected = ArrayD::from_shape_fn(vec![found.len(), dims.len()], |at| found[at[0]].slice()[at[1]] as u128);
        let y = TestTensor::output(rng, Item::Number(I64), expected.shape());
        at_every_setting(|| {
            assert_eq!(count_non_zero(x.view()).unwrap(), found.len());
            non_zero(x.view(), y.as_new()).unwrap();
            y.check(&expected);
        });
        // A count that is now too low must not write past the rows that it made room for.
        if !found.is_empty() && found.len() < values.len() && !dims.is_empty() {
            let input = TestTensor::holding(rng, dtype, &x.elements());
            let changed = TestTensor::holding(rng, dtype, &ArrayD::from_elem(&dims[..], Int(1).bits(dtype)));
            let meddling = Meddling { result: &y, input: &input, changed: &changed };
            let error = non_zero(input.view(), Output::New(y.item, &meddling)).unwrap_err();
            assert_eq!(error.kind(), crate::ErrorKind::InvalidState);
        }
    });
}
