//! The loop for a rule with a quick form, which vectorises, and a slow one for the rare values that the quick one gets wrong.

use super::kernel::{Argument, Kernel, Run, conjure};
use crate::cpu::{Isa, RawKernel, dispatch};
use crate::math::Fma;
use crate::types::Number;
use std::marker::PhantomData;

const BLOCK: usize = 32;

impl Kernel {
    /// The kernel for `exact`. Unless `quick` says that its operands are rare, it gives the same. Neither captures anything.
    pub fn mostly<T: Number, B: Argument, Quick, Exact>(_quick: Quick, _exact: Exact) -> Self
    where
        Quick: Fn(T, B, Fma) -> (T, bool) + Copy,
        Exact: Fn(T, B) -> T + Copy,
    {
        Self {
            // SAFETY: the caller vouches for the run, and both closures have been seen.
            run: |run| unsafe { dispatch(Mostly(run, conjure::<Quick>(), conjure::<Exact>(), PhantomData)) },
            inputs: [Some(T::DTYPE), B::KIND, None],
            result: T::DTYPE,
            arithmetic: None,
        }
    }
}

struct Mostly<'a, Quick, Exact, Inputs>(&'a Run, Quick, Exact, PhantomData<Inputs>);

impl<T: Number, B: Copy, Quick, Exact> RawKernel for Mostly<'_, Quick, Exact, (T, B)>
where
    Quick: Fn(T, B, Fma) -> (T, bool),
    Exact: Fn(T, B) -> T,
{
    type Output = ();
    const WIDEST: bool = true;

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Run { output, inputs: [a, b, _], len, period, .. } = *self.0;
        let phase = |at: usize| if at < period { at } else { at % period };
        let blocks = if S::VECTORS { len / BLOCK } else { 0 };
        // SAFETY: the elements lie in the run, and each is read before its result is written. An unused input has no size.
        unsafe {
            for at in (0..blocks).map(|block| block * BLOCK) {
                let xs: [T; BLOCK] = a.skip::<T>(at).read();
                let ys: [B; BLOCK] = if period == 1 { [b.read(); BLOCK] } else { b.skip::<B>(phase(at)).read() };
                let (mut results, mut rare) = (xs, 0u32);
                for lane in 0..BLOCK {
                    let (result, is_rare) = self.1(xs[lane], ys[lane], S::FMA);
                    (results[lane], rare) = (result, rare | u32::from(is_rare));
                }
                if rare != 0 {
                    results = std::array::from_fn(|lane| self.2(xs[lane], ys[lane]));
                }
                output.skip::<T>(at).write(results);
            }
            for at in blocks * BLOCK..len {
                let (x, y) = (a.skip::<T>(at).read(), b.skip::<B>(phase(at)).read());
                let (result, is_rare) = self.1(x, y, S::FMA);
                output.skip::<T>(at).write(if is_rare { self.2(x, y) } else { result });
            }
        }
    }
}
