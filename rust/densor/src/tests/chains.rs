//! Expressions of float arithmetic, which run as chains, beside the same steps one at a time.

use super::model::Value::Float;
use super::test_tensor::TestTensor;
use super::*;
use crate::memory::Item;
use crate::ops::fuse::{Expression, Source};
use crate::ops::table::ElementwiseOp::{self, *};
use crate::ops::{Operand, call};
use crate::types::Scalar;

/// Mostly a step on the one before, so that chains are long, but with branches and results that are read twice.
fn random_step(rng: &mut Rng, tensors: usize, steps: usize) -> (ElementwiseOp, [Source; 3]) {
    let scalar = |rng: &mut Rng| Source::Scalar(Scalar::Float(rng.f64() * 8.0 - 4.0));
    let main = match steps {
        1.. if rng.u8(..6) > 0 => Source::Step(steps - 1),
        _ => Source::Tensor(rng.usize(..tensors)),
    };
    let other = match rng.u8(..5) {
        0 if steps > 0 => Source::Step(rng.usize(..steps)),
        0..3 => Source::Tensor(rng.usize(..tensors)),
        _ => scalar(rng),
    };
    match [Add, Subtract, Multiply, Divide, Add, Subtract, Clamp, Abs][rng.usize(..8)] {
        Clamp => (Clamp, [main, scalar(rng), if rng.bool() { scalar(rng) } else { Source::Absent }]),
        Abs => (Abs, [main, Source::Absent, Source::Absent]),
        op if rng.bool() => (op, [main, other, Source::Absent]),
        op => (op, [other, main, Source::Absent]),
    }
}

#[test]
fn a_chain_has_the_bits_of_its_steps() {
    for_cases(shapes().into_iter().step_by(4).chain((257..400).map(|len| vec![len])), |rng, dims| {
        let dtype = if rng.u8(..4) > 0 { DType::F32 } else { DType::F64 };
        let (item, mut tensors) = (Item::Number(dtype), vec![]);
        for number in 0..rng.usize(1..6) {
            let own = if number == 0 { dims.clone() } else { shrunk(rng, dims) };
            let values = ndarray::ArrayD::from_shape_simple_fn(own, || Float(rng.f64() * 8.0 - 4.0).bits(dtype));
            tensors.push(if rng.bool() {
                TestTensor::contiguous(rng, dtype, &values)
            } else {
                TestTensor::holding(rng, dtype, &values)
            });
        }
        let most = if dims.iter().product::<usize>() < 2000 { 24 } else { 5 };
        let steps = Vec::from_iter((0..rng.usize(2..most)).map(|step| random_step(rng, tensors.len(), step)));

        // Each tensor is spread to the full shape first, so that every step's result has it.
        let spread = Vec::from_iter(tensors.iter().map(|_| TestTensor::row_major(rng, item, dims)));
        tensors.iter().zip(&spread).for_each(|(from, to)| crate::engine::copy(&from.view(), &to.view_mut()).unwrap());
        let results = Vec::from_iter(steps.iter().map(|_| TestTensor::row_major(rng, item, dims)));
        for ((op, sources), result) in steps.iter().zip(&results) {
            let operands = sources.map(|source| match source {
                Source::Absent => Operand::NONE,
                Source::Scalar(scalar) => Operand::scalar(scalar),
                Source::Tensor(number) => Operand::tensor(spread[number].view()),
                Source::Step(number) => Operand::tensor(results[number].view()),
            });
            call::run(*op, &operands, result.destination()).unwrap();
        }

        let (expected, output) = (results[steps.len() - 1].elements(), TestTensor::output(rng, item, dims));
        at_every_setting(|| {
            let mut expression = Expression::default();
            tensors.iter().for_each(|tensor| expression.tensor(tensor.view()).unwrap());
            steps.iter().for_each(|&(op, sources)| expression.step(op, sources, dtype).unwrap());
            expression.run(output.destination()).unwrap();
            output.check(&expected);
        });
    });
}
