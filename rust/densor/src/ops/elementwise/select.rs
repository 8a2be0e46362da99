//! Combining masks, and choosing elements by one.

use super::step::{Call, Step, check_result, promoted};
use crate::engine::rule;
use crate::types::{Bool, DType, Number, Result, with_type};
use std::hint::select_unpredictable;

/// The rule for a function of one or two masks.
macro_rules! masks {
    (|$($x:ident),+| $holds:expr) => {
        |call: &$crate::ops::elementwise::Call| {
            Ok(call.direct($crate::engine::rule!(|$($x: $crate::types::Bool),+| {
                $(let $x = $x.get();)+
                $crate::types::Bool::new($holds)
            })))
        }
    };
}
pub(crate) use masks;

/// Takes a condition, and the elements to choose when it is true and when it is false.
pub fn choose(call: &Call) -> Result<Step> {
    let dtype = promoted(&call.values[1..])?;
    check_result("Where", dtype, call.asked)?;
    let moved = DType::unsigned(dtype.size()).filter(|_| dtype != DType::Bool).unwrap_or(dtype);
    let kernel = with_type!(moved, T in [Bool U8 U16 U32 U64] => {
        rule!(|condition: Bool, a: T, b: T| select_unpredictable(condition.get(), a, b).canonical())
    });
    Ok(call.direct(kernel.retyped(moved, dtype)))
}
