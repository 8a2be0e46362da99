//! Runs a kernel over operands of any layout and dtype.

use super::caching::Caching;
use super::carrier::{Block, Carrier};
use super::grid::{Grid, OPERANDS};
use super::lanes::{LONGEST_BLOCK, Run, RunKernel};
use super::nest::Nest;
use super::tile::{Extent, Plane};
use crate::dtype::DType;
use crate::error::Result;
use crate::overlap::{Temporary, in_place, ranges_overlap};
use crate::runtime::pool;
use crate::shape;
use crate::tuning::{PARALLEL_BYTES, STAGE_BYTES};
use crate::view::{Item, Ptr, View, ViewMut};

/// What a kernel reads.
#[derive(Clone, Copy)]
pub enum Input<'a> {
    Unused,
    /// One value of `dtype`, in the low bytes.
    Constant {
        bits: u64,
        dtype: DType,
    },
    /// A last input that the kernel reads once, however long its other inputs are.
    Parameter(u64),
    /// A tensor, cast to `via` and then to `dtype`.
    Tensor {
        view: &'a View<'a>,
        via: DType,
        dtype: DType,
    },
}

impl<'a> Input<'a> {
    fn view(&self) -> Option<&'a View<'a>> {
        match self {
            Self::Tensor { view, .. } => Some(view),
            _ => None,
        }
    }

    #[inline]
    fn origin(&self) -> Ptr {
        match self {
            Self::Unused => Ptr::NULL,
            Self::Constant { bits, .. } | Self::Parameter(bits) => Ptr::of(bits),
            Self::Tensor { view, .. } => view.origin(),
        }
    }

    fn carrier(&self) -> Result<Carrier> {
        Ok(match *self {
            Self::Unused | Self::Parameter(_) => Carrier::default(),
            Self::Constant { dtype, .. } => Carrier::new(dtype, dtype),
            Self::Tensor { view, via, dtype } => Carrier::via(view.dtype()?, via, dtype),
        })
    }
}

/// An element-wise operation. The kernel must take the inputs' dtypes, and give `result`.
pub struct Program<'a> {
    pub kernel: RunKernel,
    pub inputs: [Input<'a>; 3],
    pub result: DType,
}

impl Program<'_> {
    /// Writes all of `output`, casting to its dtype. Every input must broadcast to it, and may overlap it.
    #[inline]
    pub fn run(&self, output: &ViewMut) -> Result<()> {
        if output.len() == 0 {
            return Ok(());
        }
        match self.as_one_run(output) {
            // SAFETY: `as_one_run` found every operand contiguous, and of the kernel's dtypes.
            Some(run) => unsafe { (self.kernel)(&run) },
            None => return self.run_apart(output),
        }
        Ok(())
    }

    /// The whole of a small, contiguous operation, which then needs no plan.
    #[inline(always)]
    fn as_one_run(&self, output: &View) -> Option<Run> {
        let width = |input: &Input| input.view().map_or(0, |view| view.item().size());
        let bytes = output.len().saturating_mul(self.inputs.iter().map(width).sum::<usize>() + self.result.size());
        let small = bytes < PARALLEL_BYTES;
        let plain = |input: &Input| match *input {
            Input::Tensor { view, via, dtype } => {
                let (from, to) = (view.origin().0.addr(), output.origin().0.addr());
                let (from_bytes, to_bytes) = (output.len() * dtype.size(), output.len() * self.result.size());
                (view.item(), via) == (Item::Number(dtype), dtype)
                    && shape::same(view.dims(), output.dims())
                    && view.is_row_major()
                    && (from + from_bytes <= to || to + to_bytes <= from || (from, from_bytes) == (to, to_bytes))
            }
            Input::Constant { .. } => false,
            Input::Unused | Input::Parameter(_) => true,
        };
        let [a, b, c] = &self.inputs;
        let uniform = b.view().is_none() && c.view().is_none();
        let fits = small
            && output.item() == Item::Number(self.result)
            && output.is_row_major()
            && plain(a)
            && (uniform || (plain(b) && plain(c)));
        let inputs = [a.origin(), b.origin(), c.origin()];
        let (len, period) = (output.len(), if uniform { 1 } else { usize::MAX });
        fits.then_some(Run { output: output.origin(), inputs, len, period, caching: Caching::PLAIN })
    }

    /// Runs on a copy of each input that writing the output would disturb.
    #[inline(never)]
    fn run_apart(&self, output: &ViewMut) -> Result<()> {
        for (slot, input) in self.inputs.iter().enumerate() {
            if let Input::Tensor { view, via, dtype } = *input
                && ranges_overlap(view, output)
                && !in_place(view, output)
                && let Some(copy) = Temporary::if_overlapping(view, output)?
            {
                let (view, mut inputs) = (&copy.view(), self.inputs);
                inputs[slot] = Input::Tensor { view, via, dtype };
                return Program { inputs, ..*self }.run_apart(output);
            }
        }
        self.run_tiles(output)
    }

    #[inline(never)]
    fn run_tiles(&self, output: &ViewMut) -> Result<()> {
        let [a, b, c] = &self.inputs;
        let views = [Some(&**output), a.view(), b.view(), c.view()];
        let nest = Nest::new(output.dims(), |axis| {
            views.map(|view| view.map_or(0, |view| view.broadcast_step(axis, output.rank())))
        });
        let origins = [output.origin(), a.origin(), b.origin(), c.origin()];
        let grid = Grid::new(nest, origins, views.map(|view| view.map_or(0, |view| view.item().size())));

        let flat = grid.is_flat();
        let steady = |i: usize| grid.cols.steps[i] == 0 && (!flat || grid.rows.steps[i] == 0);
        let mut carriers = [Carrier::new(self.result, output.dtype()?), a.carrier()?, b.carrier()?, c.carrier()?];
        let caching = grid.caching();
        for (operand, carrier) in carriers.iter_mut().enumerate() {
            carrier.caching = caching.streaming_if(operand == 0);
        }
        let plan = Plan {
            kernel: self.kernel,
            used: 1 + self
                .inputs
                .iter()
                .take_while(|input| !matches!(input, Input::Unused | Input::Parameter(_)))
                .count(),
            flat,
            period: match () {
                () if steady(2) && steady(3) => 1,
                () if flat && grid.rows.steps[2..] == [0, 0] => LONGEST_BLOCK.next_multiple_of(grid.cols.len),
                () => usize::MAX,
            },
            carriers,
        };
        let staged = |&i: &usize| {
            !plan.repeats(i) && !plan.carriers[i].is_direct(grid.plane(i), plan.part(i, grid.extent()), flat)
        };
        let staged_width = (0..plan.used).filter(staged).map(|i| plan.carriers[i].widest()).max();
        let stage_bytes = if grid.is_transposing() { Block::BYTES } else { STAGE_BYTES };
        let tiles =
            grid.tiles(staged_width.map_or(grid.direct_capacity(self.result.size()), |width| stage_bytes / width));

        pool::split(tiles.count(), grid.bytes(), |range| {
            let mut blocks = [const { Block::new() }; OPERANDS];
            let mut stage = Stage { blocks: blocks.each_mut().map(Block::address), held: [None; OPERANDS] };
            // SAFETY: tiles lie within the operands, which are in place or apart, and fit a block unless direct.
            tiles.for_each(range, |planes, extent| unsafe { plan.run_tile(planes, extent, &mut stage) });
            caching.fence();
            Ok(())
        })
    }
}

