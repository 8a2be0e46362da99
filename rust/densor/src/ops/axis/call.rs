//! What a rule is given.

use crate::engine::lines::{Flat, Fold, Lines, Panel};
use crate::memory::{Item, View, ViewMut};
use crate::types::{DType, Fault, Result};

/// What an operation is given beside its tensors. Each reads only its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct Parameters {
    /// A negative one counts from the end.
    pub axis: isize,
    /// Whether a reduced axis stays, with size 1.
    pub keep_dimension: bool,
    /// What a variance takes from the size of a line before it divides.
    pub correction: isize,
    /// How many of the best elements to give.
    pub k: isize,
    /// The direction of a ranking.
    pub greatest_first: bool,
}

/// Tensors and parameters that the operation's row has accepted. The result has elements.
#[derive(Clone, Copy)]
pub struct AxisCall<'a> {
    pub input: View<'a>,
    /// Counted from the start. Without one, the whole tensor is one line, in row-major order.
    pub axis: Option<usize>,
    /// The elements in a line.
    pub size: usize,
    pub parameters: Parameters,
    /// The destinations are apart from the input, except that one of its shape may be exactly in place.
    pub values: ViewMut<'a>,
    pub positions: Option<ViewMut<'a>>,
}

/// Stores what a panel's totals come to.
pub type Finish<'a, Total> = dyn Fn(&Panel, &mut [Total]) + Sync + 'a;

impl<'a> AxisCall<'a> {
    /// The input's lines, with the values as output 0 and any positions as output 1.
    #[inline(always)]
    pub fn lines(&self) -> Result<Lines<'a>> {
        let axis = self.axis.expect("a whole tensor is only reduced");
        match self.positions {
            Some(positions) => Lines::new(&self.input, axis, &[self.values, positions]),
            None => Lines::new(&self.input, axis, &[self.values]),
        }
    }

    /// As [`Lines::reduce`], with an axis or without. `any_order` is whether the elements' order cannot matter.
    pub fn reduce<F: Fold>(&self, via: DType, any_order: bool, finish: &Finish<F::Total>) -> Result<()> {
        if self.axis.is_some() {
            return self.lines()?.reduce::<F>(via, finish);
        }
        finish(&Panel::of_one(&self.values)?, &mut [Flat::new(self.input, any_order).fold::<F>(via)?]);
        Ok(())
    }

    /// The same call, with the input and the values as [bits](DType::as_bits).
    pub fn on_bits(&self) -> Result<Self> {
        let bits = Item::Number(self.input.dtype()?.as_bits());
        Ok(Self { input: self.input.retyped(bits), values: self.values.retyped(bits), ..*self })
    }
}

/// `axis` counted from the start, and its size. As in PyTorch, a tensor of rank 0 has one axis of size 1.
pub fn resolve(input: &View, axis: isize) -> Result<(usize, usize)> {
    let rank = input.rank().max(1) as isize;
    if !(-rank..rank).contains(&axis) {
        return Err(Fault::Axis { axis, rank: input.rank() }.into());
    }
    let axis = axis.rem_euclid(rank) as usize;
    Ok((axis, input.dims().get(axis).copied().unwrap_or(1)))
}
