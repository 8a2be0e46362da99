//! Runs a program tile by tile: its inputs are staged, its steps go between slots in L1, and only the last one
//! writes the output.

use super::kernel::{LONGEST_BLOCK, Run};
use super::node::{Node, Source};
use super::staging::Staging;
use crate::cpu::{LINE, Ptr, pool};
use crate::layout::{Extent, Loops, Tiling};
use crate::memory::{Block, Plane, Room, View, ViewMut};
use crate::tuning::{DIRECT_BYTES, STAGE_BYTES};
use crate::types::{Fault, MAX_TENSORS, Result};

/// The room that one thread cuts its slots from.
type Slots = Room<[Block; 4]>;

/// How much of a node the kernels read for a tile.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Nothing,
    /// One element, or one for each run.
    Single,
    /// A short row that repeats, such as four box bounds. It is laid out once.
    Pattern,
    All,
}

/// How a node is treated in every tile.
#[derive(Clone)]
struct Treatment {
    need: Need,
    /// For a step, what it needs of the inputs after its first.
    others: Need,
    last_reader: usize,
    slot: usize,
    staging: Staging,
}

/// What becomes of the last node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// It is written to the output.
    Store,
    /// It is a divisor as a mask, and a false element is an error. The output only gives the shape.
    NoZero,
}

/// Computes the last node at each position of `output`.
///
/// # Safety
/// The nodes are a program's, and end in a step. Its `tensors` broadcast to `output`, and to store, are in place or apart.
pub unsafe fn run(nodes: &[Node], tensors: &[View], output: &ViewMut, goal: Goal) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe {
        match tensors.len() {
            _ if output.len() == 0 => Ok(()),
            ..4 => Plan::<4>::new(nodes, tensors, output, goal)?.run(),
            _ => Plan::<{ MAX_TENSORS + 1 }>::new(nodes, tensors, output, goal)?.run(),
        }
    }
}

/// Operand 0 is the output, and the tensors follow.
struct Plan<'a, const N: usize> {
    nodes: &'a [Node],
    views: [Option<&'a View<'a>>; N],
    tiling: Tiling<N>,
    treatments: Vec<Treatment>,
    goal: Goal,
    store: Staging,
    slot_bytes: usize,
    tile: Extent,
}

impl<'a, const N: usize> Plan<'a, N> {
    fn new(nodes: &'a [Node], tensors: &'a [View], output: &'a ViewMut, goal: Goal) -> Result<Self> {
        let views: [_; N] = std::array::from_fn(|i| if i == 0 { Some(&**output) } else { tensors.get(i - 1) });
        let steps = |axis| views.map(|view| view.map_or(0, |view| view.broadcast_step(axis, output.rank())));
        let tiling = Tiling::new(Loops::new(output.dims(), steps), views.map(|it| it.map_or(0, |it| it.item().size())));
        let store = Staging::new(nodes[nodes.len() - 1].dtype, output.dtype()?);
        let mut plan =
            Self { nodes, views, tile: tiling.extent(), tiling, treatments: Vec::new(), goal, store, slot_bytes: 0 };
        plan.find_needs()?;
        plan.cut_slots();
        Ok(plan)
    }

