//! The walk over memory that every operation shares.
//!
//! [`nest`] sorts and merges axes, and [`grid`] cuts the result into two-dimensional tiles for the pool.
//! A kernel from [`lanes`] only ever sees contiguous runs of one dtype: any operand that is strided,
//! transposed, broadcast or of another dtype reaches it through a block in L1, by way of [`carrier`].

pub mod bands;
pub mod caching;
pub mod carrier;
mod cast;
pub mod cells;
pub mod chunk;
pub mod far;
pub mod grid;
pub mod lanes;
pub mod nest;
pub mod program;
pub mod stream;
pub mod tile;
mod transpose;
