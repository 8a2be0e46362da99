//! Running sums. They are added in PyTorch's order and types, and so have its bits.

use super::call::AxisCall;
use crate::types::{DType, Number, Result};

pub fn cum_sum(call: &AxisCall) -> Result<()> {
    match call.values.dtype()? {
        // PyTorch does not add a tensor of rank 0 to zero, which shows in the sign of a zero.
        _ if call.input.rank() == 0 => crate::engine::copy(&call.input, &call.values),
        DType::F32 => in_types::<f32, f64>(call),
        DType::F64 => in_types::<f64, f64>(call),
        DType::F16 | DType::BF16 => in_types::<f32, f32>(call),
        DType::Bool | DType::U8 | DType::I8 | DType::U16 | DType::I16 => in_types::<i64, i64>(call),
        DType::U32 | DType::I32 | DType::U64 | DType::I64 => in_types::<i64, i64>(call),
    }
}

fn in_types<T: Number, Total: Number>(call: &AxisCall) -> Result<()> {
    call.lines()?.scan(call.values.dtype()?, |total: Total, x: T| total.plus(x.cast()))
}
