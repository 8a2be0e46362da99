//! Converts contiguous runs from one dtype to another.

use super::kernel::{Kernel, Loop, Run, rule};
use crate::cpu::{Isa, LINE, Ptr, RawKernel, dispatch};
use crate::layout::parts;
use crate::memory::Room;
use crate::types::{DType, Number, with_type};
use arrayvec::ArrayVec;
use half::f16;

/// Elements that pass through a chain of conversions at a time.
const LINK: usize = 512;

/// A chain of conversions.
#[derive(Clone, Default)]
pub struct Cast {
    links: ArrayVec<Loop, 4>,
    widths: (usize, usize),
}

impl Cast {
    /// The cast from `from` to `via`, then to `to`.
    #[inline]
    pub fn new(from: DType, via: DType, to: DType) -> Self {
        let mut cast = Self { links: ArrayVec::new(), widths: (from.size(), to.size()) };
        for (from, to) in [(from, via), (via, to)] {
            if from != to {
                cast.append(from, to);
            }
        }
        cast
    }

    fn append(&mut self, from: DType, to: DType) {
        Kernel::casts(from, to).for_each(|kernel| self.links.push(kernel.run));
    }

    /// The cast that turns every true bool into 1.
    pub fn canonical_bools() -> Self {
        Self { links: [Kernel::cast(DType::Bool, DType::Bool).run].into_iter().collect(), widths: (1, 1) }
    }

    pub fn is_identity(&self) -> bool {
        self.links.is_empty()
    }

    /// # Safety
    /// This is no identity, and both runs are valid for its two dtypes.
    #[inline]
    pub unsafe fn run(&self, from: Ptr, to: Ptr, len: usize) {
        // SAFETY: the caller's promise.
        unsafe {
            match self.links[..] {
                [only] => only(&Run::unary(from, to, len)),
                _ => self.run_chain(from, to, len),
            }
        }
    }

    #[inline(never)]
    unsafe fn run_chain(&self, from: Ptr, to: Ptr, len: usize) {
        let mut between = Room::<[[u64; LINK]; 2]>::new();
        let between = between.address();
        for part in parts(0..len, LINK) {
            let mut input = from.skip::<u8>(part.start * self.widths.0);
            for (number, link) in self.links.iter().enumerate() {
                let output = match number + 1 == self.links.len() {
                    true => to.skip::<u8>(part.start * self.widths.1),
                    false => between.skip::<[u64; LINK]>(number % 2),
                };
                // SAFETY: each half of `between` holds a part of any dtype, and links alternate between them.
                unsafe { link(&Run::unary(input, output, part.len())) };
                input = output;
            }
        }
    }
}

impl Kernel {
    /// The kernels that take `from` to `to`. f16 converts to and from f32 alone, which is what the hardware does.
    pub fn casts(from: DType, to: DType) -> impl Iterator<Item = Self> {
        let via = if from != to && [from, to].contains(&DType::F16) { DType::F32 } else { to };
        [(from, via), (via, to)].into_iter().filter(|(from, to)| from != to).map(|(from, to)| Self::cast(from, to))
    }

    /// One of those, or a copy. An f16 one cannot work in place.
    pub fn cast(from: DType, to: DType) -> Self {
        use DType::*;
        let halves = |run| Self::unary(run, from, to);
        match (from, to) {
            (F16, F16) => Self::cast(U16, U16).retyped(U16, F16),
            // SAFETY: a kernel's caller vouches for the run.
            (F16, F32) => halves(|run| unsafe { dispatch(Halves::<true>(run)) }),
            // SAFETY: as above.
            (F32, F16) => halves(|run| unsafe { dispatch(Halves::<false>(run)) }),
            _ => with_type!(from, From in [Bool U8 I8 U16 I16 U32 I32 U64 I64 BF16 F32 F64] => {
                with_type!(to, To in [Bool U8 I8 U16 I16 U32 I32 U64 I64 BF16 F32 F64] => rule!(|x: From| x.cast::<To>()))
            }),
        }
    }
}

/// Converts a run from f16 to f32 if `WIDEN`, else back.
struct Halves<'a, const WIDEN: bool>(&'a Run);

impl<const WIDEN: bool> RawKernel for Halves<'_, WIDEN> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Run { output, inputs: [input, ..], len, .. } = *self.0;
        let (halves, floats) = if WIDEN { (input, output) } else { (output, input) };
        // SAFETY: every element is below `len`. The runs are apart, so one may be converted twice.
        unsafe {
            if len < 32 {
                for i in 0..len {
                    let (half, float) = (halves.skip::<f16>(i), floats.skip::<f32>(i));
                    match WIDEN {
                        true => float.write(S::widen_f16([half.read(); 8])[0]),
                        false => half.write(S::narrow_f16([float.read(); 8])[0]),
                    }
                }
                return;
            }
            // The first and the last block overlap those between, which start at an aligned output address.
            let head = output.0.addr().wrapping_neg() % LINE / if WIDEN { size_of::<f32>() } else { size_of::<f16>() };
            Self::block::<S>(halves, floats, 0);
            for block in 0..(len - head) / 32 {
                Self::block::<S>(halves, floats, head + 32 * block);
            }
            Self::block::<S>(halves, floats, len - 32);
        }
    }
}

impl<const WIDEN: bool> Halves<'_, WIDEN> {
    /// Converts 32 elements from number `first` on.
    #[inline(always)]
    unsafe fn block<S: Isa>(halves: Ptr, floats: Ptr, first: usize) {
        for at in [first, first + 8, first + 16, first + 24] {
            let (halves, floats) = (halves.skip::<f16>(at), floats.skip::<f32>(at));
            // SAFETY: the caller's promise.
            unsafe {
                match WIDEN {
                    true => floats.write(S::widen_f16(halves.read())),
                    false => halves.write(S::narrow_f16(floats.read())),
                }
            }
        }
    }
}
