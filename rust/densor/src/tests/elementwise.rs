use super::model::Value::{self, *};
use super::operation_model::{Model, operation_model};
use super::test_tensor::{TestTensor, random_element};
use super::*;
use crate::memory::Item;
use crate::ops::Operand;
use crate::ops::row::{Form, Gives};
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
            call::run(op, &operands, output.destination()).unwrap();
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
    // Each pair of bounds gets the values beside them, and a sixteenth of the rest.
    for_cases(
        [F16, BF16].into_iter().flat_map(|dtype| (0..pairs.len()).map(move |n| (dtype, n))),
        |rng, &(dtype, n)| {
            let bits = pairs[n].map(|bound| Float(bound).bits(dtype));
            let beside =
                bits.into_iter().flat_map(|bits| [0xffff, 0, 1, 0x8000].map(|change| (bits + change) & 0xffff));
            let x = Array1::from_iter((n as u128 % 16..1 << 16).step_by(16).chain(beside));
            let x = TestTensor::contiguous(rng, dtype, &x.into_dyn());
            let y = TestTensor::output(rng, x.item, &x.dims);
            let [min, max] = bits.map(|bits| Some(model::value(dtype, bits)));
            let bounds = bits.map(|bits| Side::Scalar(dtype, bits));
            let operands = [Operand::tensor(x.view()), bounds[0].operand(), bounds[1].operand()];
            call::run(ElementwiseOp::Clamp, &operands, y.destination()).unwrap();
            y.check(&x.values().mapv(|x| clamp(x, min, max, dtype).bits(dtype)));
        },
    );
}

#[test]
fn clamps_results_larger_than_the_cache() {
    for_cases(
        [(vec![STREAM_BYTES / 8 + 5], vec![1]), (vec![STREAM_BYTES / 24 + 1, 3], vec![3, 1])],
        |rng, (dims, strides)| {
            let [x, y] = [I16, F64].map(|dtype| TestTensor::laid_out(rng, Item::Number(dtype), dims, strides.clone()));
            let bounds = [Side::Tensor(TestTensor::input(rng, Item::Number(F32), &dims[1..])), Side::Absent];
            check(ElementwiseOp::Clamp, &x, bounds, &y, |x, min, max| clamp(x, min, max, F32));
        },
    );
}

/// Each operation of one or two operands, on each dtype that its row accepts.
#[test]
fn every_row_of_the_table_follows_its_model() {
    let accepted = |op: ElementwiseOp, dtype: DType| match op.row().form {
        Form::MaskOperator(_) => dtype == Bool,
        _ => op.row().check(dtype, result_of(op, dtype)).is_ok() && operation_model(op).is_some(),
    };
    let pairs = ElementwiseOp::ALL.iter().flat_map(|&op| DType::ALL.map(|dtype| (op, dtype)));
    let pairs: Vec<_> = pairs.filter(|&(op, dtype)| accepted(op, dtype)).collect();
    let twice = shapes().into_iter().chain(shapes().into_iter().rev());
    for_cases(twice.zip(pairs.iter().cycle()), |rng, (dims, (op, dtype))| {
        let (op, dtype, Model { ulps, rule }) = (*op, *dtype, operation_model(*op).unwrap());
        let x = TestTensor::input(rng, Item::Number(dtype), dims);
        let y = TestTensor::output(rng, Item::Number(result_of(op, dtype)), dims);
        let mut other = if op.row().operands.len() == 1 { Side::Absent } else { Side::random(rng, dtype, dims) };
        let run =
            |other: &Side| call::run(op, &[Operand::tensor(x.view()), other.operand(), Operand::NONE], y.destination());
        let refused = |b: &Value| match op {
            ElementwiseOp::FloorDivide | ElementwiseOp::Remainder => *b == Int(0) && y.view().len() > 0,
            ElementwiseOp::Pow => matches!((b, &other), (Int(..0), Side::Scalar(..))),
            _ => false,
        };
        if other.values().iter().flatten().any(refused) {
            let (before, mend) =
                (y.elements(), |b: Option<Value>| b.filter(|b| !refused(b)).unwrap_or(Int(3)).bits(dtype));
            at_every_setting(|| assert!(run(&other).is_err()));
            y.check(&before);
            let mended = other.values().mapv(mend);
            other = Side::Tensor(TestTensor::holding(rng, dtype, &mended));
        }
        let rule = |a, b: Option<Value>| rule(a, b.unwrap_or(a), dtype.compute());
        if ulps == 0 || !dtype.is_float() {
            return check(op, &x, [other, Side::Absent], &y, |a, b, _| rule(a, b));
        }
        // It must be close, and then have those bits everywhere.
        run(&other).unwrap();
        let first = y.elements();
        Zip::from(&x.values()).and_broadcast(&other.values()).and(&first).for_each(|&a, &b, &bits| {
            let (wanted, got) = (rule(a, b), model::value(dtype, bits));
            let is_root = matches!(other, Side::Scalar(..)) && b.unwrap().float().abs() == 0.5 && a.float() <= 0.0;
            let close = wanted.bits(dtype).abs_diff(bits) <= ulps || (wanted.is_nan() && got.is_nan());
            assert!(close || is_root, "{a:?} and {b:?} give {got:?}, not {wanted:?}");
        });
        at_every_setting(|| {
            run(&other).unwrap();
            y.check(&first);
        });
    });
}

/// No row with a result of the operands' dtype may wrap a scalar on its way in.
#[test]
fn every_row_refuses_a_whole_number_that_its_result_cannot_hold() {
    let rows = ElementwiseOp::ALL.iter().filter(|op| op.row().gives == Gives::Same && op.row().operands.len() == 2);
    for_cases(rows, |rng, &&op| {
        for (dtype, beyond) in [(U8, Scalar::Int(256)), (U64, Scalar::Int(-1)), (I64, Scalar::UInt(1 << 63))] {
            let x = TestTensor::output(rng, Item::Number(dtype), &[3]);
            let (tensor, scalar) = (Operand::tensor(x.view()), Operand::scalar(beyond));
            for [left, right] in [[tensor, scalar], [scalar, tensor]] {
                let error = call::run(op, &[left, right, Operand::NONE], x.view_mut().into()).unwrap_err().to_string();
                assert!(error.contains("is outside the range") || op == ElementwiseOp::Divide, "{error}");
            }
        }
    });
}

fn result_of(op: ElementwiseOp, dtype: DType) -> DType {
    if op.row().gives == Gives::Mask { Bool } else { dtype }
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
            call::run(ElementwiseOp::Exp, &[Operand::tensor(x.view()), Operand::NONE, Operand::NONE], y.destination())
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
