use super::model::Value::{self, *};
use super::subject::{Subject, random_element};
use super::*;
use crate::ops::Operand;
use crate::ops::map::{self, MapOp};
use crate::scalar::Scalar;
use crate::tuning::{STREAM_BYTES, TINY_RUN};
use crate::view::Item;
use DType::*;
use ndarray::{Array1, ArrayD, Zip, arr0};

enum Side {
    Absent,
    Scalar(DType, u128),
    Tensor(Subject),
}

impl Side {
    fn random(rng: &mut Rng, dtype: DType, dims: &[usize]) -> Self {
        let (item, dims) = (Item::Number(dtype), shrunk(rng, dims));
        if rng.u8(..3) == 0 {
            Self::Scalar(dtype, random_element(rng, item))
        } else {
            Self::Tensor(Subject::input(rng, item, &dims))
        }
    }

    fn operand(&self) -> Operand<'_> {
        match self {
            Self::Absent => Operand::NONE,
            Self::Scalar(dtype, bits) => Operand::scalar(Scalar::from_bits(*dtype, *bits as u64)),
            Self::Tensor(subject) => Operand::tensor(subject.view()),
        }
    }

    fn values(&self) -> ArrayD<Option<Value>> {
        match self {
            Self::Absent => arr0(None).into_dyn(),
            Self::Scalar(dtype, bits) => arr0(Some(model::value(*dtype, *bits))).into_dyn(),
            Self::Tensor(subject) => subject.values().mapv(Some),
        }
    }
}

/// Runs `op` into `output` and, where the first operand could hold the result, in place.
fn check(
    op: MapOp,
    first: &Subject,
    others: [Side; 2],
    output: &Subject,
    rule: impl Fn(Value, Option<Value>, Option<Value>) -> Value,
) {
    let [b, c] = others.each_ref().map(Side::values);
    let expected = Zip::from(&first.values())
        .and_broadcast(&b)
        .and_broadcast(&c)
        .map_collect(|&a, &b, &c| rule(a, b, c).bits(output.dtype()));
    let operands = [Operand::tensor(first.view()), others[0].operand(), others[1].operand()];
    at_every_setting(|| {
        for output in [output, first].into_iter().filter(|it| it.item == output.item && !it.strides.contains(&0)) {
            map::run(op, &operands, &output.view_mut()).unwrap();
            output.check(&expected);
        }
    });
}

fn clamp(x: Value, min: Option<Value>, max: Option<Value>, compute: DType) -> Value {
    let [min, max] = [min, max].map(|bound| bound.map(|bound| bound.cast(compute)));
    let x = x.cast(compute);
    let x = min.filter(|min| x < *min || min.is_nan()).unwrap_or(x);
    max.filter(|max| x > *max || max.is_nan()).unwrap_or(x)
}

#[test]
fn clamps_every_dtype() {
    for_cases(shapes(), |rng, dims| {
        let dtype = any_dtype(rng);
        let mut bounds = [Side::random(rng, dtype, dims), Side::random(rng, dtype, dims)];
        if rng.u8(..4) == 0 {
            bounds[rng.usize(..2)] = Side::Absent;
        }
        let (x, y) = (Subject::input(rng, Item::Number(dtype), dims), Subject::output(rng, Item::Number(dtype), dims));
        check(MapOp::Clamp, &x, bounds, &y, |x, min, max| clamp(x, min, max, dtype));
    });
}

#[test]
fn repeats_the_bounds_of_every_short_axis_forwards_and_backwards() {
    for_cases((1..=SHORT_AXIS).flat_map(|cols| [(cols, false), (cols, true)]), |rng, &(cols, aliases)| {
        let dtype = any_dtype(rng);
        let item = Item::Number(dtype);
        let bytes = [ALIGN_BYTES, STAGE_BYTES, DIRECT_BYTES.start][rng.usize(..9).saturating_sub(6)];
        let dims = [rng.usize(1..3), rng.usize(bytes..2 * bytes) / item.size() / cols + 1, cols];
        let bounds = [(); 2].map(|()| match rng.u8(..5) {
            0 => Side::Scalar(dtype, random_element(rng, item)),
            1 => Side::Tensor(Subject::input(rng, item, &[dims[0], 1, cols])),
            _ => Side::Tensor(Subject::input(rng, item, &[cols])),
        });
        let (x, distance) = (Subject::row_major(rng, item, &dims), if aliases { aliasing_distance(rng) } else { 2048 });
        let y = Subject::row_major(rng, item, &dims).placed(&x, distance);
        check(MapOp::Clamp, &x, bounds, &y, |x, min, max| clamp(x, min, max, dtype));
    });
}