/// How every tile of a program is treated. Operand 0 is the output.
struct Plan {
    kernel: RunKernel,
    carriers: [Carrier; OPERANDS],
    used: usize,
    flat: bool,
    /// As in [`Run`].
    period: usize,
}

/// One thread's blocks, and what each input's holds: a repeating pattern, such as four box bounds, is laid out once.
struct Stage {
    blocks: [Ptr; OPERANDS],
    held: [Option<(Ptr, Extent, Plane)>; OPERANDS],
}

impl Plan {
    /// Whether an operand is one short pattern, however large the tile.
    fn repeats(&self, operand: usize) -> bool {
        operand >= 2 && self.flat && self.period != usize::MAX
    }

    /// The part of an operand that the kernel reads for a tile.
    fn part(&self, operand: usize, tile: Extent) -> Extent {
        match (operand, self.period) {
            (..2, _) | (_, usize::MAX) => tile,
            (_, 1) => Extent { rows: if self.flat { 1 } else { tile.rows }, cols: 1 },
            (_, period) => Extent { rows: (period + LONGEST_BLOCK).div_ceil(tile.cols).min(tile.rows), ..tile },
        }
    }

    #[inline]
    unsafe fn run_tile(&self, mut planes: [Plane; OPERANDS], tile: Extent, stage: &mut Stage) {
        for (input, plane) in planes.iter_mut().enumerate().take(self.used).skip(1) {
            let (from, part) = (*plane, self.part(input, tile));
            *plane = match stage.held[input] {
                Some((at, held, rows)) if at == from.at && held.cols == part.cols && held.rows >= part.rows => rows,
                // SAFETY: the caller's promise.
                _ => unsafe { self.carriers[input].fetch(from, part, self.flat, stage.blocks[input]) },
            };
            stage.held[input] = Some((from.at, part, *plane));
        }
        let compute = |to: Plane| {
            let (runs, caching) = (tile.runs(self.flat), self.carriers[0].caching.streaming_if(to == planes[0]));
            for row in 0..runs.rows {
                let inputs = [1, 2, 3].map(|input| planes[input].element(row, 0));
                let run = Run { output: to.element(row, 0), inputs, len: runs.cols, period: self.period, caching };
                // SAFETY: the carriers have laid each operand out as such runs.
                unsafe { (self.kernel)(&run) };
            }
        };
        // SAFETY: the caller's promise; `run_tiles` fences after streaming.
        unsafe { self.carriers[0].fill(planes[0], tile, self.flat, stage.blocks[0], compute) };
    }
}
