//! What each dtype's values mean: order, casts and sums. Every method is branch-free, so that loops vectorise.

use super::dtype::DType;
use half::{bf16, f16};
use std::hint::select_unpredictable;

/// A bool as memory holds it: any byte but zero is true.
#[derive(Clone, Copy, Debug, Default)]
#[repr(transparent)]
pub struct Bool(pub u8);

impl Bool {
    #[inline(always)]
    pub fn new(value: bool) -> Self {
        Self(u8::from(value))
    }

    #[inline(always)]
    pub fn get(self) -> bool {
        self.0 != 0
    }
}

/// The Rust type of each [`DType`], under the variant's name.
pub mod named {
    pub use super::Bool;
    pub type U8 = u8;
    pub type I8 = i8;
    pub type U16 = u16;
    pub type I16 = i16;
    pub type U32 = u32;
    pub type I32 = i32;
    pub type U64 = u64;
    pub type I64 = i64;
    pub type F16 = half::f16;
    pub type BF16 = half::bf16;
    pub type F32 = f32;
    pub type F64 = f64;
}

/// An element with a value. Every bit pattern is valid. Comparisons with NaN are false, and the two zeros are equal.
pub trait Number: Copy + Default + Send + Sync + 'static {
    const DTYPE: DType;
    /// The least value: minus infinity for a float.
    const LEAST: Self;
    const GREATEST: Self;

    fn less(self, other: Self) -> bool;
    fn less_or_equal(self, other: Self) -> bool;
    fn equal(self, other: Self) -> bool;
    /// The sum in this type: integers wrap, and bool is OR.
    fn plus(self, other: Self) -> Self;

    fn cast<To: Number>(self) -> To;
    fn from_i64(value: i64) -> Self;
    fn from_u64(value: u64) -> Self;
    fn from_f32(value: f32) -> Self;
    fn from_f64(value: f64) -> Self;

    #[inline(always)]
    fn is_nan(self) -> bool {
        false
    }

    /// NaN if `condition` holds, else this value.
    #[inline(always)]
    fn nan_if(self, _condition: bool) -> Self {
        self
    }

    /// Raises this value to `min`, then lowers it to `max`, which so wins when `min > max`. A comparison with NaN
    /// is false, so a NaN survives both steps, and so does the sign of a tied zero.
    #[inline(always)]
    fn clamped(self, min: Self, max: Self) -> Self {
        clamp_by_comparing(self, min, max)
    }

    /// The value as a result holds it: a bool becomes 0 or 1.
    #[inline(always)]
    fn canonical(self) -> Self {
        self
    }
}

#[inline(always)]
fn clamp_by_comparing<T: Number>(x: T, min: T, max: T) -> T {
    between(x, min, max).nan_if(min.is_nan() | max.is_nan()).canonical()
}

/// [`Number::clamped`] for bounds that are not NaN.
#[inline(always)]
pub fn between<T: Number>(x: T, min: T, max: T) -> T {
    let raised = if x.less(min) { min } else { x };
    if max.less(raised) { max } else { raised }
}

/// The comparisons of [`Number`], by the built-in operators on `$key`.
macro_rules! ordered_by {
    (|$x:ident| $key:expr) => {
        ordered_by!(|$x| $key, less <, less_or_equal <=, equal ==);
    };
    (|$x:ident| $key:expr, $($name:ident $op:tt),+) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> bool {
            let key = |$x: Self| $key;
            key(self) $op key(other)
        }
    )+};
}

/// The named conversions of [`Number`], all by the same expression.
macro_rules! converted_by {
    (|$x:ident| $value:expr, $($name:ident $from:ty),+) => {$(
        #[inline(always)]
        fn $name($x: $from) -> Self {
            $value
        }
    )+};
}

impl Number for Bool {
    const DTYPE: DType = DType::Bool;
    const LEAST: Self = Self(0);
    const GREATEST: Self = Self(1);

    ordered_by!(|x| x.0.min(1));
    converted_by!(|x| Self::new(x != 0), from_i64 i64, from_u64 u64);
    converted_by!(|x| Self::new(x != 0.0), from_f32 f32, from_f64 f64);

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(self.0 | other.0).canonical()
    }

    #[inline(always)]
    fn cast<To: Number>(self) -> To {
        To::from_i64(i64::from(self.0.min(1)))
    }

    #[inline(always)]
    fn canonical(self) -> Self {
        Self(self.0.min(1))
    }
}

