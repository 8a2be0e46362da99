//! Each function beside the platform's `f64` one, which is within an ulp.

use super::*;
use std::f64::consts::{FRAC_PI_2, SQRT_2};
use std::fmt::Debug;

const FMA: Fma = Fma::EMULATED;

const SAMPLES: usize = 40_000;

/// SplitMix64.
struct Random(u64);

impl Random {
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    /// From -1 to 1.
    fn unit(&mut self) -> f64 {
        self.bits() as i64 as f64 / i64::MAX as f64
    }

    /// Any bit pattern, a subnormal, an everyday value, or one near 1.
    fn value<T: Real>(&mut self) -> T {
        let any = |bits: u64| if T::SINGLE { f32::from_bits((bits >> 32) as u32).into() } else { f64::from_bits(bits) };
        T::of(match self.bits() % 8 {
            0..3 => any(self.bits()),
            3 => any(self.bits() >> (9 + self.bits() % 55)),
            4..7 => self.unit() * (1u64 << (self.bits() % 28)) as f64 / 4.0,
            _ => 1.0 + self.unit() / (1u64 << (self.bits() % u64::from(T::DIGITS))) as f64,
        })
    }
}

fn edges<T: Real>() -> Vec<T> {
    let (least, normal) = if T::SINGLE { (1e-45, f32::MIN_POSITIVE.into()) } else { (5e-324, f64::MIN_POSITIVE) };
    let (whole, max) = (T::WHOLE.widen(), T::MAX.widen());
    let small = [0.0, least, normal, 0.1, 0.5, 1.0, SQRT_2, 1.5, 2.0, 2.5, 3.0, 20.0, 8_388_608.0, 8_388_609.0];
    let large = [whole - 0.5, whole, whole + 1.0, 2.0 * whole - 1.0, 2.0 * whole, max / whole, max, f64::INFINITY];
    small.into_iter().chain(large).chain([f64::NAN]).flat_map(|x| [T::of(x), T::of(-x)]).collect()
}

fn values<T: Real>() -> impl Iterator<Item = T> {
    let mut random = Random(1);
    edges().into_iter().chain((0..SAMPLES).map(move |_| random.value()))
}

fn pairs<T: Real>() -> impl Iterator<Item = (T, T)> {
    let mut random = Random(2);
    let grid = edges().into_iter().flat_map(|a| edges().into_iter().map(move |b| (a, b)));
    grid.chain((0..SAMPLES).map(move |_| (random.value(), random.value())))
}

fn same<T: Real>(a: T, b: T) -> bool {
    a.widen().to_bits() == b.widen().to_bits() || (a.is_nan() && b.is_nan())
}

/// How many floats apart two values are. A wrong sign or NaN is out of every bound.
fn distance<T: Real>(a: T, b: T) -> u64 {
    let place = |x: T| if T::SINGLE { (x.widen() as f32).to_bits().into() } else { x.widen().to_bits() };
    match (a.is_nan(), b.is_nan()) {
        (true, true) => 0,
        (false, false) => place(a).abs_diff(place(b)),
        _ => u64::MAX,
    }
}

#[track_caller]
fn assert_near<T: Real + Debug>(ours: T, theirs: f64, ulps: u64, argument: impl Debug) {
    // Zeros and infinities are the special cases, which must be exact.
    let allowed = if theirs == 0.0 || theirs.is_infinite() { 0 } else { ulps };
    assert!(distance(ours, T::of(theirs)) <= allowed, "{argument:?} gives {ours:?}, not {theirs:?}");
}

/// Runs a test for `f32` and for `f64`, as `T`.
macro_rules! for_both {
    ($body:block) => {{
        {
            type T = f32;
            $body
        }
        {
            type T = f64;
            $body
        }
    }};
}

#[test]
fn rounding_is_exact() {
    for_both!({
        for x in values::<T>() {
            assert!(same(floor(x), x.floor()) && same(ceiling(x), x.ceil()), "{x:?}");
            assert!(same(round(x), x.round_ties_even()), "{x:?}");
        }
    });
}

#[test]
fn the_emulated_multiply_add_rounds_once() {
    let mut random = Random(6);
    for (a, b) in pairs::<f32>() {
        // Beside any value, those that cancel the product, and those that make its rounding a near tie.
        let tie = a * b * (1 << 24) as f32;
        for c in edges().into_iter().take(4).chain([random.value(), -(a * b), tie, tie.next_up()]) {
            assert!(same(Fma::EMULATED.mul_add(a, b, c), a.mul_add(b, c)), "{a:?} * {b:?} + {c:?}");
        }
    }
}

fn tanh<T: Real>(x: T, fma: Fma) -> T {
    tanh_expand(tanh_reduce(x, fma), fma)
}

#[test]
fn logarithms_and_tanh_are_accurate() {
    for_both!({
        for x in values::<T>() {
            assert_near(log(x, FMA), x.widen().ln(), 2, x);
            assert_near(log10(x, FMA), x.widen().log10(), 3, x);
            assert_near(tanh(x, FMA), x.widen().tanh(), 4, x);
        }
        assert_eq!([tanh(T::INFINITY, FMA), tanh(T::of(-20.0), FMA)], [1.0, -1.0]);
    });
}

#[test]
fn log10_of_a_power_of_ten_is_whole() {
    for_both!({
        for n in T::MIN_10_EXP..=T::MAX_10_EXP {
            assert_eq!(log10(format!("1e{n}").parse::<T>().unwrap(), FMA), n as T);
        }
    });
}

