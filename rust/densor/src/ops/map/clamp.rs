//! ExecuTorch's clamp.

use super::{Operands, check_result, common_dtype, input};
use crate::dtype::{DType, with_type};
use crate::engine::lanes::{Lanes, Run, RunKernel, kernel};
use crate::engine::program::{Input, Program};
use crate::error::{Fault, Result};
use crate::number::{Number, between};
use crate::ops::{Operand, Value};
use crate::runtime::compares_and_rounds_as_ieee;
use crate::scalar::{Scalar, bits_of};
use crate::simd::{self, Kernel, Level, Light};
use crate::tuning::{PARALLEL_BYTES, TINY_RUN};
use crate::view::{Item, Ptr};

#[inline(always)]
fn clamp_lanes<T: Number>(run: &Run) -> impl Kernel<Output = ()> {
    Lanes::new(
        run,
        #[inline(always)]
        |x: T, min: T, max: T| x.clamped(min, max),
    )
}

/// The [`RunKernel`] for `T`.
#[inline(always)]
unsafe fn clamp_run<T: Number>(run: &Run) {
    // SAFETY: the caller vouches for the run.
    unsafe {
        if const { matches!(T::DTYPE, DType::F32 | DType::F64) } && run.period == 1 {
            let (min, max) = (run.inputs[1].read::<T>(), run.inputs[2].read::<T>());
            // The compiler leaves the test for a NaN bound inside the loop (`clamp-16k`).
            if !min.is_nan() && !max.is_nan() {
                return simd::dispatch(Light(Lanes::new(
                    run,
                    #[inline(always)]
                    move |x: T, (), ()| between(x, min, max),
                )));
            }
        }
        simd::dispatch(Light(clamp_lanes::<T>(run)))
    }
}

/// Clamps a short, contiguous run to scalar bounds, for a fraction of what describing and planning it would cost.
/// Gives false, having done nothing, wherever [`super::run`] has more to do or an error to report.
/// Unlike other operations it may be called in any floating-point mode. A bound is a dtype and its bytes.
///
/// # Safety
/// Both addresses are valid for `len` elements of `dtype`.
#[inline(always)]
pub unsafe fn try_clamp_run(
    dtype: DType,
    from: *const u8,
    to: *mut u8,
    len: usize,
    bounds: [Option<(DType, u64)>; 2],
) -> bool {
    let [min, max] = bounds;
    with_type!(dtype, T => {
        let bytes = len.saturating_mul(size_of::<T>());
        let apart = from == to || from.addr().abs_diff(to.addr()) >= bytes;
        let exact = !T::DTYPE.is_float() || (T::DTYPE == T::DTYPE.compute() && compares_and_rounds_as_ieee());
        if bytes >= PARALLEL_BYTES / 2 || !apart || !exact || (min.is_none() && max.is_none()) {
            return false;
        }
        let (Some(min), Some(max)) = (own_bound(min, T::LEAST), own_bound(max, T::GREATEST)) else { return false };
        let inputs = [Ptr::of(from), Ptr::of(&min), Ptr::of(&max)];
        // Each branch makes its own, so that the tiny one's never has to be in memory.
        let run = || Run { inputs, ..Run::unary(Ptr::NULL, Ptr(to), len) };
        // SAFETY: the caller's promise, and the two runs are identical or apart.
        unsafe {
            match len < TINY_RUN && simd::level() != Level::Scalar {
                true => simd::inline(clamp_lanes::<T>(&run())),
                false => clamp_run::<T>(&run()),
            }
        }
    });
    true
}

/// A bound as a `T`, unless it promotes that type, does not fit it, or may have been flushed to zero.
#[inline(always)]
fn own_bound<T: Number>(bound: Option<(DType, u64)>, absent: T) -> Option<T> {
    let Some((dtype, bits)) = bound else { return Some(absent) };
    // Code for each pair of types, in which most of these tests have been decided.
    with_type!(dtype, Given => {
        let bound = Scalar::from_bits(Given::DTYPE, bits);
        let own = bound.cast::<T>();
        let vanished = Given::DTYPE.is_float() && own.cast::<f64>() == 0.0 && bound.cast::<f64>() != 0.0;
        (bound.promote(T::DTYPE) == T::DTYPE && bound.fits(T::DTYPE) && !vanished).then_some(own)
    })
}

#[inline(always)]
pub fn compile<'a>(operands: &'a Operands, asked: DType) -> Result<Program<'a>> {
    let [x, min, max] = operands;
    if matches!((&min.0, &max.0), (Value::Absent, Value::Absent)) {
        return Err(Fault::NoBounds.into());
    }
    let common = common_dtype(operands)?;
    for bound in [min, max].into_iter().filter_map(Operand::as_scalar) {
        if !bound.fits(common) {
            return Err(Fault::BoundRange { bound, dtype: common }.into());
        }
    }
    let kind = |dtype: DType| (dtype != DType::Bool, dtype.is_float());
    if (min.view().is_none() && max.view().is_none()) || kind(asked) < kind(common) {
        check_result("Clamp", common, asked)?;
    }

    let narrow = common != common.compute() && asked == common && operands.iter().all(|o| rounds_safely(o, common));
    let dtype = if narrow { common } else { common.compute() };
    let (kernel, least, greatest) = with_type!(dtype, T => {
        (clamp_run::<T> as RunKernel, bits_of(T::LEAST), bits_of(T::GREATEST))
    });
    let bound = |bound: &'a Operand, bits: u64| match bound.0 {
        Value::Absent => Ok(Input::Constant { bits, dtype }),
        _ => input(bound, dtype, dtype),
    };
    // Float bounds promote an integer tensor to f32: do that in the same loop.
    let integer = x.view().and_then(|x| x.dtype().ok()).filter(|own| dtype == DType::F32 && !own.is_float());
    let (kernel, read) = match integer {
        Some(own) => with_type!(own, T in [Bool U8 I8 U16 I16 U32 I32 U64 I64] => {
            (kernel!(|x: T, min: f32, max: f32| x.cast::<f32>().clamped(min, max)), own)
        }),
        None => (kernel, dtype),
    };
    let inputs = [input(x, read, read)?, bound(min, least)?, bound(max, greatest)?];
    Ok(Program { kernel, inputs, result: dtype })
}

/// Whether rounding an operand to the 16-bit float `half` first gives the same result as rounding last.
/// Rounding keeps order, so it does, except where it makes a zero that then ties with the other zero.
fn rounds_safely(operand: &Operand, half: DType) -> bool {
    match &operand.0 {
        Value::Absent => true,
        Value::Scalar(scalar) => scalar.to_bits(half) & 0x7fff != 0 || scalar.cast::<f32>() == 0.0,
        Value::Tensor(view) => view.item() == Item::Number(half),
    }
}