#[test]
fn clamps_into_an_output_that_lies_just_past_the_input() {
    for_cases(0..150, |rng, _| {
        let dtype = any_dtype(rng);
        let (item, dims) = (Item::Number(dtype), [rng.usize(ALIGN_BYTES - 100..2 * ALIGN_BYTES) / dtype.size()]);
        let (x, distance) = (Subject::row_major(rng, item, &dims), aliasing_distance(rng));
        let y = Subject::row_major(rng, item, &dims).placed(&x, distance);
        let bounds = [(); 2].map(|()| Side::random(rng, dtype, &dims));
        check(MapOp::Clamp, &x, bounds, &y, |x, min, max| clamp(x, min, max, dtype));
    });
}

#[test]
fn clamps_mixed_dtypes_in_the_compute_type() {
    let mixes = [
        (I64, F32, F32, F32),
        (U8, I8, I16, I64),
        (I32, F16, F32, F64),
        (BF16, F16, F32, F16),
        (Bool, I64, I64, I8),
        (U64, F64, F64, BF16),
        (F16, F16, F32, F32),
    ];
    for_cases(shapes(), |rng, dims| {
        let (input, bound, compute, output) = mixes[rng.usize(..mixes.len())];
        let bounds = [(); 2]
            .map(|()| shrunk(rng, dims))
            .map(|dims| Side::Tensor(Subject::input(rng, Item::Number(bound), &dims)));
        let (x, y) = (Subject::input(rng, Item::Number(input), dims), Subject::output(rng, Item::Number(output), dims));
        check(MapOp::Clamp, &x, bounds, &y, |x, min, max| clamp(x, min, max, compute));
    });
}

#[test]
fn the_short_way_to_clamp_gives_the_same_results() {
    for_cases(0..400, |rng, &number| {
        let (item, dims) = (Item::Number(any_dtype(rng)), [number / 2]);
        let ([x, y], dtype) = ([(); 2].map(|()| Subject::laid_out(rng, item, &dims, vec![1])), item.dtype().unwrap());
        let bits = [(); 2].map(|()| random_element(rng, item));
        let [min, max] = bits.map(|bits| Some(model::value(dtype, bits)));
        let (bounds, before) = (bits.map(|bits| Some((dtype, bits as u64))), y.elements());
        let expected = x.values().mapv(|x| clamp(x, min, max, dtype).bits(dtype));
        at_every_setting(|| {
            // SAFETY: both are contiguous, and of this length.
            let done = unsafe { map::try_clamp_run(dtype, x.view().origin().0, y.view().origin().0, dims[0], bounds) };
            assert_eq!(done, !matches!(dtype, F16 | BF16));
            y.check(if done { &expected } else { &before });
        });
    });
}

#[test]
fn the_short_way_to_clamp_is_exact_or_declines_in_every_float_mode() {
    let tiny = [0.0, 1e-320, 1e-310, 1e-44, 1e-40, 1e-38, 0.1, 0.7, 1.0, 16_777_217.0, 16_777_219.0];
    let pick =
        |rng: &mut Rng, dtype| Float(tiny[rng.usize(..tiny.len())] * if rng.bool() { 1.0 } else { -1.0 }).bits(dtype);
    for_cases(0..300, |rng, _| {
        let (dtype, len) = ([F32, F64][rng.usize(..2)], rng.usize(1..2 * TINY_RUN));
        let [x, y] = [(); 2].map(|()| {
            let elements = ArrayD::from_shape_simple_fn(vec![len], || pick(rng, dtype));
            Subject::contiguous(rng, dtype, &elements)
        });
        let bounds = [(); 2].map(|()| [I32, F32, F64][rng.usize(..3)]).map(|given| (given, pick(rng, given)));
        let [min, max] = bounds.map(|(given, bits)| Some(model::value(given, bits)));
        let (expected, before) = (x.values().mapv(|x| clamp(x, min, max, dtype).bits(dtype)), y.elements());
        let bounds = bounds.map(|(given, bits)| Some((given, bits as u64)));
        at_every_setting(|| {
            for mode in runtime::every_float_mode() {
                // SAFETY: both are contiguous, and of this length.
                let done = runtime::in_float_mode(mode, || unsafe {
                    map::try_clamp_run(dtype, x.view().origin().0, y.view().origin().0, len, bounds)
                });
                y.check(if done { &expected } else { &before });
            }
        });
    });
}

