//! Integer vector instructions.
