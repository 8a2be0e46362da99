//! What each element-wise operation means. The match has no wildcard, so a new row of the table needs a line here.

use super::model::Value::{self, *};
use crate::ops::table::ElementwiseOp::{self, *};
use crate::types::DType;

pub struct Model {
    /// How far a float result may be from the rule's, rounded.
    pub ulps: u128,
    /// Takes the operands, or the only one twice, and the dtype that they are computed in.
    pub rule: fn(Value, Value, DType) -> Value,
}

/// None for an operation with tests of its own. One rounding of an f64 result is exact for arithmetic on any narrower float.
pub fn operation_model(op: ElementwiseOp) -> Option<Model> {
    let exact = |rule| Some(Model { ulps: 0, rule });
    let within = |ulps, rule| Some(Model { ulps, rule });
    match op {
        Add | Or => exact(|a, b, _| a.plus(b)),
        Subtract | Xor => exact(|a, b, _| a.combine(b, i128::wrapping_sub, |a, b| a - b)),
        Multiply | And => exact(|a, b, _| a.combine(b, i128::wrapping_mul, |a, b| a * b)),
        Divide => exact(|a, b, _| Float(a.float() / b.float())),
        Not => exact(|a, _, _| a.plus(Int(-1))),
        Negate => exact(|a, _, _| a.combine(a, |a, _| -a, |a, _| -a)),
        Abs => exact(|a, _, _| a.combine(a, |a, _| a.abs(), |a, _| a.abs())),
        FloorDivide => exact(|a, b, dtype| divide(a, b, dtype).0),
        Remainder => exact(|a, b, dtype| divide(a, b, dtype).1),
        Pow => within(4, |a, b, _| a.combine(b, power, f64::powf)),
        Floor => exact(|a, _, _| a.combine(a, |a, _| a, |a, _| a.floor())),
        Ceiling => exact(|a, _, _| a.combine(a, |a, _| a, |a, _| a.ceil())),
        Round => exact(|a, _, _| a.combine(a, |a, _| a, |a, _| a.round_ties_even())),
        Sqrt => exact(|a, _, _| Float(a.float().sqrt())),
        Exp => within(2, |a, _, _| Float(a.float().exp())),
        Sigmoid => within(4, |a, _, dtype| Float(1.0 / (1.0 + Float((-a.float()).exp()).cast(dtype).float()))),
        Log => within(4, |a, _, _| Float(a.float().ln())),
        Log10 => within(4, |a, _, _| Float(a.float().log10())),
        Tanh => within(4, |a, _, _| Float(a.float().tanh())),
        Sin => within(4, |a, _, _| Float(a.float().sin())),
        Cos => within(4, |a, _, _| Float(a.float().cos())),
        IsNaN => exact(|a, _, _| Int(a.is_nan().into())),
        IsFinite => exact(|a, _, _| Int(a.float().is_finite().into())),
        Less => exact(|a, b, _| Int((a < b).into())),
        LessOrEqual => exact(|a, b, _| Int((a <= b).into())),
        Greater => exact(|a, b, _| Int((a > b).into())),
        GreaterOrEqual => exact(|a, b, _| Int((a >= b).into())),
        Equal => exact(|a, b, _| Int((a == b).into())),
        NotEqual => exact(|a, b, _| Int((a != b).into())),
        To => exact(|a, _, _| a),
        Clamp | ClampUnnamed | Where | Normalize => None,
    }
}

/// Python's `divmod`, with each float step rounded to `dtype`.
fn divide(a: Value, b: Value, dtype: DType) -> (Value, Value) {
    if let (Int(a), Int(b)) = (a, b) {
        let quotient = if b < 0 { (-a).div_euclid(-b) } else { a.div_euclid(b) };
        return (Int(quotient), Int(a - quotient * b));
    }
    let (a, b, rounded) = (a.float(), b.float(), |x: f64| Float(x).cast(dtype).float());
    let turns = a % b != 0.0 && (a % b < 0.0) != (b < 0.0);
    let near = rounded(rounded(rounded(a - a % b) / b) - f64::from(turns));
    let whole = if near == 0.0 { 0f64.copysign(a / b) } else { near.floor() + f64::from(near - near.floor() > 0.5) };
    (Float(if b == 0.0 { a / b } else { whole.copysign(a / b) }), Float(if turns { rounded(a % b + b) } else { a % b }))
}

/// Its low 64 bits at least.
fn power(base: i128, exponent: i128) -> i128 {
    match exponent {
        ..0 if base.abs() != 1 => 0,
        ..0 => power(base, -exponent),
        0 => 1,
        _ => power(base.wrapping_mul(base), exponent / 2).wrapping_mul(if exponent % 2 == 1 { base } else { 1 }),
    }
}