/// `$x as $int`, in a form that x86 vectorises: it has no saturating conversion of its own.
macro_rules! saturate {
    ($x:ident as $int:ty, $float:ty) => {{
        const LOW: $float = <$int>::MIN as $float;
        const HIGH: $float = <$int>::MAX as $float;
        // Where the limit rounds up as a float, stop at the float below it.
        const ROUNDS: bool = HIGH as i128 > <$int>::MAX as i128;
        const TOP: $float = if ROUNDS { HIGH.next_down() } else { HIGH };
        if cfg!(target_arch = "x86_64") && (<$int>::MAX as u64) <= i32::MAX as u64 {
            let number = if $x.is_nan() { 0.0 } else { $x };
            let raised = if number < LOW { LOW } else { number };
            let inside = if raised > TOP { TOP } else { raised };
            // SAFETY: `inside` is not NaN and lies within the range of `$int`, which i32 covers.
            let whole = unsafe { inside.to_int_unchecked::<i32>() };
            if ROUNDS && $x >= HIGH { <$int>::MAX } else { whole as $int }
        } else {
            $x as $int
        }
    }};
}

macro_rules! integers {
    ($($int:ty: $dtype:ident by $widen:ident),+) => {$(
        impl Number for $int {
            const DTYPE: DType = DType::$dtype;
            const LEAST: Self = Self::MIN;
            const GREATEST: Self = Self::MAX;

            ordered_by!(|x| x);
            converted_by!(|x| x as Self, from_i64 i64, from_u64 u64);
            converted_by!(|x| saturate!(x as $int, f32), from_f32 f32);
            converted_by!(|x| saturate!(x as $int, f64), from_f64 f64);

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn cast<To: Number>(self) -> To {
                To::$widen(self.into())
            }
        }
    )+};
}

integers!(
    u8: U8 by from_i64, i8: I8 by from_i64, u16: U16 by from_i64, i16: I16 by from_i64,
    u32: U32 by from_i64, i32: I32 by from_i64, u64: U64 by from_u64, i64: I64 by from_i64
);

macro_rules! floats {
    ($($float:ty: $dtype:ident by $widen:ident, $bits:ty),+) => {$(
        impl Number for $float {
            const DTYPE: DType = DType::$dtype;
            const LEAST: Self = Self::NEG_INFINITY;
            const GREATEST: Self = Self::INFINITY;

            ordered_by!(|x| x);
            converted_by!(|x| x as Self, from_i64 i64, from_u64 u64, from_f32 f32, from_f64 f64);

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self + other
            }

            #[inline(always)]
            fn cast<To: Number>(self) -> To {
                To::$widen(self)
            }

            #[inline(always)]
            fn is_nan(self) -> bool {
                self.is_nan()
            }

            #[inline(always)]
            fn nan_if(self, condition: bool) -> Self {
                Self::from_bits(self.to_bits() | <$bits>::from(condition).wrapping_neg())
            }
        }
    )+};
}

floats!(f32: F32 by from_f32, u32, f64: F64 by from_f64, u64);

/// The bits of a 16-bit float as an integer with the same order, and one zero.
#[inline(always)]
fn half_key(bits: u16) -> i16 {
    let sign = (bits as i16) >> 15;
    ((bits & 0x7fff) as i16 ^ sign).wrapping_sub(sign)
}

/// The comparisons of a 16-bit float, on its bits: twice as many fit a vector as would after widening.
macro_rules! half_order {
    ($($name:ident $op:tt),+) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> bool {
            let numbers = !(Number::is_nan(self) | Number::is_nan(other));
            numbers & (half_key(self.to_bits()) $op half_key(other.to_bits()))
        }
    )+};
}

