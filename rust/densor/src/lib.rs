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
mod cpu;
mod engine;
mod layout;
mod math;
mod memory;
mod npy;
mod ops;
#[cfg(test)]
mod tests;
mod tuning;
mod types;

pub use api::{Element, clamp, copy, index, index_put, max_threads, set_max_threads, simd_level};
pub use engine::Selector;
pub use half;
pub use ndarray;
pub use ops::Operand;
pub use types::{Error, ErrorKind, Result};

/// The untyped layer under the .NET bindings. It is no part of this crate's API: any release may change it.
#[doc(hidden)]
pub mod raw {
    pub use crate::cpu::{advise_huge_pages, pool::split, start, with_ieee_floats};
    pub use crate::engine::{copy, locate_picked};
    pub use crate::layout::{Layout, check_distinct, offsets};
    pub use crate::memory::{Allocator, Buffer, Item, Output, View, ViewMut, try_with_capacity};
    pub use crate::types::{
        DType, Fault, MAX_RANK, MAX_SIDE, MAX_STEPS, MAX_TENSORS, MAX_VISITS, Scalar, Shape, argument,
    };

    pub mod npy {
        pub use crate::npy::*;
    }
    pub mod ops {
        pub use crate::ops::*;
    }
}