    fn find_needs(&mut self) -> Result<()> {
        let (nodes, Tiling { cols, rows, .. }, flat) = (self.nodes, &self.tiling, self.tiling.is_flat());
        let least = |node: &usize| match nodes[*node].source {
            Source::Constant(_) => Need::Single,
            Source::Tensor { number, .. } => match (cols.steps[number + 1], flat, rows.steps[number + 1]) {
                (0, false, _) | (0, _, 0) => Need::Single,
                (_, true, 0) => Need::Pattern,
                _ => Need::All,
            },
            Source::Step { .. } => Need::All,
        };
        let unused = Treatment {
            need: Need::Nothing,
            others: Need::Single,
            last_reader: 0,
            slot: 0,
            staging: Staging::default(),
        };
        let mut all = vec![unused; nodes.len()];
        all[nodes.len() - 1].need = Need::All;
        for (at, &Node { dtype, source }) in nodes.iter().enumerate().rev() {
            match source {
                _ if all[at].need == Need::Nothing => {}
                Source::Constant(_) => all[at].staging = Staging::of_width(dtype.size()),
                Source::Tensor { number, via } => {
                    all[at].staging = Staging::via(self.views[number + 1].expect("a tensor").dtype()?, via, dtype);
                }
                Source::Step { inputs, .. } => {
                    let others = inputs[1..].iter().flatten().map(least).max().unwrap_or(Need::Single);
                    (all[at].others, all[at].staging) = (others, Staging::of_width(dtype.size()));
                    for (input, need) in inputs.into_iter().flatten().zip([Need::All, others, others]) {
                        (all[input].need, all[input].last_reader) =
                            (all[input].need.max(need), all[input].last_reader.max(at));
                    }
                }
            }
        }
        self.treatments = all;
        Ok(())
    }

    /// Gives a slot to each node that needs one, and shrinks the tile to fit. The last step has slot 0, if it needs one.
    fn cut_slots(&mut self) {
        let (flat, whole, last) = (self.tiling.is_flat(), self.tiling.extent(), self.nodes.len() - 1);
        let (mut slots, mut free, mut widest, mut repeating) = (1, Vec::new(), 0, 0);
        for at in 0..=last {
            let Treatment { need, ref staging, .. } = self.treatments[at];
            match self.nodes[at].source {
                _ if need == Need::Nothing => {}
                Source::Step { .. } if at == last && self.goal == Goal::Store => {
                    widest = widest
                        .max(usize::from(!self.store.is_direct(self.plane(0, 0), whole, flat)) * self.store.widest());
                }
                Source::Step { inputs, .. } => {
                    widest = widest.max(staging.widest());
                    // The slots of its inputs are free only after it.
                    self.treatments[at].slot = free.pop().unwrap_or(slots);
                    slots = slots.max(self.treatments[at].slot + 1);
                    for input in inputs.into_iter().flatten() {
                        let it = &mut self.treatments[input];
                        if it.last_reader == at && matches!(self.nodes[input].source, Source::Step { .. }) {
                            it.last_reader = 0;
                            free.push(it.slot);
                        }
                    }
                }
                _ if staging.is_direct(self.source(at, &[0; N]), self.part(need, whole), flat) => {}
                _ => {
                    let size = if flat && need != Need::All { &mut repeating } else { &mut widest };
                    *size = staging.widest().max(*size);
                    (self.treatments[at].slot, slots) = (slots, slots + 1);
                }
            }
        }
        let room = (size_of::<Slots>() / slots).min(Block::BYTES);
        self.slot_bytes = room & !(if room >= LINE { LINE - 1 } else { 7 });
        let capacity = match (widest, self.tiling.transposes) {
            // One step has slots of a block each, which any pattern fits.
            (0, _) => {
                let width = self.store.widest();
                pool::direct_tile_bytes(self.tiling.count().saturating_mul(width), DIRECT_BYTES.start) / width
            }
            (_, true) => self.slot_bytes / widest.max(repeating),
            (_, false) => self.slot_bytes.min(STAGE_BYTES) / widest.max(repeating),
        };
        self.tile = self.tiling.fitting(capacity);
    }

    fn plane(&self, operand: usize, offset: isize) -> Plane {
        let view = self.views[operand].expect("an operand");
        view.plane(offset, self.tiling.rows.steps[operand], self.tiling.cols.steps[operand])
    }

    /// Where a tensor or a constant has the tile at these offsets.
    #[inline]
    fn source(&self, node: usize, offsets: &[isize; N]) -> Plane {
        match self.nodes[node].source {
            Source::Tensor { number, .. } => self.plane(number + 1, offsets[number + 1]),
            Source::Constant(ref bits) => Plane::line(Ptr::of(bits), 0),
            Source::Step { .. } => unreachable!("a step is computed"),
        }
    }

