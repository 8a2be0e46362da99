//! Random numbers and token sampling.
