//! Functions on plain values. They have no branches, so that loops over them vectorise, and do not use a platform's
//! maths library, so that every CPU gives the same bits.
#![forbid(unsafe_code)]

mod affine;
mod division;
mod exp;
mod fma;
mod integer;
mod log;
mod order;
mod polynomial;
mod pow;
mod real;
mod round;
mod tanh;
#[cfg(test)]
mod tests;
mod trigonometry;

pub use affine::{affine, sum_to_odd};
pub use division::{floor_divide_exact, floor_divide_fast, quotient_is_rare, remainder_exact, remainder_fast};
pub use exp::Exp;
pub use fma::Fma;
pub use integer::Integer;
pub use log::{log, log_expand, log_reduce, log10, log10_expand};
pub use order::Order;
pub use pow::pow;
pub use real::Real;
pub use round::{ceiling, floor, round};
pub use tanh::{tanh_expand, tanh_reduce};
pub use trigonometry::{angle_is_rare, cos_exact, cos_fast, sin_exact, sin_fast};