#[test]
fn sine_and_cosine_are_accurate_for_any_angle() {
    for_both!({
        // Next to multiples of π/2 nearly all digits cancel.
        let multiples = (1..20_000u64).flat_map(|k| [k, k * 263, k * k * k]).map(|k| k as f64 * FRAC_PI_2);
        for x in values::<T>().chain(multiples.map(T::of)) {
            assert_near(sin_exact(x), x.widen().sin(), 3, x);
            assert_near(cos_exact(x), x.widen().cos(), 3, x);
            let fast = (sin_fast(x, FMA), cos_fast(x, FMA));
            assert!(angle_is_rare(x) || (same(fast.0, sin_exact(x)) && same(fast.1, cos_exact(x))), "{x:?}");
        }
        assert_eq!(cos_fast(T::ZERO, FMA), 1.0);
    });
    // No f64 is nearer to such a multiple. The answer is mpmath's.
    assert_eq!(cos_exact(5.319372648326541e255), -4.687165924254628e-19);
}

#[test]
fn pow_is_accurate_up_to_overflow() {
    for_both!({
        let mut random = Random(3);
        let within_range = values::<T>().map(|x| (x, T::of(random.unit() * 1.2) * T::MAX_EXP as T / x.abs().log2()));
        for (x, y) in pairs::<T>().chain(within_range.flat_map(|(x, y)| [(x.abs(), y), (x, y.round())])) {
            // A signalling NaN is not one of C's cases.
            let quiet = |x: T| if x.is_nan() { f64::NAN } else { x.widen() };
            assert_near(pow(x, y), quiet(x).powf(quiet(y)), 2, (x, y));
        }
    });
}

#[test]
fn pow_is_exact_where_users_would_notice() {
    for_both!({
        for x in values::<T>() {
            assert!(same(pow(x, 0.0), 1.0) && same(pow(x, 1.0), x) && same(pow(x, 2.0), x * x), "{x:?}");
            assert!(same(pow(x, -1.0), 1.0 / x) && same(pow(x.abs(), 0.5), x.abs().sqrt()), "{x:?}");
        }
        for n in -1100..1100 {
            assert_eq!(pow(2.0, n as T), T::of(f64::from(n).exp2()), "2^{n}");
        }
        for base in -20_000i128..20_000 {
            for n in (3..54).take_while(|&n| base.pow(n).abs() <= 1 << T::MANTISSA_DIGITS) {
                assert_eq!(pow(base as T, n as T), base.pow(n) as T, "{base}^{n}");
            }
        }
        assert_eq!(pow(10.0, T::of(22.0)), 1e22);
    });
}

#[test]
fn float_division_follows_python() {
    for_both!({
        let mut random = Random(4);
        let multiples = values::<T>().map(|b| (b * (random.bits() >> (random.bits() % 64)) as T, b));
        for (a, b) in pairs::<T>().chain(multiples) {
            let rest = a % b;
            let wraps = rest != 0.0 && (rest < 0.0) != (b < 0.0);
            let quotient = (a - rest) / b - T::from(u8::from(wraps));
            let quotient = match quotient {
                _ if b == 0.0 => a / b,
                0.0 => T::ZERO.copysign(a / b),
                _ => quotient.floor() + T::from(u8::from(quotient - quotient.floor() > 0.5)),
            };
            let rest = if wraps { rest + b } else { rest };
            assert!(same(floor_divide_exact(a, b), quotient) && same(remainder_exact(a, b), rest), "{a:?}, {b:?}");
            let fast = same(floor_divide_fast(a, b), quotient) && same(remainder_fast(a, b), rest);
            assert!(fast || quotient_is_rare(a, b), "{a:?}, {b:?}");
        }
    });
    assert_eq!((floor_divide_fast(1.0, 0.1), remainder_fast(-7.0, 2.0)), (9.0, 1.0));
}

#[test]
fn integers_follow_python_and_wrap() {
    macro_rules! check {
        ($($integer:ty),+) => {$({
            let mut random = Random(5);
            let (min, max) = (<$integer>::MIN, <$integer>::MAX);
            let mut values = vec![min, min + 1, !1, !0, 0, 1, 2, 3, max - 1, max];
            values.extend((0..200).map(|_| random.bits() as $integer >> (random.bits() as u32 % <$integer>::BITS)));
            for (a, b) in values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b))) {
                let (x, y) = (i128::from(a), i128::from(b));
                let quotient = if y == 0 { 0 } else { (x * y.signum()).div_euclid(y.abs()) };
                assert_eq!(a.floor_divide(b), quotient as $integer, "{a} // {b}");
                assert_eq!(a.remainder(b), if y == 0 { 0 } else { (x - quotient * y) as $integer }, "{a} % {b}");
                match u32::try_from(y) {
                    Ok(n) => assert_eq!(a.power(b), a.wrapping_pow(n), "{a} ** {b}"),
                    Err(_) if x.abs() == 1 => assert_eq!(i128::from(a.power(b)), if y % 2 == 0 { 1 } else { x }),
                    Err(_) if y < 0 || x % 2 == 0 => assert_eq!(a.power(b), 0, "{a} ** {b}"),
                    Err(_) => assert_eq!(a.power(b), a.power(b - 1).wrapping_mul(a), "{a} ** {b}"),
                }
            }
        })+};
    }
    check!(i8, u8, i16, u16, i32, u32, i64, u64);
}
