//! Expressions of element-wise operations.

use crate::codes::dtype;
use crate::listing::listing;
use crate::read::{self, ListedTensor, Output, items, malformed};
use crate::status::{Status, guard};
use densor::Result;
use densor::raw::Scalar;
use densor::raw::ops::fuse::{Expression, Source};
use densor::raw::ops::table::ElementwiseOp;
use interoptopus::ffi;

listing!(densor_expression; SourceKind; MAX_STEPS, MAX_TENSORS);

/// The most operations in one expression.
#[ffi]
pub const MAX_STEPS: usize = densor::raw::MAX_STEPS;

/// The most tensors that one expression reads.
#[ffi]
pub const MAX_TENSORS: usize = densor::raw::MAX_TENSORS;

/// Where a step gets an operand.
#[ffi]
#[derive(Clone, Copy)]
pub enum SourceKind {
    Absent = 0,
    Scalar = 1,
    Tensor = 2,
    Step = 3,
}

/// An operand of a step.
#[ffi]
#[derive(Clone, Copy)]
pub struct StepSource {
    pub source_kind: u32,
    /// A scalar's type.
    pub d_type: u32,
    /// A scalar's bytes, or the number of a tensor or an earlier step.
    pub bits: i64,
}

/// An operation in an expression.
#[ffi]
#[derive(Clone, Copy)]
pub struct Step {
    pub elementwise_op: u32,
    /// The result's type.
    pub d_type: u32,
    pub first: StepSource,
    pub second: StepSource,
    pub third: StepSource,
}

#[inline(always)]
fn source(StepSource { source_kind, d_type, bits }: StepSource) -> Result<Source> {
    Ok(match source_kind {
        kind if kind == SourceKind::Absent as u32 => Source::Absent,
        kind if kind == SourceKind::Scalar as u32 => Source::Scalar(Scalar::from_bits(dtype(d_type)?, bits as u64)),
        kind if kind == SourceKind::Tensor as u32 => Source::Tensor(bits as usize),
        kind if kind == SourceKind::Step as u32 => Source::Step(bits as usize),
        _ => return Err(malformed("an operand of no known kind")),
    })
}

/// # Safety
/// The descriptors' pointers are valid for `'a`.
unsafe fn compile<'a>(expression: &mut Expression<'a>, tensors: &'a [ListedTensor], steps: &[Step]) -> Result<()> {
    for tensor in tensors {
        // SAFETY: the caller's promise.
        expression.tensor(unsafe { read::view(&tensor.pinned) }?)?;
    }
    steps.iter().try_for_each(|step| {
        let sources = [source(step.first)?, source(step.second)?, source(step.third)?];
        expression.step(ElementwiseOp::decode(step.elementwise_op)?, sources, dtype(step.d_type)?)
    })
}

/// Computes an expression.
#[ffi]
pub unsafe fn densor_expression(
    tensors: *const ListedTensor,
    tensor_count: usize,
    steps: *const Step,
    step_count: usize,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        let mut expression = Expression::default();
        compile(&mut expression, items(tensors, tensor_count)?, items(steps, step_count)?)?;
        expression.run(read::output(result)?)
    })
}
