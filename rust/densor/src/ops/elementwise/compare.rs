//! The six comparisons.

use super::step::{Call, Step};
use crate::engine::Kernel;

/// The rule for a comparison of two values of any dtype.
macro_rules! comparison {
    (|$a:ident, $b:ident| $holds:expr) => {
        |call: &$crate::ops::elementwise::Call| {
            let kernel = $crate::types::with_type!(call.common, T => {
                $crate::engine::rule!(|$a: T, $b: T| $crate::types::Bool::new($holds))
            });
            Ok($crate::ops::elementwise::compared(call, kernel, |$a: f64, $b: f64| $holds))
        }
    };
}
pub(crate) use comparison;

/// The step for `kernel`, unless a scalar lies beyond every integer of the dtype. All then have one answer.
pub fn compared(call: &Call, kernel: Kernel, holds: fn(f64, f64) -> bool) -> Step {
    let beyond = call.scalar(1).filter(|scalar| scalar.is_beyond(call.common));
    beyond.map_or_else(|| call.rounded(kernel), |beyond| call.answer(holds(0.0, beyond.cast())))
}
