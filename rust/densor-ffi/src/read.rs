//! All that an export reads its arguments with.

pub use crate::descriptor::*;
pub use crate::output::*;