#[test]
fn clamps_every_16_bit_float_between_the_edge_cases() {
    let edges = [0.0, 1e-7, 1.5, f64::INFINITY, f64::NAN].into_iter().flat_map(|edge| [edge, -edge]);
    let pairs: Vec<_> = edges.clone().flat_map(|min| edges.clone().map(move |max| [min, max])).collect();
    for_cases([F16, BF16], |rng, &dtype| {
        let x = Subject::contiguous(rng, dtype, &Array1::from_iter(0..1 << 16).into_dyn());
        let (y, values) = (Subject::output(rng, x.item, &x.dims), x.values());
        for pair in &pairs {
            let bits = pair.map(|bound| Float(bound).bits(dtype));
            let [min, max] = bits.map(|bits| Some(model::value(dtype, bits)));
            let bounds = bits.map(|bits| Side::Scalar(dtype, bits));
            let operands = [Operand::tensor(x.view()), bounds[0].operand(), bounds[1].operand()];
            map::run(MapOp::Clamp, &operands, &y.view_mut()).unwrap();
            y.check(&values.mapv(|x| clamp(x, min, max, dtype).bits(dtype)));
        }
    });
}

#[test]
fn streams_large_results() {
    for_cases(
        [(vec![STREAM_BYTES / 8 + 5], vec![1]), (vec![STREAM_BYTES / 24 + 1, 3], vec![3, 1])],
        |rng, (dims, strides)| {
            let [x, y] = [I16, F64].map(|dtype| Subject::laid_out(rng, Item::Number(dtype), dims, strides.clone()));
            let bounds = [Side::Tensor(Subject::input(rng, Item::Number(F32), &dims[1..])), Side::Absent];
            check(MapOp::Clamp, &x, bounds, &y, |x, min, max| clamp(x, min, max, F32));
        },
    );
}

#[test]
fn clamps_large_tensors_into_an_output_that_lies_just_past_the_input() {
    for_cases(
        [(F32, PREFETCH_BYTES / 2, 1), (I64, PREFETCH_BYTES / 2, 5), (F64, STREAM_BYTES, 3)],
        |rng, &(dtype, bytes, cols)| {
            let (item, dims) = (Item::Number(dtype), [bytes / dtype.size() / cols + rng.usize(1..100), cols]);
            let (x, distance) = (Subject::row_major(rng, item, &dims), 8 * rng.usize(1..ALIASING_BYTES / 8));
            let y = Subject::row_major(rng, item, &dims).placed(&x, distance);
            let bounds = [Side::Tensor(Subject::input(rng, item, &[cols])), Side::Absent];
            check(MapOp::Clamp, &x, bounds, &y, |x, min, max| clamp(x, min, max, dtype));
        },
    );
}

#[test]
fn compares_every_dtype() {
    use MapOp::*;
    for_cases(shapes(), |rng, dims| {
        let (dtype, op) =
            (any_dtype(rng), [Less, LessOrEqual, Greater, GreaterOrEqual, Equal, NotEqual][rng.usize(..6)]);
        let (x, y) = (Subject::input(rng, Item::Number(dtype), dims), Subject::output(rng, Item::Number(Bool), dims));
        check(op, &x, [Side::random(rng, dtype, dims), Side::Absent], &y, |a, b, _| {
            let b = b.unwrap();
            Int([a < b, a <= b, a > b, a >= b, a == b, a != b][op as usize - Less as usize].into())
        });
    });
}

