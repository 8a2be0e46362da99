//! The matrix product.

mod fold;
mod product;
mod tiny;

pub use product::matmul;
