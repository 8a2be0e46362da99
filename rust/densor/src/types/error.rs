//! What can go wrong, as values that hold the facts.

use super::dtype::DType;
use super::limits::{MAX_RANK, MAX_VISITS};
use super::scalar::Scalar;

/// The result of a Densor call.
pub type Result<T> = std::result::Result<T, Error>;

/// A refused call. Its message names the cause and the values.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Fault>);

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A bad list of indices.
    Index,
    /// Any other bad argument.
    Argument,
    /// An element type that the operation cannot work on.
    Unsupported,
    /// A file that cannot be read.
    InvalidData,
    /// A bad environment variable, or a mask that changed during the call.
    InvalidState,
    /// Scratch memory could not be allocated.
    OutOfMemory,
}

#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum Fault {
    #[error("rank {0} is above the limit of {MAX_RANK}")]
    Rank(usize),
    #[error("shape {shape:?} has more than {limit} elements")]
    TooLarge { shape: Vec<usize>, limit: usize },
    #[error("shape {0:?} has more than {MAX_VISITS} elements, the most that one call visits")]
    Visits(Vec<usize>),
    #[error("shape {shape:?} with strides {strides:?} at offset {offset} reaches outside memory of {len} elements")]
    OutsideBuffer { shape: Vec<usize>, strides: Vec<isize>, offset: isize, len: usize },
    #[error("shapes {0:?} and {1:?} do not broadcast together")]
    Broadcast(Vec<usize>, Vec<usize>),
    #[error("shape {from:?} does not broadcast to {to:?}")]
    BroadcastTo { from: Vec<usize>, to: Vec<usize> },
    #[error("the destination has shape {destination:?}, but the result has shape {result:?}")]
    DestinationShape { destination: Vec<usize>, result: Vec<usize> },
    #[error("the destination's own elements overlap: it has shape {shape:?} and strides {strides:?}")]
    SelfOverlap { shape: Vec<usize>, strides: Vec<isize> },
    #[error("{0} and {1} have no common type; convert one of them first")]
    Promotion(DType, DType),
    #[error("{operation} gives {result} here, not {asked}")]
    ResultType { operation: &'static str, result: DType, asked: DType },
    #[error("{operation} is not defined for {dtype}; convert to {instead} first")]
    Undefined { operation: &'static str, dtype: DType, instead: DType },
    #[error("an integer divisor is zero")]
    DivideByZero,
    #[error("clamp needs a min, a max or both")]
    NoBounds,
    #[error("the bound {bound} is outside the range of {dtype}")]
    BoundRange { bound: Scalar, dtype: DType },
    #[error("a bound moves an element outside the range of {0}")]
    BoundsWiden(DType),
    #[error("axis {axis} is outside a tensor of rank {rank}")]
    Axis { axis: isize, rank: usize },
    #[error("{operation} has no answer along axis {axis}, which has size 0")]
    EmptyAxis { operation: &'static str, axis: usize },
    #[error("k is {k}, but must be from 0 to {size}, the size of axis {axis}")]
    TopK { k: isize, axis: usize, size: usize },
    #[error("{0}")]
    Argument(String),

    #[error("index {index} is outside axis {axis}, which has size {size}")]
    IndexOutOfRange { index: i64, axis: usize, size: usize },
    #[error("axis {axis} has size 0, so no position can index it")]
    IndexEmptyAxis { axis: usize },
    #[error("a mask of shape {mask:?} does not match the sizes {axes:?} from axis {axis} on")]
    MaskShape { mask: Vec<usize>, dtype: DType, axes: Vec<usize>, axis: usize },
    #[error("index shapes {0:?} and {1:?} do not broadcast together")]
    IndexBroadcast(Vec<usize>, Vec<usize>),
    #[error("an index tensor must hold i32 or i64 positions, or a bool or u8 mask, not {0}")]
    IndexType(String),
    #[error("the index for axis {axis} is out of order, or runs past a tensor of rank {rank}")]
    IndexAxis { axis: usize, rank: usize },

    #[error("this operation needs bool, integer or floating-point elements, not {0}")]
    NotNumeric(String),
    #[error("the .npy format has no {0} type; convert to f32 first")]
    NpyType(DType),
    #[error("not a usable .npy file: {0}")]
    Npy(String),
    #[error("{0}")]
    InvalidData(String),
    #[error("{0}")]
    Unsupported(String),
    #[error("a mask or an index changed while it was being read")]
    IndexChanged,
    #[error("{name} is {value:?}, but must be {expected}")]
    Environment { name: &'static str, value: String, expected: &'static str },
    #[error("could not allocate {0} bytes of scratch memory")]
    OutOfMemory(usize),
    #[error("the host could not make the result")]
    NotAllocated,
}

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        use Fault::*;
        match *self.0 {
            IndexOutOfRange { .. }
            | IndexEmptyAxis { .. }
            | MaskShape { .. }
            | IndexBroadcast(..)
            | IndexType(_)
            | IndexAxis { .. } => ErrorKind::Index,
            NotNumeric(_) | NpyType(_) | Unsupported(_) => ErrorKind::Unsupported,
            Npy(_) | InvalidData(_) => ErrorKind::InvalidData,
            IndexChanged | Environment { .. } => ErrorKind::InvalidState,
            OutOfMemory(_) | NotAllocated => ErrorKind::OutOfMemory,
            Rank(_)
            | TooLarge { .. }
            | Visits(_)
            | OutsideBuffer { .. }
            | Broadcast(..)
            | BroadcastTo { .. }
            | DestinationShape { .. }
            | SelfOverlap { .. }
            | Promotion(..)
            | ResultType { .. }
            | Undefined { .. }
            | DivideByZero
            | NoBounds
            | BoundRange { .. }
            | BoundsWiden(_)
            | Axis { .. }
            | EmptyAxis { .. }
            | TopK { .. }
            | Argument(_) => ErrorKind::Argument,
        }
    }

    #[doc(hidden)]
    pub fn fault(&self) -> &Fault {
        &self.0
    }
}

#[doc(hidden)]
impl From<Fault> for Error {
    #[cold]
    fn from(fault: Fault) -> Self {
        Self(Box::new(fault))
    }
}

/// An [`ErrorKind::Argument`] with this message.
#[cold]
pub fn argument(message: impl Into<String>) -> Error {
    Fault::Argument(message.into()).into()
}