#[test]
fn computes_arithmetic_and_logic() {
    use MapOp::*;
    for_cases(shapes(), |rng, dims| {
        let dtype = any_dtype(rng);
        let ops: &[_] = match dtype {
            Bool => &[Add, Multiply, And, Or, Xor, Not],
            _ if dtype.is_float() => &[Add, Subtract, Multiply, Divide, Negate, Abs, Sqrt],
            _ => &[Add, Subtract, Multiply, Negate, Abs],
        };
        let op = ops[rng.usize(..ops.len())];
        let other = if matches!(op, Not | Negate | Abs | Sqrt) { Side::Absent } else { Side::random(rng, dtype, dims) };
        let (x, y) = (Subject::input(rng, Item::Number(dtype), dims), Subject::output(rng, Item::Number(dtype), dims));
        // One rounding of an f64 result is exact for these operations on any narrower float.
        check(op, &x, [other, Side::Absent], &y, |a, b, _| match (op, b.unwrap_or(a)) {
            (Add | Or, b) => a.plus(b),
            (Subtract | Xor, b) => a.combine(b, i128::wrapping_sub, |a, b| a - b),
            (Multiply | And, b) => a.combine(b, i128::wrapping_mul, |a, b| a * b),
            (Divide, b) => Float(a.float() / b.float()),
            (Not, _) => a.plus(Int(-1)),
            (Negate, _) => a.combine(a, |a, _| -a, |a, _| -a),
            (Abs, _) => a.combine(a, |a, _| a.abs(), |a, _| a.abs()),
            _ => Float(a.float().sqrt()),
        });
    });
}

#[test]
fn chooses_and_normalises() {
    for_cases(shapes(), |rng, dims| {
        let dtype = any_dtype(rng);
        let (mask, y) =
            (Subject::input(rng, Item::Number(Bool), dims), Subject::output(rng, Item::Number(dtype), dims));
        let mut sides = [Side::Tensor(Subject::input(rng, y.item, dims)), Side::random(rng, dtype, dims)];
        rng.shuffle(&mut sides);
        check(MapOp::Where, &mask, sides, &y, |mask, a, b| if mask == Int(1) { a } else { b }.unwrap());

        let (x, y) = (Subject::input(rng, Item::Number(U8), dims), Subject::output(rng, Item::Number(F32), dims));
        check(MapOp::Normalize, &x, [(); 2].map(|()| Side::random(rng, F32, dims)), &y, |x, mean, std| {
            Float(((x.float() as f32 - mean.unwrap().float() as f32) / std.unwrap().float() as f32).into())
        });
    });
}

#[test]
fn exp_is_within_two_ulp_and_has_the_same_bits_at_every_level() {
    for_cases([(F32, 110.0), (F32, 1.0), (F64, 750.0), (F64, 1.0)], |rng, &(dtype, range)| {
        let edges = [
            f64::NAN,
            f64::INFINITY,
            f64::NEG_INFINITY,
            0.0,
            88.72,
            88.73,
            -103.9,
            -104.1,
            709.78,
            709.79,
            -745.1,
            -745.2,
        ];
        let inputs =
            edges.into_iter().chain((0..20_000).map(|_| (rng.f64() * 2.0 - 1.0) * range)).map(|x| Float(x).bits(dtype));
        let inputs = ndarray::Array1::from_iter(inputs).into_dyn();
        let x = Subject::holding(rng, dtype, &inputs);
        let y = Subject::output(rng, x.item, &x.dims);
        let run =
            || map::run(MapOp::Exp, &[Operand::tensor(x.view()), Operand::NONE, Operand::NONE], &y.view_mut()).unwrap();
        run();
        let first = y.elements();
        for (x, &bits) in x.values().iter().zip(&first) {
            let close = Float(x.float().exp()).bits(dtype).abs_diff(bits) <= 1;
            assert!(
                if x.is_nan() { model::value(dtype, bits).is_nan() } else { close },
                "exp({x:?}) has bits {bits:x}"
            );
        }
        at_every_setting(|| {
            run();
            y.check(&first);
        });
    });
}
