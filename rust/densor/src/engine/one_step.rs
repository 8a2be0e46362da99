//! Runs a single element-wise step. Most are one call of their kernel, and need no program.

use super::kernel::Run;
use super::node::{Handle, Input, Step, Value};
use super::program::Program;
use crate::cpu::Ptr;
use crate::memory::{Item, View, ViewMut};
use crate::tuning::PARALLEL_BYTES;
use crate::types::{DType, Result};

/// Writes a step's result, cast to the output's dtype. The tensors, which its inputs name by their place in the list,
/// broadcast to the output and may overlap it.
#[inline(always)]
pub fn run_step(step: &Step, tensors: &[&View], output: &ViewMut) -> Result<()> {
    let mut constants = [0; 3];
    match as_one_run(step, tensors, output, &mut constants) {
        // SAFETY: `as_one_run` found every operand contiguous, of the kernel's dtypes, and in place or apart.
        Some(run) => unsafe { (step.kernel.run)(&run) },
        None => run_as_program(step, tensors, output)?,
    }
    Ok(())
}

#[inline(never)]
fn run_as_program(step: &Step, tensors: &[&View], output: &ViewMut) -> Result<()> {
    let mut program = Program::default();
    for &&view in tensors {
        program.tensor(view)?;
    }
    let result = program.step(step, output.dtype()?);
    program.run(result, output)
}

/// The whole of a contiguous operation that is too small to share between threads. The run points into `constants`.
#[inline(always)]
fn as_one_run(step: &Step, tensors: &[&View], output: &View, constants: &mut [u64; 3]) -> Option<Run> {
    let kernel = &step.kernel;
    if step.guard.is_some() || output.item() != Item::Number(kernel.result) || !output.is_row_major() {
        return None;
    }
    let mut run = Run::unary(Ptr::NULL, output.origin(), output.len());
    let (mut width, mut has_scalar) = (kernel.result.size(), false);
    for (place, constant) in constants.iter_mut().enumerate() {
        let (Some(dtype), Some(Input { value, via })) = (kernel.inputs[place], &step.inputs[place]) else {
            assert!(kernel.inputs[place].is_none(), "an input for the kernel");
            break;
        };
        run.inputs[place] = match *value {
            Value::Scalar(scalar) if place > 0 => {
                *constant = Input::bits(scalar, *via, dtype);
                has_scalar = true;
                Ptr::of(constant)
            }
            Value::Elements(_, Handle::Tensor(number)) => {
                let input = tensors[number as usize];
                if *via != dtype || !lines_up(input, dtype, output) {
                    return None;
                }
                width += dtype.size();
                run.period = if place > 0 { usize::MAX } else { 1 };
                input.origin()
            }
            _ => return None,
        };
    }
    // A kernel's later inputs are all single elements, or all runs.
    let uniform = !has_scalar || run.period == 1;
    (uniform && run.len.saturating_mul(width) < PARALLEL_BYTES).then_some(run)
}

/// Whether a kernel can read `input` as one run of `dtype` while it writes the row-major `output`.
#[inline(always)]
fn lines_up(input: &View, dtype: DType, output: &View) -> bool {
    let (from, to, len) = (input.origin().0.addr(), output.origin().0.addr(), output.len());
    let (input_size, output_size) = (dtype.size(), output.item().size());
    // What broadcasts to the output and has as many elements has them in the same order.
    let same_order = input.item() == Item::Number(dtype) && input.is_row_major() && input.len() == len;
    same_order
        && (from + len * input_size <= to || to + len * output_size <= from || (from, input_size) == (to, output_size))
}
