//! The safe API, on ndarray arrays and views.

use crate::cpu::{self, Ptr};
use crate::engine::{self, Selector};
use crate::layout::Layout;
use crate::memory::{Allocator, Item, Output, View, ViewMut, zeroed};
use crate::ops::table::ElementwiseOp;
use crate::ops::{self, Given, Operand};
use crate::types::{DType, Fault, MAX_RANK, Result, Scalar, shape};
use ndarray::{ArrayD, ArrayRef, Dimension};
use std::cell::{OnceCell, UnsafeCell};
use std::num::NonZeroUsize;

mod sealed {
    pub trait Sealed {
        const DTYPE: crate::types::DType;
    }
}

/// One of the 13 element types: `bool`, the eight integers, [`half::f16`], [`half::bf16`], `f32` and `f64`.
pub trait Element: sealed::Sealed + Copy + Default + Send + Sync + 'static {}

macro_rules! elements {
    ($($element:ty: $dtype:ident),+) => {$(
        impl sealed::Sealed for $element {
            const DTYPE: DType = DType::$dtype;
        }
        impl Element for $element {}
    )+};
}

elements!(
    bool: Bool, u8: U8, i8: I8, u16: U16, i16: I16, u32: U32, i32: I32, u64: U64, i64: I64,
    half::f16: F16, half::bf16: BF16, f32: F32, f64: F64
);

/// A view that has yet to pass [`check_rank`].
fn view<A: Element, D: Dimension>(array: &ArrayRef<A, D>) -> View<'_> {
    // SAFETY: ndarray has proved all but the rank, which `call` checks before any kernel sees the view.
    unsafe {
        View::trusted(
            Ptr::of(array.as_ptr()),
            Item::Number(A::DTYPE),
            Layout::of_any_rank(array.shape(), array.strides()),
        )
    }
}

fn view_mut<A: Element, D: Dimension>(array: &mut ArrayRef<A, D>) -> Result<ViewMut<'_>> {
    let origin = Ptr(array.as_mut_ptr().cast());
    // SAFETY: as in `view`. The borrow is unique, and kernels write only 0 and 1 to a bool.
    unsafe { ViewMut::new(View::trusted(origin, Item::Number(A::DTYPE), Layout::new(array.shape(), array.strides())?)) }
}

/// The array that a call makes.
#[derive(Default)]
struct NewArray<A>(OnceCell<UnsafeCell<ArrayD<A>>>);

impl<A: Element> Allocator for NewArray<A> {
    fn allocate(&self, dims: &[usize]) -> Result<ViewMut<'_>> {
        assert!(self.0.get().is_none(), "one result");
        let limit = isize::MAX as usize;
        let elements = zeroed(shape::count(dims, limit)?)?;
        let array =
            ArrayD::from_shape_vec(dims, elements).map_err(|_| Fault::TooLarge { shape: dims.to_vec(), limit })?;
        // SAFETY: the cell was empty, so this is the only reference to the array.
        view_mut(unsafe { &mut *self.0.get_or_init(|| array.into()).get() })
    }
}

fn check_rank(rank: usize) -> Result<()> {
    if rank > MAX_RANK { Err(Fault::Rank(rank).into()) } else { Ok(()) }
}

fn call<'a, T>(inputs: impl IntoIterator<Item = View<'a>>, operation: impl FnOnce() -> Result<T>) -> Result<T> {
    cpu::start(None)?;
    inputs.into_iter().try_for_each(|input| check_rank(input.rank()))?;
    cpu::with_ieee_floats(operation)
}

impl<'a> Operand<'a> {
    /// No bound.
    pub const NONE: Self = Self(Given::Absent);

    /// An integer scalar, held exactly.
    pub fn int(value: i64) -> Self {
        Self::scalar(Scalar::Int(value))
    }

    /// A float scalar. Beside an integer array it promotes the result to `f32`.
    pub fn float(value: f64) -> Self {
        Self::scalar(Scalar::Float(value))
    }

    /// An array, which broadcasts.
    pub fn array<A: Element, D: Dimension>(array: &'a ArrayRef<A, D>) -> Self {
        Self::tensor(view(array))
    }
}

