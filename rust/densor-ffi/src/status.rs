//! How a call ends: a status for C# to turn into an exception, and a message that waits on the calling thread.

use crate::codes::csharp_type;
use densor::raw::{DType, Fault, with_ieee_floats};
use densor::{Error, ErrorKind, Result};
use interoptopus::ffi;
use std::any::Any;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How a call ended.
#[ffi]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant is named after its exception")]
pub enum Status {
    Ok = 0,
    Index = 1,
    Argument = 2,
    Unsupported = 3,
    InvalidData = 4,
    InvalidState = 5,
    OutOfMemory = 6,
    Panic = 7,
    DivideByZero = 8,
    /// C# could not make the result, and holds the exception itself.
    NotAllocated = 9,
}

thread_local! {
    static MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Runs the body of an export.
#[inline(always)]
pub fn guard(body: impl FnOnce() -> Result<()>) -> Status {
    match with_ieee_floats(|| catch_unwind(AssertUnwindSafe(body))) {
        Ok(Ok(())) => Status::Ok,
        Ok(Err(error)) => refused(&error),
        Err(payload) => panicked(&*payload),
    }
}

/// The message of this thread's last failed call.
pub fn last_message() -> String {
    MESSAGE.try_with(|message| message.borrow().clone()).unwrap_or_default()
}

fn report(status: Status, text: String) -> Status {
    let _ = MESSAGE.try_with(|message| message.replace(text));
    status
}

#[cold]
fn refused(error: &Error) -> Status {
    let status = match error.kind() {
        _ if matches!(error.fault(), Fault::NotAllocated) => Status::NotAllocated,
        ErrorKind::Index => Status::Index,
        ErrorKind::Unsupported => Status::Unsupported,
        ErrorKind::InvalidData => Status::InvalidData,
        ErrorKind::InvalidState => Status::InvalidState,
        ErrorKind::OutOfMemory => Status::OutOfMemory,
        _ if matches!(error.fault(), Fault::DivideByZero) => Status::DivideByZero,
        _ => Status::Argument,
    };
    report(status, in_csharp_terms(error))
}

#[cold]
fn panicked(payload: &(dyn Any + Send)) -> Status {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    report(Status::Panic, format!("Densor's native code panicked, which is a bug in Densor: {text}"))
}

/// The error's message, with the remedy for a wrong type spelled as C#.
fn in_csharp_terms(error: &Error) -> String {
    match *error.fault() {
        Fault::ResultType { operation, result, asked } => {
            let (result, asked) = (csharp_type(result), csharp_type(asked));
            let remedy = match operation {
                "Clamp" | "Sum" | "SumAll" | "CumSum" | "Mean" | "MeanAll" | "Normalize" => {
                    format!("ask for {operation}<{result}>")
                }
                _ => format!("convert first with To<{result}>(), or give it a destination of {result}"),
            };
            format!("{operation} gives {result} here, not {asked}; {remedy}")
        }
        Fault::Undefined { operation, dtype, instead } => {
            let (dtype, instead) = (csharp_type(dtype), csharp_type(instead));
            let whole =
                if operation == "Divide" && dtype != "bool" { ", or use FloorDivide for Python's //" } else { "" };
            format!("{operation} is not defined for {dtype}; convert first with To<{instead}>(){whole}")
        }
        Fault::BoundsWiden(_) => format!("{error}; ask for a type that holds it, as in Clamp<long>"),
        Fault::MaskShape { dtype: DType::U8, .. } => {
            format!("{error}; a tensor of bytes is a mask, so for positions convert it with To<long>()")
        }
        _ => error.to_string(),
    }
}
