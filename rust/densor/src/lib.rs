//! Exact, vectorised and threaded tensor kernels on [`ndarray`] views of any layout.
//!
//! ```
//! use densor::ndarray::{Array2, array};
//! use densor::{Operand, Selector};
//!
//! let boxes = array![[-3.0f32, 700.0], [20.0, 40.0], [5.0, -1.0]];
//! let mut inside = Array2::<f32>::zeros((3, 2));
//! densor::clamp(&boxes, Operand::int(0), Operand::int(640), &mut inside)?;
//!
//! let rows = array![0i64, -1];
//! let kept = densor::index(&inside, &[Selector::array(0, &rows)])?;
//! assert_eq!(kept, array![[0.0, 640.0], [5.0, 0.0]].into_dyn());
//! # Ok::<(), densor::Error>(())
//! ```
//!
//! Results depend on logical values alone, never on layout, vector width or thread count.

#[cfg(not(all(any(target_arch = "x86_64", target_arch = "aarch64"), target_endian = "little")))]
compile_error!("Densor supports x86-64 and little-endian AArch64");

mod api;
mod dtype;
mod engine;
mod error;
mod npy;
mod number;
mod ops;
mod overlap;
mod runtime;
mod scalar;
mod shape;
mod simd;
#[cfg(test)]
mod tests;
mod tuning;
mod view;

pub use api::{Element, clamp, copy, index, index_put, max_threads, set_max_threads, simd_level};
pub use error::{Error, ErrorKind, Result};
pub use half;
pub use ndarray;
pub use ops::{Operand, index::Selector};

/// The untyped layer under the .NET bindings. It is no part of this crate's API: any release may change it.
#[doc(hidden)]
pub mod raw {
    pub use crate::dtype::DType;
    pub use crate::error::Fault;
    pub use crate::overlap::ranges_overlap;
    pub use crate::runtime::{advise_huge_pages, pool::split, start, with_ieee_floats};
    pub use crate::scalar::Scalar;
    pub use crate::shape::{MAX_RANK, Shape, dense_strides};
    pub use crate::view::{Buffer, Item, View, ViewMut};

    pub mod npy {
        pub use crate::npy::{Header, Parsed, read_header, write_header};
    }
    pub mod ops {
        pub use crate::ops::{axis, copy, index, map};
    }
}