impl<'a> Selector<'a> {
    /// Indexes `axis` by an array of `i32` or `i64` positions, or the axes from `axis` on by a `bool` or `u8` mask.
    pub fn array<A: Element, D: Dimension>(axis: usize, index: &'a ArrayRef<A, D>) -> Self {
        Self::new(axis, axis, view(index))
    }
}

/// Copies `source` to `destination`, broadcasting and casting it.
///
/// Floats truncate and saturate to integers, and NaN gives 0. Integers keep their low bits.
///
/// # Errors
/// If `source` does not broadcast to the shape of `destination`.
pub fn copy<A: Element, B: Element, D: Dimension, E: Dimension>(
    source: &ArrayRef<A, D>,
    destination: &mut ArrayRef<B, E>,
) -> Result<()> {
    let (source, destination) = (view(source), view_mut(destination)?);
    call([source], || engine::copy(&source, &destination))
}

/// Raises each element to `min`, then lowers it to `max`. A NaN element or bound gives NaN.
///
/// # Errors
/// If both bounds are absent, a scalar bound is outside the promoted type's range, the shapes do not
/// broadcast to exactly that of `destination`, or its type cannot take the promoted one.
pub fn clamp<A: Element, B: Element, D: Dimension, E: Dimension>(
    input: &ArrayRef<A, D>,
    min: Operand,
    max: Operand,
    destination: &mut ArrayRef<B, E>,
) -> Result<()> {
    let (operands, destination) = ([Operand::array(input), min, max], view_mut(destination)?);
    let views = operands.iter().filter_map(|operand| operand.view().copied());
    call(views, || ops::call::run(ElementwiseOp::Clamp, &operands, destination.into()))
}

/// Copies out the elements that `selectors` pick, by PyTorch's rules for advanced indexing.
/// Selectors come in axis order. For integers, slices and new axes, slice `source` first.
///
/// # Errors
/// If a position is out of range, a mask has the wrong shape, or the positions do not broadcast together.
pub fn index<A: Element, D: Dimension>(source: &ArrayRef<A, D>, selectors: &[Selector]) -> Result<ArrayD<A>> {
    let source = view(source);
    call(selectors.iter().map(Selector::view).chain([source]), || {
        let result = NewArray::default();
        ops::index::gather(&source, selectors, Output::New(source.item(), &result))?;
        Ok(result.0.into_inner().expect("a call that succeeds has a result").into_inner())
    })
}

/// Writes `values` to the elements that [`index`] would read, or adds them if `accumulate`.
/// The last of several writes to one element wins.
///
/// # Errors
/// As [`index`], or if `values` does not broadcast to the selection. `target` is then unchanged.
pub fn index_put<A: Element, D: Dimension, E: Dimension>(
    target: &mut ArrayRef<A, D>,
    selectors: &[Selector],
    values: &ArrayRef<A, E>,
    accumulate: bool,
) -> Result<()> {
    let (target, values) = (view_mut(target)?, view(values));
    call(selectors.iter().map(Selector::view).chain([values]), || {
        ops::index::put(&target, selectors, &values, accumulate)
    })
}

/// The most threads that one call uses, the caller's included: `DENSOR_THREADS`, or else one for each core.
///
/// # Errors
/// If `DENSOR_THREADS` or `DENSOR_SIMD` has a bad value, as from every other function.
pub fn max_threads() -> Result<usize> {
    call([], || Ok(cpu::max_threads()))
}

/// Sets [`max_threads`] for the whole process.
///
/// # Errors
/// As [`max_threads`].
pub fn set_max_threads(threads: NonZeroUsize) -> Result<()> {
    cpu::start(None).map(|()| cpu::set_max_threads(threads.get()))
}

/// The vector instructions in use: `scalar`, `sse2`, `avx2`, `avx512` or `neon`. `DENSOR_SIMD` caps them.
///
/// # Errors
/// As [`max_threads`].
pub fn simd_level() -> Result<&'static str> {
    call([], || Ok(cpu::level().name()))
}