macro_rules! halves {
    ($($half:ty: $dtype:ident, $widen:expr, $narrow:expr);+) => {$(
        impl Number for $half {
            const DTYPE: DType = DType::$dtype;
            const LEAST: Self = Self::NEG_INFINITY;
            const GREATEST: Self = Self::INFINITY;

            half_order!(less <, less_or_equal <=, equal ==);
            converted_by!(|x| $narrow(x as f32), from_i64 i64, from_u64 u64, from_f32 f32, from_f64 f64);

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                $narrow($widen(self) + $widen(other))
            }

            /// Two range tests, whose limits and outcomes depend on the bounds alone, and so leave the loop.
            #[inline(always)]
            fn clamped(self, min: Self, max: Self) -> Self {
                let (top, poisoned) = (Self::INFINITY.to_bits() as i16, Number::is_nan(min) | Number::is_nan(max));
                // Cheaper than `half_key`, but the zeros differ: -1 and 0. So a zero bound is whichever lets both pass.
                let order = |bits: u16| (bits ^ (((bits as i16) >> 15) as u16 >> 1)) as i16;
                let (low, high) = (half_key(min.to_bits()), half_key(max.to_bits()));
                let low = if poisoned { top + 1 } else { low - i16::from(low <= 0) };
                let high = high - i16::from(high < 0);
                // Distances from each infinity, offset so that a signed comparison orders them. NaN's key is beyond
                // the infinities', so its distance wraps, and it is in neither range.
                let (key, end) = (order(self.to_bits()), top.wrapping_add(i16::MIN));
                let below = key.wrapping_add(end + 1) < low.wrapping_add(end + 1);
                let above = end.wrapping_sub(key) < end.wrapping_sub(high);
                let lowered = select_unpredictable(above, max, self);
                select_unpredictable(below, clamp_by_comparing(min, min, max), lowered)
            }

            #[inline(always)]
            fn cast<To: Number>(self) -> To {
                To::from_f32($widen(self))
            }

            #[inline(always)]
            fn is_nan(self) -> bool {
                (self.to_bits() & 0x7fff) as i16 > Self::INFINITY.to_bits() as i16
            }

            #[inline(always)]
            fn nan_if(self, condition: bool) -> Self {
                Self::from_bits(self.to_bits() | u16::from(condition).wrapping_neg())
            }
        }
    )+};
}

halves!(f16: F16, f16::to_f32_const, f16::from_f32_const; bf16: BF16, widen_bf16, narrow_bf16);

// The two conversions of `half` branch on NaN, which stops the loops around them from vectorising.
#[inline(always)]
fn widen_bf16(x: bf16) -> f32 {
    f32::from_bits(u32::from(x.to_bits()) << 16)
}

#[inline(always)]
fn narrow_bf16(x: f32) -> bf16 {
    let bits = x.to_bits();
    let to_even = bits.wrapping_add(0x7fff + ((bits >> 16) & 1));
    bf16::from_bits((if x.is_nan() { bits | 0x40_0000 } else { to_even } >> 16) as u16)
}

/// Evaluates `$body` with `$T` as the Rust type of `$dtype`, which is any dtype or one of those listed.
macro_rules! with_type {
    ($dtype:expr, $T:ident => $body:expr) => {
        $crate::types::with_type!(
            $dtype, $T in [Bool U8 I8 U16 I16 U32 I32 U64 I64 F16 BF16 F32 F64] => $body
        )
    };
    ($dtype:expr, $T:ident in computed => $body:expr) => {
        $crate::types::with_type!($dtype, $T in [Bool U8 I8 U16 I16 U32 I32 U64 I64 F32 F64] => $body)
    };
    ($dtype:expr, $T:ident in [$($name:ident)+] => $body:expr) => {
        match $dtype {
            $($crate::types::DType::$name => {
                type $T = $crate::types::named::$name;
                $body
            })+
            #[allow(unreachable_patterns, reason = "the list may name every dtype")]
            other => unreachable!("no kernel for {other}"),
        }
    };
}
pub(crate) use with_type;

/// The value in the low bytes of `bits`.
#[inline(always)]
pub fn from_bits<T: Number>(bits: u64) -> T {
    // SAFETY: no number is wider than `bits`, and every bit pattern is one.
    unsafe { std::mem::transmute_copy(&bits) }
}

/// `value` in the low bytes.
#[inline(always)]
pub fn bits_of<T: Number>(value: T) -> u64 {
    let mut bits = 0u64;
    // SAFETY: no number is wider, or more strictly aligned, than `bits`.
    unsafe { (&raw mut bits).cast::<T>().write(value) };
    bits
}
