use super::model::Value::{self, *};
use super::test_tensor::{TestTensor, random_element};
use super::*;
use crate::memory::Item;
use crate::ops::Operand;
use crate::ops::{call, table::ElementwiseOp};
use crate::tuning::STREAM_BYTES;
use crate::types::Scalar;
use DType::*;
use ndarray::{Array1, ArrayD, Zip, arr0};

enum Side {
    Absent,
    Scalar(DType, u128),
    Tensor(TestTensor),
}

impl Side {
    fn random(rng: &mut Rng, dtype: DType, dims: &[usize]) -> Self {
        let (item, dims) = (Item::Number(dtype), shrunk(rng, dims));
        if rng.u8(..3) == 0 {
            Self::Scalar(dtype, random_element(rng, item))
        } else {
            Self::Tensor(TestTensor::input(rng, item, &dims))
        }
    }

    fn operand(&self) -> Operand<'_> {
        match self {
            Self::Absent => Operand::NONE,
            Self::Scalar(dtype, bits) => Operand::scalar(Scalar::from_bits(*dtype, *bits as u64)),
            Self::Tensor(tensor) => Operand::tensor(tensor.view()),
        }
    }

    fn values(&self) -> ArrayD<Option<Value>> {
        match self {
            Self::Absent => arr0(None).into_dyn(),
            Self::Scalar(dtype, bits) => arr0(Some(model::value(*dtype, *bits))).into_dyn(),
            Self::Tensor(tensor) => tensor.values().mapv(Some),
        }
    }
}

/// Runs `op` into `output` and, where the first operand could hold the result, in place.
fn check(
    op: ElementwiseOp,
    first: &TestTensor,
    others: [Side; 2],
    output: &TestTensor,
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
            call::run(op, &operands, &output.view_mut()).unwrap();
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
        let (x, y) =
            (TestTensor::input(rng, Item::Number(dtype), dims), TestTensor::output(rng, Item::Number(dtype), dims));
        check(ElementwiseOp::Clamp, &x, bounds, &y, |x, min, max| clamp(x, min, max, dtype));
    });
}

#[test]
fn repeats_the_bounds_of_every_short_axis() {
    for_cases(1..=SHORT_AXIS, |rng, &cols| {
        let dtype = any_dtype(rng);
        let item = Item::Number(dtype);
        let bytes = [ALIGN_BYTES, STAGE_BYTES, DIRECT_BYTES.start][rng.usize(..9).saturating_sub(6)];
        let dims = [rng.usize(1..3), rng.usize(bytes..2 * bytes) / item.size() / cols + 1, cols];
        let bounds = [(); 2].map(|()| match rng.u8(..5) {
            0 => Side::Scalar(dtype, random_element(rng, item)),
            1 => Side::Tensor(TestTensor::input(rng, item, &[dims[0], 1, cols])),
            _ => Side::Tensor(TestTensor::input(rng, item, &[cols])),
        });
        let (x, distance) = (TestTensor::row_major(rng, item, &dims), rng.usize(..LINE));
        let y = TestTensor::row_major(rng, item, &dims).placed(&x, distance);
        check(ElementwiseOp::Clamp, &x, bounds, &y, |x, min, max| clamp(x, min, max, dtype));
    });
}

#[test]
fn clamps_into_an_output_at_any_alignment() {
    for_cases(0..150, |rng, _| {
        let dtype = any_dtype(rng);
        let (item, dims) = (Item::Number(dtype), [rng.usize(ALIGN_BYTES - 100..2 * ALIGN_BYTES) / dtype.size()]);
        let (x, distance) = (TestTensor::row_major(rng, item, &dims), rng.usize(..LINE));
        let y = TestTensor::row_major(rng, item, &dims).placed(&x, distance);
        let bounds = [(); 2].map(|()| Side::random(rng, dtype, &dims));
        check(ElementwiseOp::Clamp, &x, bounds, &y, |x, min, max| clamp(x, min, max, dtype));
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
            .map(|dims| Side::Tensor(TestTensor::input(rng, Item::Number(bound), &dims)));
        let (x, y) =
            (TestTensor::input(rng, Item::Number(input), dims), TestTensor::output(rng, Item::Number(output), dims));
        check(ElementwiseOp::Clamp, &x, bounds, &y, |x, min, max| clamp(x, min, max, compute));
    });
}

