//! A small call into a destination asks the allocator for nothing.

use super::test_tensor::TestTensor;
use super::*;
use crate::Result;
use crate::engine::{Selector, copy};
use crate::memory::Item;
use crate::ops::axis::{Parameters, gather};
use crate::ops::fuse::{Expression, Source};
use crate::ops::row::Form;
use crate::ops::table::{AxisOp, ElementwiseOp};
use crate::ops::{Operand, call, call_axis, index, matmul::matmul};
use crate::types::Scalar;
use ndarray::ArrayD;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(address, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Runs each call on operands of 16 elements in random layouts, and names those that allocate.
fn allocating(rng: &mut Rng, dims: &[usize]) -> Vec<String> {
    let mut found = Vec::new();
    let mut check = |name: &dyn std::fmt::Debug, call: &dyn Fn() -> Result<()>| {
        call().unwrap();
        let before = ALLOCATIONS.get();
        call().unwrap();
        if ALLOCATIONS.get() != before {
            found.push(format!("{name:?}"));
        }
    };
    let last = dims.len() - 1;
    let mut tensor = |dtype, dims: &[usize]| TestTensor::holding(rng, dtype, &ArrayD::from_elem(dims, 1));
    let (x, row) = (tensor(DType::F32, dims), tensor(DType::F32, &dims[last..]));
    let (y, halves, mask, ids) =
        (tensor(DType::F32, dims), tensor(DType::F16, dims), tensor(DType::Bool, dims), tensor(DType::I64, dims));
    let (flat, firsts) = (tensor(DType::F32, &[16]), tensor(DType::I64, &dims[..1]));

    for &op in ElementwiseOp::ALL {
        let (first, second) = if matches!(op.row().form, Form::MaskOperator(_)) { (&mask, &mask) } else { (&x, &row) };
        let mut operands = [first, second, second].map(|it| Operand::tensor(it.view()));
        let bounds = usize::from(matches!(op, ElementwiseOp::Clamp | ElementwiseOp::ClampUnnamed));
        operands[op.row().operands.len() + bounds..].fill(Operand::NONE);
        let result = if op.row().check(first.dtype(), DType::F32).is_ok() { &y } else { &mask };
        check(&op, &|| call::run(op, &operands, result.destination()));
    }
    for &op in AxisOp::ALL {
        let (form, parameters) = (op.row().form, Parameters { axis: -1, k: 2, ..Parameters::default() });
        let shape = match form {
            Form::Whole | Form::WholeExtreme | Form::WholeMask => vec![],
            Form::Along | Form::Scan | Form::Sorted => dims.to_vec(),
            Form::Best => [&dims[..last], &[2]].concat(),
            _ => dims[..last].to_vec(),
        };
        let input = if matches!(form, Form::MaskReduction | Form::WholeMask) { &mask } else { &x };
        let asked =
            [DType::F32, DType::I64, DType::Bool].into_iter().find(|&it| op.row().check(input.dtype(), it).is_ok());
        let (values, positions) = (tensor(asked.unwrap(), &shape), tensor(DType::I64, &shape));
        let positions = matches!(form, Form::Best | Form::Sorted).then(|| positions.destination());
        check(&op, &|| call_axis::run(op, input.view(), parameters, values.destination(), positions));
    }
    check(&"expression", &|| {
        let mut expression = Expression::default();
        [&x, &row].into_iter().try_for_each(|tensor| expression.tensor(tensor.view()))?;
        expression.step(ElementwiseOp::Subtract, [Source::Tensor(0), Source::Tensor(1), Source::Absent], DType::F32)?;
        expression.step(
            ElementwiseOp::Multiply,
            [Source::Step(0), Source::Scalar(Scalar::Int(2)), Source::Absent],
            DType::F32,
        )?;
        expression.run(x.destination())
    });
    check(&"copy", &|| copy(&x.view(), &halves.view_mut()));
    check(&"gather", &|| gather(&x.view(), -1, &ids.view(), y.destination()));
    let columns = 16 / dims[last];
    let matrix = tensor(DType::F32, &[dims[last], columns]);
    let product = tensor(DType::F32, &[&dims[..last], &[columns]].concat());
    check(&"matmul", &|| matmul(&x.view(), &matrix.view(), product.destination()));
    let (by_mask, by_positions) = ([Selector::new(0, 0, mask.view())], [Selector::new(0, 0, firsts.view())]);
    crate::engine::copy(&tensor(DType::Bool, &[]).view(), &mask.view_mut()).unwrap();
    check(&"read by a mask", &|| index::gather(&x.view(), &by_mask, flat.destination()));
    check(&"write by a mask", &|| index::put(&y.view_mut(), &by_mask, &flat.view(), false));
    check(&"read by positions", &|| index::gather(&x.view(), &by_positions, y.destination()));
    check(&"add by positions", &|| index::put(&y.view_mut(), &by_positions, &x.view(), true));
    found
}

#[test]
fn small_calls_into_a_destination_allocate_nothing() {
    let before = ALLOCATIONS.get();
    drop(std::hint::black_box(Box::new(Item::Bytes(1))));
    assert_eq!(ALLOCATIONS.get(), before + 1);
    for_cases([&[16][..], &[4, 4], &[2, 2, 4]].into_iter().cycle().take(30), |rng, dims| {
        assert_eq!(allocating(rng, dims), [""; 0]);
    });
}
