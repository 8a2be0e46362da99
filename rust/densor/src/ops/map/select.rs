//! Combining masks, and choosing elements by one.

use super::{MapOp, Operands, check_result, common_dtype, input};
use crate::dtype::{DType, with_type};
use crate::engine::lanes::{Lanes, Run, RunKernel, kernel};
use crate::engine::program::{Input, Program};
use crate::error::Result;
use crate::number::{Bool, Number};
use crate::simd;
use std::hint::select_unpredictable;

pub fn compile_logic<'a>(op: MapOp, operands: &'a Operands, asked: DType) -> Result<Program<'a>> {
    check_result("a mask operator", DType::Bool, asked)?;
    let mask = |slot: usize| input(&operands[slot], DType::Bool, DType::Bool);
    let (kernel, other) = match op {
        MapOp::And => (kernel!(|a: Bool, b: Bool| Bool::new(a.get() & b.get())), mask(1)?),
        MapOp::Or => (kernel!(|a: Bool, b: Bool| Bool::new(a.get() | b.get())), mask(1)?),
        MapOp::Xor => (kernel!(|a: Bool, b: Bool| Bool::new(a.get() ^ b.get())), mask(1)?),
        _ => (kernel!(|a: Bool| Bool::new(!a.get())), Input::Unused),
    };
    Ok(Program { kernel, inputs: [mask(0)?, other, Input::Unused], result: DType::Bool })
}

pub fn compile_where<'a>(operands: &'a Operands, asked: DType) -> Result<Program<'a>> {
    let [condition, when_true, when_false] = operands;
    let dtype = common_dtype(&operands[1..])?;
    check_result("Where", dtype, asked)?;
    let condition = input(condition, DType::Bool, DType::Bool)?;
    Ok(choose(condition, input(when_true, dtype, dtype)?, input(when_false, dtype, dtype)?, dtype))
}

/// The unsigned integer of `size` bytes, if there is one.
pub fn bits_dtype(size: usize) -> Option<DType> {
    [DType::U8, DType::U16, DType::U32, DType::U64].into_iter().find(|dtype| dtype.size() == size)
}

/// Takes a condition, and the elements of `dtype` to choose when it is true and when it is false.
pub fn choose<'a>(condition: Input<'a>, when_true: Input<'a>, when_false: Input<'a>, dtype: DType) -> Program<'a> {
    let moved = bits_dtype(dtype.size()).filter(|_| dtype != DType::Bool).unwrap_or(dtype);
    let (kernel, [b, c]) = with_type!(moved, T in [Bool U8 U16 U32 U64] => match [when_true, when_false] {
        [Input::Constant { bits, .. }, other @ Input::Tensor { .. }] => {
            (replace::<T, true> as RunKernel, [other, Input::Parameter(bits)])
        }
        [other @ Input::Tensor { .. }, Input::Constant { bits, .. }] => {
            (replace::<T, false> as RunKernel, [other, Input::Parameter(bits)])
        }
        both => (kernel!(|condition: Bool, a: T, b: T| select_unpredictable(condition.get(), a, b).canonical()), both),
    });
    Program { kernel, inputs: [condition, b, c], result: dtype }
}

/// Gives the parameter where the condition is `WHEN`, and elsewhere the second input.
unsafe fn replace<T: Number, const WHEN: bool>(run: &Run) {
    // SAFETY: a `RunKernel`'s caller vouches for the run.
    unsafe {
        let value: T = run.inputs[2].read();
        simd::dispatch(Lanes::new(
            run,
            #[inline(always)]
            move |condition: Bool, other: T, (): ()| {
                select_unpredictable(condition.get() == WHEN, value, other).canonical()
            },
        ));
    }
}