#[test]
fn clamps_every_16_bit_float_between_the_edge_cases() {
    let edges = [0.0, 1e-7, 1.5, f64::INFINITY, f64::NAN].into_iter().flat_map(|edge| [edge, -edge]);
    let pairs: Vec<_> = edges.clone().flat_map(|min| edges.clone().map(move |max| [min, max])).collect();
    for_cases([F16, BF16], |rng, &dtype| {
        let x = TestTensor::contiguous(rng, dtype, &Array1::from_iter(0..1 << 16).into_dyn());
        let (y, values) = (TestTensor::output(rng, x.item, &x.dims), x.values());
        for pair in &pairs {
            let bits = pair.map(|bound| Float(bound).bits(dtype));
            let [min, max] = bits.map(|bits| Some(model::value(dtype, bits)));
            let bounds = bits.map(|bits| Side::Scalar(dtype, bits));
            let operands = [Operand::tensor(x.view()), bounds[0].operand(), bounds[1].operand()];
            call::run(ElementwiseOp::Clamp, &operands, &y.view_mut()).unwrap();
            y.check(&values.mapv(|x| clamp(x, min, max, dtype).bits(dtype)));
        }
    });
}

#[test]
fn streams_large_results() {
    for_cases(
        [(vec![STREAM_BYTES / 8 + 5], vec![1]), (vec![STREAM_BYTES / 24 + 1, 3], vec![3, 1])],
        |rng, (dims, strides)| {
            let [x, y] = [I16, F64].map(|dtype| TestTensor::laid_out(rng, Item::Number(dtype), dims, strides.clone()));
            let bounds = [Side::Tensor(TestTensor::input(rng, Item::Number(F32), &dims[1..])), Side::Absent];
            check(ElementwiseOp::Clamp, &x, bounds, &y, |x, min, max| clamp(x, min, max, F32));
        },
    );
}

#[test]
fn compares_every_dtype() {
    use ElementwiseOp::*;
    for_cases(shapes(), |rng, dims| {
        let (dtype, op) =
            (any_dtype(rng), [Less, LessOrEqual, Greater, GreaterOrEqual, Equal, NotEqual][rng.usize(..6)]);
        let (x, y) =
            (TestTensor::input(rng, Item::Number(dtype), dims), TestTensor::output(rng, Item::Number(Bool), dims));
        check(op, &x, [Side::random(rng, dtype, dims), Side::Absent], &y, |a, b, _| {
            let b = b.unwrap();
            Int([a < b, a <= b, a > b, a >= b, a == b, a != b][op as usize - Less as usize].into())
        });
    });
}

#[test]
fn computes_arithmetic_and_logic() {
    use ElementwiseOp::*;
    for_cases(shapes(), |rng, dims| {
        let dtype = any_dtype(rng);
        let ops: &[_] = match dtype {
            Bool => &[Add, Multiply, And, Or, Xor, Not],
            _ if dtype.is_float() => &[Add, Subtract, Multiply, Divide, Negate, Abs, Sqrt],
            _ => &[Add, Subtract, Multiply, Negate, Abs],
        };
        let op = ops[rng.usize(..ops.len())];
        let other = if matches!(op, Not | Negate | Abs | Sqrt) { Side::Absent } else { Side::random(rng, dtype, dims) };
        let (x, y) =
            (TestTensor::input(rng, Item::Number(dtype), dims), TestTensor::output(rng, Item::Number(dtype), dims));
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
            (TestTensor::input(rng, Item::Number(Bool), dims), TestTensor::output(rng, Item::Number(dtype), dims));
        let mut sides = [Side::Tensor(TestTensor::input(rng, y.item, dims)), Side::random(rng, dtype, dims)];
        rng.shuffle(&mut sides);
        check(ElementwiseOp::Where, &mask, sides, &y, |mask, a, b| if mask == Int(1) { a } else { b }.unwrap());

        let (x, y) = (TestTensor::input(rng, Item::Number(U8), dims), TestTensor::output(rng, Item::Number(F32), dims));
        check(ElementwiseOp::Normalize, &x, [(); 2].map(|()| Side::random(rng, F32, dims)), &y, |x, mean, std| {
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
        let x = TestTensor::holding(rng, dtype, &inputs);
        let y = TestTensor::output(rng, x.item, &x.dims);
        let run = || {
            call::run(ElementwiseOp::Exp, &[Operand::tensor(x.view()), Operand::NONE, Operand::NONE], &y.view_mut())
                .unwrap()
        };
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
