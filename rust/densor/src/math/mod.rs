//! Functions on plain values. They have no branches, so that loops over them vectorise, and use neither fused
//! multiply-add nor a platform's maths library, so that every CPU gives the same bits.
#![forbid(unsafe_code)]

mod exp;

pub use exp::*;
