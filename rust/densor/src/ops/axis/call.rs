//! What a rule is given.

use crate::memory::{View, ViewMut};

/// Tensors and parameters that the operation's row has accepted. The result has elements.
pub struct AxisCall<'a> {
    pub input: View<'a>,
    /// Counted from the start. A tensor of rank 0 has axis 0, of size 1.
    pub axis: usize,
    pub size: usize,
    pub count: isize,
    pub flag: bool,
    /// The destinations may overlap the input, but not each other.
    pub values: ViewMut<'a>,
    pub positions: Option<ViewMut<'a>>,
}
