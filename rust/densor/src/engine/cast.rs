//! Converts contiguous runs from one dtype to another.

use super::carrier::Room;
use super::lanes::{Run, RunKernel, kernel};
use super::nest::parts;
use crate::dtype::{DType, with_type};
use crate::number::Number;
use crate::simd::{self, Isa, Kernel, LINE, prefetch_lines};
use crate::view::Ptr;
use arrayvec::ArrayVec;
use half::f16;

/// Elements that pass through a chain of conversions at a time.
const LINK: usize = 512;

/// A chain of conversions. f16 converts to and from f32 alone, which is what the hardware does.
#[derive(Clone, Default)]
pub struct Cast {
    links: ArrayVec<RunKernel, 4>,
    widths: (usize, usize),
}

impl Cast {
    /// The cast from `from` to `via`, then to `to`.
    pub fn new(from: DType, via: DType, to: DType) -> Self {
        let mut links = ArrayVec::new();
        for (from, to) in [(from, via), (via, to)] {
            match (from, to) {
                _ if from == to => {}
                (DType::F16, other) | (other, DType::F16) if other != DType::F32 => {
                    links.extend([direct(from, DType::F32), direct(DType::F32, to)]);
                }
                _ => links.push(direct(from, to)),
            }
        }
        Self { links, widths: (from.size(), to.size()) }
    }

    /// The cast that turns every true bool into 1.
    pub fn canonical_bools() -> Self {
        Self { links: [direct(DType::Bool, DType::Bool)].into_iter().collect(), widths: (1, 1) }
    }

    pub fn is_identity(&self) -> bool {
        self.links.is_empty()
    }

    /// # Safety
    /// This is no identity, and the run is valid for its two dtypes.
    #[inline]
    pub unsafe fn run(&self, run: &Run) {
        // SAFETY: the caller's promise.
        unsafe {
            match self.links[..] {
                [only] => only(run),
                _ => self.run_chain(run.inputs[0], run.output, run.len),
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

fn direct(from: DType, to: DType) -> RunKernel {
    match (from, to) {
        // SAFETY: a `RunKernel`'s caller vouches for the run.
        (DType::F16, _) => |run| unsafe { simd::dispatch(Halves::<true>(run)) },
        // SAFETY: as above.
        (_, DType::F16) => |run| unsafe { simd::dispatch(Halves::<false>(run)) },
        _ => with_type!(from, From in [Bool U8 I8 U16 I16 U32 I32 U64 I64 BF16 F32 F64] => {
            with_type!(to, To in [Bool U8 I8 U16 I16 U32 I32 U64 I64 BF16 F32 F64] => {
                kernel!(|x: From| x.cast::<To>())
            })
        }),
    }
}

/// Converts a run from f16 to f32 if `WIDEN`, else back.
struct Halves<'a, const WIDEN: bool>(&'a Run);

impl<const WIDEN: bool> Kernel for Halves<'_, WIDEN> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Run { output, inputs: [input, ..], len, caching, .. } = *self.0;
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
            let blocks = (len - head) / 32;
            if caching.prefetches() {
                let strands = caching.strands(blocks, size_of::<[f32; 32]>());
                strands.for_each(
                    blocks,
                    #[inline(always)]
                    |block| {
                        prefetch_lines(floats.skip::<[f32; 32]>(block + strands.ahead), 2);
                        prefetch_lines(halves.skip::<[f16; 32]>(block + strands.ahead), 1);
                        Self::block::<S>(halves, floats, head + 32 * block);
                    },
                );
            } else {
                for block in 0..blocks {
                    Self::block::<S>(halves, floats, head + 32 * block);
                }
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
