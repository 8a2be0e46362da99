//! Lists of numbers as operands. A list has a kind and no width, as a scalar has, and each of its numbers converts as
//! that scalar would. So the operation's own rule is asked about each, and the list then goes in as a tensor.

use super::elementwise::{Call, promoted};
use super::row::{Accepts, Gives};
use super::table::ElementwiseOp;
use crate::engine::{Handle, Value};
use crate::types::{DType, Result, Scalar, argument};

/// Below this, an f64 tells every whole number from its neighbours.
const EXACT_IN_F64: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// A tensor, a scalar, or one number of a list. An absent operand has no entry.
#[derive(Clone, Copy)]
pub struct Entry {
    /// Which operand it is, or is part of.
    operand: usize,
    value: Value,
}

impl Entry {
    /// A tensor of this dtype.
    pub fn tensor(operand: usize, dtype: DType) -> Self {
        Self { operand, value: Value::Elements(dtype, Handle::Tensor(operand as u32)) }
    }

    /// A scalar, or a number of a list.
    pub fn number(operand: usize, number: Scalar) -> Self {
        Self { operand, value: Value::Scalar(number) }
    }

    fn scalar(&self) -> Option<Scalar> {
        if let Value::Scalar(scalar) = self.value { Some(scalar) } else { None }
    }
}

/// How the lists of one call become tensors.
pub struct Conversion {
    /// The dtype that the operands promote to, with each list as a scalar.
    common: DType,
    /// The dtype of those tensors.
    pub dtype: DType,
    /// The dtype of the call's result then. If it is not the one asked for, the caller casts to that.
    pub result: DType,
}

impl Conversion {
    /// Refuses what `op` would refuse of any of the numbers as a scalar. Each entry's operand is below 3.
    pub fn new(op: ElementwiseOp, entries: &[Entry], asked: DType) -> Result<Self> {
        let row = op.row();
        let mut operands = [None; 3];
        for entry in entries {
            // A float stands for its list, then an integer, and only then a bool.
            let held = &mut operands[entry.operand];
            if held.is_none_or(|held| kind(held) < kind(entry.value)) {
                *held = Some(entry.value);
            }
        }
        let common = if row.accepts == Accepts::Mixed { asked } else { promoted(&operands)? };
        row.check(common, asked)?;

        let mut dtype = common;
        for entry in entries {
            let mut values = operands;
            values[entry.operand] = Some(entry.value);
            // A result type that is the caller's choice is judged when the list has become a tensor.
            let step =
                op.rule()(&Call { values, common, asked: if row.gives == Gives::Asked { common } else { asked } })?;
            for input in step.inputs.iter().flatten().filter(|input| matches!(input.value, Value::Scalar(_))) {
                dtype = if input.via.size() > dtype.size() { input.via } else { dtype };
            }
        }
        if entries.iter().filter_map(Entry::scalar).any(|number| number.is_beyond(common)) {
            dtype = by_value(entries, common)?;
        }
        Ok(Self { common, dtype, result: if row.gives == Gives::Same { dtype } else { asked } })
    }

    /// A number as an element of its list's tensor, in the low bytes.
    pub fn bits(&self, number: Scalar) -> u64 {
        let infinity = Scalar::Float(f64::INFINITY.copysign(number.cast()));
        if number.is_beyond(self.common) { infinity } else { number }.to_bits(self.dtype)
    }
}

fn kind(value: Value) -> u8 {
    match value {
        Value::Scalar(Scalar::Bool(_)) | Value::Elements(..) => 0,
        Value::Scalar(Scalar::Int(_) | Scalar::UInt(_)) => 1,
        Value::Scalar(Scalar::Float(_)) => 2,
    }
}

/// Only a comparison takes numbers beyond the integers of `common`. They become infinities, so it runs in f64.
fn by_value(entries: &[Entry], common: DType) -> Result<DType> {
    let mut within = entries.iter().filter_map(Entry::scalar).filter(|number| number.fits(common));
    match within.find(|number| number.cast::<f64>().abs() >= EXACT_IN_F64) {
        Some(large) => Err(argument(format!(
            "a list cannot hold both {large} and a number outside the range of {common}; compare with each apart"
        ))),
        None => Ok(DType::F64),
    }
}
