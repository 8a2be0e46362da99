//! Lists of numbers as operands.

use crate::codes::{code_of, dtype};
use crate::listing::listing;
use crate::read::{give, items_mut, malformed};
use crate::status::{Status, guard};
use densor::Result;
use densor::raw::ops::list::{Conversion, Entry};
use densor::raw::ops::table::ElementwiseOp;
use densor::raw::{Fault, Scalar, try_with_capacity};
use interoptopus::ffi;

listing!(densor_convert_lists);

/// A tensor, a scalar, or one number of a list, among the operands of a call.
#[ffi]
#[derive(Clone, Copy)]
pub struct ListEntry {
    /// Which operand it is, or is part of.
    pub operand: u32,
    /// 1 for a tensor, and 0 for a number.
    pub is_tensor: u32,
    pub d_type: u32,
    /// A number's bytes.
    pub bits: i64,
}

/// The types of a call whose lists have become tensors.
#[ffi]
#[derive(Clone, Copy)]
pub struct ListTypes {
    pub list_d_type: u32,
    pub result_d_type: u32,
}

impl ListEntry {
    fn number(&self) -> Result<Scalar> {
        Ok(Scalar::from_bits(dtype(self.d_type)?, self.bits as u64))
    }

    fn read(&self) -> Result<Entry> {
        match (self.operand as usize, self.is_tensor, self.d_type) {
            (3.., ..) => Err(malformed("a fourth operand")),
            (operand, 0, _) => Ok(Entry::number(operand, self.number()?)),
            (_, _, 0) => Err(Fault::NotNumeric("those of another type".into()).into()),
            (operand, _, code) => Ok(Entry::tensor(operand, dtype(code)?)),
        }
    }
}

/// Checks the numbers among an operation's operands, and replaces the bytes of each by those in the lists' type.
#[ffi]
pub unsafe fn densor_convert_lists(
    elementwise_op: u32,
    entries: *mut ListEntry,
    entry_count: usize,
    asked_d_type: u32,
    types: *mut ListTypes,
) -> Status {
    guard(|| unsafe {
        let entries = items_mut(entries, entry_count)?;
        let mut operands = try_with_capacity(entry_count)?;
        for entry in &*entries {
            operands.push(entry.read()?);
        }
        let conversion = Conversion::new(ElementwiseOp::decode(elementwise_op)?, &operands, dtype(asked_d_type)?)?;
        for entry in entries.iter_mut().filter(|entry| entry.is_tensor == 0) {
            entry.bits = conversion.bits(entry.number()?) as i64;
        }
        give(types, &[ListTypes { list_d_type: code_of(conversion.dtype), result_d_type: code_of(conversion.result) }])
    })
}
