//! The rules for functions of floats. Each kernel is on `T`, which is f32 or f64: f16 and bf16 compute in f32.

/// A rule for floats alone.
macro_rules! floats {
    (|$($x:ident),+| $rule:expr) => {
        floats!(T => $crate::engine::rule!(|$($x: T),+| $rule))
    };
    ($T:ident => $kernel:expr) => {
        |call: &$crate::ops::elementwise::Call| {
            Ok(call.rounded($crate::types::with_type!(call.common.compute(), $T in [F32 F64] => $kernel)))
        }
    };
}
pub(crate) use floats;

/// A rule for a function in two phases.
macro_rules! phases {
    ($first:path, $second:path) => {
        floats!(T => $crate::engine::Kernel::phased::<T, _, _>($first, $second))
    };
}
pub(crate) use phases;

/// A rule for a function of an angle, in its two forms.
macro_rules! angles {
    ($quick:path, $exact:path) => {
        floats!(T => $crate::engine::Kernel::mostly(
            #[inline(always)] |x: T, (): (), fma| ($quick(x, fma), $crate::math::angle_is_rare(x)),
            |x, ()| $exact(x),
        ))
    };
}
pub(crate) use angles;

/// A rule that rounds floats, and leaves integers as they are.
macro_rules! rounding {
    ($round:path) => {
        |call: &$crate::ops::elementwise::Call| match call.common.is_float() {
            true => floats!(|x| $round(x))(call),
            false => Ok(call.rounded($crate::engine::Kernel::cast(call.common, call.common))),
        }
    };
}
pub(crate) use rounding;

/// A rule that asks a question of floats. Every other element has the answer of zero.
macro_rules! question {
    (|$x:ident| $holds:expr) => {
        |call: &$crate::ops::elementwise::Call| match call.common.is_float() {
            true => floats!(|$x| $crate::types::Bool::new($holds))(call),
            false => Ok(call.answer((|$x: f32| $holds)(0.0))),
        }
    };
}
pub(crate) use question;
