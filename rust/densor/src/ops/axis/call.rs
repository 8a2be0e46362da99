//! What a rule is given.

use crate::engine::lines::Lines;
use crate::memory::{View, ViewMut};
use crate::types::Result;

/// Tensors and parameters that the operation's row has accepted. The result has elements.
#[derive(Clone, Copy)]
pub struct AxisCall<'a> {
    pub input: View<'a>,
    /// Counted from the start. A tensor of rank 0 has axis 0, of size 1.
    pub axis: usize,
    pub size: usize,
    pub count: isize,
    pub flag: bool,
    /// The destinations are apart from the input, except that one of its shape may be exactly in place.
    pub values: ViewMut<'a>,
    pub positions: Option<ViewMut<'a>>,
}

impl<'a> AxisCall<'a> {
    /// The input's lines, with the values as output 0 and any positions as output 1.
    pub fn lines(&self) -> Result<Lines<'a>> {
        match self.positions {
            Some(positions) => Lines::new(&self.input, self.axis, &[self.values, positions]),
            None => Lines::new(&self.input, self.axis, &[self.values]),
        }
    }
}
