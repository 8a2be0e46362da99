use super::model::Value::{self, *};
use super::test_tensor::TestTensor;
use super::*;
use crate::memory::Item;
use crate::ops::call_axis::{self, Parameters};
use crate::ops::table::AxisOp;
use DType::*;
use ndarray::{ArrayD, ArrayView1, Axis, Zip};
use std::cmp::Ordering;

fn along(op: AxisOp, x: &TestTensor, axis: usize, flag: bool, y: &TestTensor) {
    call_axis::run(op, x.view(), Parameters { axis: axis as isize, count: 0, flag }, y.view_mut(), None).unwrap();
}

fn with_lines() -> impl Iterator<Item = Vec<usize>> {
    let long =
        [1023, 1024, 1025, 2048, 2049, 5000].into_iter().flat_map(|len| [vec![len, 9], vec![9, len], vec![len, 40]]);
    shapes().into_iter().chain(long).filter(|dims| !dims.is_empty() && !dims.contains(&0))
}

/// The order of top-k: NaN is greatest.
fn order(a: Value, b: Value) -> Ordering {
    a.partial_cmp(&b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
}

fn fractions(rng: &mut Rng, dtype: DType, dims: &[usize]) -> ArrayD<u128> {
    ArrayD::from_shape_simple_fn(dims, || Float(rng.f64() * 8.0 - 4.0).bits(dtype))
}

fn epsilon(dtype: DType) -> f64 {
    model::value(dtype, Float(1.0).bits(dtype) + 1).float() - 1.0
}

#[test]
fn finds_the_first_extreme() {
    use AxisOp::*;
    for_cases(with_lines(), |rng, dims| {
        let (dtype, axis) = (any_dtype(rng), rng.usize(..dims.len()));
        let op = [Max, Min, ArgMax, ArgMin][rng.usize(..4)];
        let x = match rng.bool() {
            true => TestTensor::input(rng, Item::Number(dtype), dims),
            false => TestTensor::holding(&mut rng.fork(), dtype, &fractions(rng, dtype, dims)),
        };
        let expected = x.values().map_axis(Axis(axis), |line| {
            let better =
                |a: usize, b: usize| if matches!(op, Max | ArgMax) { line[a] > line[b] } else { line[a] < line[b] };
            let best = (0..line.len()).fold(0, |best, i| if better(i, best) { i } else { best });
            let best = line.iter().position(|x| x.is_nan()).unwrap_or(best);
            if matches!(op, Max | Min) { line[best].bits(dtype) } else { best as u128 }
        });
        let y =
            TestTensor::output(rng, Item::Number(if matches!(op, Max | Min) { dtype } else { I64 }), expected.shape());
        at_every_setting(|| {
            along(op, &x, axis, false, &y);
            y.check(&expected);
        });
    });
}

#[test]
fn integer_sums_cast_first_and_wrap() {
    for_cases(with_lines(), |rng, dims| {
        let (from, to, axis) = (any_dtype(rng), DType::ALL[rng.usize(..9)], rng.usize(..dims.len()));
        let x = TestTensor::input(rng, Item::Number(from), dims);
        let sums = x.values().map_axis(Axis(axis), |line| line.fold(Int(0), |sum, x| sum.plus(x.cast(to))).bits(to));
        let expected = sums.insert_axis(Axis(axis));
        let y = TestTensor::output(rng, Item::Number(to), expected.shape());
        at_every_setting(|| {
            along(AxisOp::SumAs, &x, axis, true, &y);
            y.check(&expected);
        });
    });
}

/// Runs `operation` on the same values in new layouts at each setting. All must give the same bits, which it returns.
fn same_bits_everywhere(
    rng: &mut Rng,
    dtype: DType,
    elements: &ArrayD<u128>,
    shape: &[usize],
    operation: impl Fn(&TestTensor, &TestTensor),
) -> ArrayD<f64> {
    let mut first = None;
    at_every_setting(|| {
        let (x, y) = (TestTensor::holding(rng, dtype, elements), TestTensor::output(rng, Item::Number(dtype), shape));
        operation(&x, &y);
        y.check(first.get_or_insert_with(|| y.elements()));
    });
    first.unwrap().mapv(|bits| model::value(dtype, bits).float())
}

#[test]
fn float_sums_are_accurate_and_have_the_same_bits_in_any_layout_on_any_threads() {
    for_cases(with_lines(), |rng, dims| {
        let (dtype, axis) = ([F16, BF16, F32, F32, F64][rng.usize(..5)], rng.usize(..dims.len()));
        let (op, divisor) = if rng.bool() { (AxisOp::Sum, 1.0) } else { (AxisOp::Mean, dims[axis] as f64) };
        let elements = fractions(rng, dtype, dims);
        let sums = elements.mapv(|bits| model::value(dtype, bits).float()).sum_axis(Axis(axis)) / divisor;
        let found = same_bits_everywhere(rng, dtype, &elements, sums.shape(), |x, y| {
            along(op, x, axis, false, y);
        });
        let slack = epsilon(dtype.compute()) * 8.0 * dims[axis] as f64 / divisor + 1e-7 * f64::from(dtype == F16);
        Zip::from(&found)
            .and(&sums)
            .for_each(|a, b| assert!((a - b).abs() <= slack + b.abs() * epsilon(dtype), "{a} is not {b}"));
    });
}

#[test]
fn softmax_is_accurate_and_has_the_same_bits_in_any_layout_on_any_threads() {
    for_cases(with_lines(), |rng, dims| {
        let (dtype, axis) = ([F16, BF16, F32, F32, F64][rng.usize(..5)], rng.usize(..dims.len()));
        let elements = fractions(rng, dtype, dims);
        let exps = elements.mapv(|bits| model::value(dtype, bits).float().exp());
        let expected = &exps / &exps.sum_axis(Axis(axis)).insert_axis(Axis(axis));
        let found = same_bits_everywhere(rng, dtype, &elements, dims, |x, y| along(AxisOp::Softmax, x, axis, false, y));
        let (relative, slack) =
            (epsilon(dtype) + 8.0 * epsilon(dtype.compute()) + 1e-13, 1e-7 * f64::from(dtype == F16));
        Zip::from(&found)
            .and(&expected)
            .for_each(|a, b| assert!((a - b).abs() <= slack + b * relative, "{a} is not {b}"));
    });
}

#[test]
fn top_k_is_the_start_of_a_stable_sort() {
    for_cases(with_lines(), |rng, dims| {
        let axis = rng.usize(..dims.len());
        let most = if rng.bool() { dims[axis] } else { dims[axis].min(10) };
        check_top_k(rng, dims, axis, 0..=most);
    });
}

#[test]
fn top_k_shares_a_long_line_between_threads() {
    for_cases((0..12).map(|number| [1 + number % 3, PARALLEL_BYTES / 4 + number]), |rng, dims| {
        check_top_k(rng, dims, 1, 1..=700)
    });
}

fn check_top_k(rng: &mut Rng, dims: &[usize], axis: usize, ks: std::ops::RangeInclusive<usize>) {
    let (dtype, largest) = (DType::ALL[rng.usize(1..13)], rng.bool());
    let (k, x) = (rng.usize(ks), TestTensor::input(rng, Item::Number(dtype), dims));
    let mut shape = dims.to_vec();
    shape[axis] = k;
    let (mut values, mut positions) = (ArrayD::zeros(&shape[..]), ArrayD::zeros(&shape[..]));
    let sorted = |line: ArrayView1<Value>| {
        let mut all: Vec<_> = (0..line.len()).collect();
        all.sort_by(|&a, &b| if largest { order(line[b], line[a]) } else { order(line[a], line[b]) });
        all
    };
    let lanes = (values.lanes_mut(Axis(axis)), positions.lanes_mut(Axis(axis)));
    Zip::from(x.values().lanes(Axis(axis))).and(lanes.0).and(lanes.1).for_each(|line, mut values, mut positions| {
        for (rank, &at) in sorted(line)[..k].iter().enumerate() {
            (values[rank], positions[rank]) = (line[at].bits(dtype), at as u128);
        }
    });
    let (y, at) = (TestTensor::output(rng, x.item, &shape), TestTensor::output(rng, Item::Number(I64), &shape));
    at_every_setting(|| {
        let parameters = Parameters { axis: axis as isize, count: k as isize, flag: largest };
        call_axis::run(AxisOp::TopK, x.view(), parameters, y.view_mut(), Some(at.view_mut())).unwrap();
        y.check(&values);
        at.check(&positions);
    });
}
