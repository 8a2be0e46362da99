//! Hands matrices to the GEMM crate.
