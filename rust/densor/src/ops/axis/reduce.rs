//! Reductions of an axis to one element.

use super::call::AxisCall;
use super::extreme::{Best, Extreme};
use super::lines::Lines;
use super::sum::Sum;
use crate::cpu::Ptr;
use crate::engine::{Staging, write_apart};
use crate::layout::Layout;
use crate::memory::View;
use crate::types::{DType, Result, with_type};

pub fn sum(call: &AxisCall) -> Result<()> {
    total(call, false)
}

pub fn mean(call: &AxisCall) -> Result<()> {
    total(call, true)
}

fn total(&AxisCall { input, axis, size, values, .. }: &AxisCall, mean: bool) -> Result<()> {
    let (dtype, asked) = (input.dtype()?, values.dtype()?);
    if size == 0 {
        return crate::engine::copy(&View::of(&[if mean { f64::NAN } else { 0.0 }], Layout::new(&[], &[])?)?, &values);
    }
    write_apart([input], &values, |destination| {
        let lines = Lines::new(&input, axis, &[destination]);
        let (added, total) = if asked.is_float() { (asked.compute(), DType::F64) } else { (DType::I64, DType::I64) };
        // PyTorch rounds to f16 or bf16 before it sums, but not before it averages.
        let read = Staging::via(dtype, if mean { added } else { asked }, added);
        let write = Staging::new(total, asked);
        let divisor = if mean { size as f64 } else { 1.0 };
        let divide = |totals: &mut [f64]| {
            totals.iter_mut().for_each(|total| *total /= divisor);
            Ptr::of(totals.as_ptr())
        };
        // SAFETY: the stagings convert to each fold's item, and from the field that is pointed to.
        unsafe {
            match added {
                DType::F32 => super::fold::reduce::<Sum<f32>>(&lines, &read, &write, &divide),
                DType::F64 => super::fold::reduce::<Sum<f64>>(&lines, &read, &write, &divide),
                _ => super::fold::reduce::<Sum<i64>>(&lines, &read, &write, &|totals| Ptr::of(totals.as_ptr())),
            }
        }
    })
}

pub fn extreme<const GREATEST: bool, const LOCATES: bool>(
    &AxisCall { input, axis, values, .. }: &AxisCall,
) -> Result<()> {
    let (dtype, asked) = (input.dtype()?, values.dtype()?);
    write_apart([input], &values, |destination| {
        let (lines, read, write) =
            (Lines::new(&input, axis, &[destination]), Staging::new(dtype, dtype), Staging::new(asked, asked));
        with_type!(dtype, T => {
            let offset = if LOCATES { std::mem::offset_of!(Best<T>, position) } else { std::mem::offset_of!(Best<T>, value) };
            let field = |totals: &mut [Best<T>]| Ptr::of(totals.as_ptr()).skip::<u8>(offset);
            // SAFETY: the stagings convert to the fold's item, and from the field that is pointed to.
            unsafe { super::fold::reduce::<Extreme<T, GREATEST>>(&lines, &read, &write, &field) }
        })
    })
}
