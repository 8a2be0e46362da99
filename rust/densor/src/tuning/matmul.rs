//! The thresholds of matmul.