    /// As in [`Run`].
    #[inline]
    fn period(&self, need: Need) -> usize {
        match need {
            Need::Nothing | Need::Single => 1,
            Need::Pattern => LONGEST_BLOCK.next_multiple_of(self.tiling.cols.len),
            Need::All => usize::MAX,
        }
    }

    /// The part of a tile that meets a need.
    #[inline]
    fn part(&self, need: Need, tile: Extent) -> Extent {
        match need {
            Need::Nothing | Need::Single => Extent { rows: if self.tiling.is_flat() { 1 } else { tile.rows }, cols: 1 },
            Need::Pattern => {
                Extent { rows: (self.period(need) + LONGEST_BLOCK).div_ceil(tile.cols).min(tile.rows), ..tile }
            }
            Need::All => tile,
        }
    }

    unsafe fn run(&self) -> Result<()> {
        let (tiles, steps) =
            (self.tiling.tiles(self.tile, 0), self.nodes.iter().filter(|it| matches!(it.source, Source::Step { .. })));
        let work = self.tiling.bytes().saturating_add(self.tiling.count().saturating_mul(steps.count() - 1));
        pool::split(tiles.count(), work, |range| {
            let mut slots = Slots::new();
            let nothing = Held { from: Ptr::NULL, part: Extent::row(0), rows: Plane::line(Ptr::NULL, 0) };
            let mut held = vec![nothing; self.nodes.len()];
            for (offsets, tile) in range.map(|number| tiles.get(number)) {
                // SAFETY: tiles lie within the operands, and fit a slot wherever one is needed.
                unsafe { self.run_tile(&offsets, tile, slots.address(), &mut held) };
                // SAFETY: the last step has just written a byte for each element to a slot.
                let mask = || unsafe { std::slice::from_raw_parts(held[held.len() - 1].rows.at.0, tile.count()) };
                if self.goal == Goal::NoZero && mask().contains(&0) {
                    return Err(Fault::DivideByZero.into());
                }
            }
            Ok(())
        })
    }

    #[inline]
    unsafe fn run_tile(&self, offsets: &[isize; N], tile: Extent, slots: Ptr, held: &mut [Held]) {
        let (flat, last) = (self.tiling.is_flat(), self.nodes.len() - 1);
        for (at, it) in self.treatments.iter().enumerate().filter(|(_, it)| it.need != Need::Nothing) {
            let slot = slots.skip::<u8>(it.slot * self.slot_bytes);
            let Source::Step { run: kernel, inputs, .. } = self.nodes[at].source else {
                let (from, part, old) = (self.source(at, offsets), self.part(it.need, tile), held[at]);
                if old.from != from.at || old.part.cols != part.cols || old.part.rows < part.rows {
                    // SAFETY: the caller's promise.
                    held[at] = Held { from: from.at, part, rows: unsafe { it.staging.fetch(from, part, flat, slot) } };
                }
                continue;
            };
            let (runs, period) = (tile.runs(flat), self.period(it.others));
            let compute = |to: Plane| {
                for row in 0..runs.rows {
                    let inputs = inputs.map(|input| input.map_or(Ptr::NULL, |input| held[input].rows.element(row, 0)));
                    // SAFETY: each input has been laid out as such runs.
                    unsafe { kernel(&Run { output: to.element(row, 0), inputs, len: runs.cols, period }) };
                }
            };
            if at == last && self.goal == Goal::Store {
                // SAFETY: the caller's promise.
                unsafe { self.store.fill(self.plane(0, offsets[0]), tile, flat, slot, compute) };
            } else {
                let rows = Plane::dense(slot, it.staging.widest(), tile);
                compute(rows);
                held[at].rows = rows;
            }
        }
    }
}

/// A node's contiguous rows, and where they came from: what repeats from tile to tile is staged once.
#[derive(Clone, Copy)]
struct Held {
    from: Ptr,
    part: Extent,
    rows: Plane,
}
