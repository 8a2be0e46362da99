//! Runs a program tile by tile: its inputs are staged, its steps go between slots in L1, and only the last one
//! writes the output.

use super::chain::{Chain, ChainRun, Link, MOST_LINKS, count_readers};
use super::kernel::{LONGEST_BLOCK, Run};
use super::node::{Guard, Node, PerNode, Source};
use super::staging::Staging;
use crate::cpu::{LINE, Ptr, pool};
use crate::layout::{Extent, Loops, Tiling};
use crate::memory::{Block, Plane, Room, View, ViewMut};
use crate::tuning::{DIRECT_BYTES, PREFETCH_BYTES, STAGE_BYTES};
use crate::types::{MAX_TENSORS, Result};
use arrayvec::ArrayVec;
use smallvec::{SmallVec, smallvec};

/// The room that one thread cuts its slots from.
type Slots = Room<[Block; 4]>;

/// How much of a node the kernels read for a tile.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Coverage {
    Nothing,
    /// One element, or one for each run.
    Single,
    /// A short row that repeats, such as four box bounds. It is laid out once.
    Pattern,
    All,
}

/// How a node is treated in every tile.
#[derive(Clone)]
struct NodePlan {
    coverage: Coverage,
    /// For a step, how much it reads of the inputs after its first.
    others: Coverage,
    /// For a step that ends a chain, the number of that.
    chain: Option<usize>,
    last_reader: usize,
    slot: usize,
    staging: Staging,
}

/// What becomes of the last node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// It is written to the output.
    Store,
    /// It is a guard's mask, and a false element is an error. The output only gives the shape.
    Check(Guard),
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
    plans: PerNode<NodePlan>,
    chains: SmallVec<[Chain; 2]>,
    goal: Goal,
    store: Staging,
    slot_bytes: usize,
    tile: Extent,
    prefetches: bool,
}

impl<'a, const N: usize> Plan<'a, N> {
    fn new(nodes: &'a [Node], tensors: &'a [View], output: &'a ViewMut, goal: Goal) -> Result<Self> {
        let views: [_; N] = std::array::from_fn(|i| if i == 0 { Some(&**output) } else { tensors.get(i - 1) });
        let steps = |axis| views.map(|view| view.map_or(0, |view| view.broadcast_step(axis, output.rank())));
        let tiling = Tiling::new(Loops::new(output.dims(), steps), views.map(|it| it.map_or(0, |it| it.item().size())));
        let store = Staging::new(nodes[nodes.len() - 1].dtype, output.dtype()?);
        let (plans, chains, tile) = (PerNode::new(), SmallVec::new(), tiling.extent());
        let prefetches = tiling.bytes() >= PREFETCH_BYTES;
        let mut plan = Self { nodes, views, tile, tiling, plans, chains, goal, store, slot_bytes: 0, prefetches };
        plan.find_coverage()?;
        plan.cut_slots();
        Ok(plan)
    }

    /// The least of a node that gives every position of a tile its element.
    fn least_coverage(&self, node: usize) -> Coverage {
        let Tiling { cols, rows, .. } = &self.tiling;
        match self.nodes[node].source {
            Source::Constant(_) => Coverage::Single,
            Source::Tensor { number, .. } => {
                match (cols.steps[number + 1], self.tiling.is_flat(), rows.steps[number + 1]) {
                    (0, false, _) | (0, _, 0) => Coverage::Single,
                    (_, true, 0) => Coverage::Pattern,
                    _ => Coverage::All,
                }
            }
            Source::Step { .. } => Coverage::All,
        }
    }

    /// Whether a chain reads a node as one element for each run.
    fn is_single(&self, node: usize) -> bool {
        self.least_coverage(node) == Coverage::Single
    }

    /// The nodes that a step reads, or the chain that ends in it does, and how much of each.
    fn reads(&self, step: usize) -> ArrayVec<(usize, Coverage), { MOST_LINKS + 1 }> {
        let (Source::Step { inputs, .. }, NodePlan { others, chain, .. }) =
            (self.nodes[step].source, &self.plans[step])
        else {
            return ArrayVec::new();
        };
        let Some(Chain { first, links }) = chain.map(|chain| &self.chains[chain]) else {
            return inputs.iter().zip([Coverage::All, *others, *others]).collect();
        };
        let operands =
            links.iter().map(|&(_, node)| (node, if self.is_single(node) { Coverage::Single } else { Coverage::All }));
        std::iter::once((*first, Coverage::All)).chain(operands).collect()
    }

    /// Works back from the last node, and joins steps into chains on the way. The inner steps of those stay unread.
    fn find_coverage(&mut self) -> Result<()> {
        let (nodes, readers) = (self.nodes, count_readers(self.nodes));
        let unread = NodePlan {
            coverage: Coverage::Nothing,
            others: Coverage::Single,
            chain: None,
            last_reader: 0,
            slot: 0,
            staging: Staging::default(),
        };
        self.plans.resize(nodes.len(), unread);
        self.plans[nodes.len() - 1].coverage = Coverage::All;
        for (at, &Node { dtype, source }) in nodes.iter().enumerate().rev() {
            if self.plans[at].coverage == Coverage::Nothing {
                continue;
            }
            self.plans[at].staging = match source {
                Source::Tensor { number, via } => {
                    Staging::via(self.views[number + 1].expect("a tensor").dtype()?, via, dtype)
                }
                Source::Constant(_) | Source::Step { .. } => Staging::of_width(dtype.size()),
            };
            let Source::Step { inputs, .. } = source else { continue };
            let others = inputs.iter().skip(1).map(|input| self.least_coverage(input)).max();
            self.plans[at].others = others.unwrap_or(Coverage::Single);
            if let Some(chain) = Chain::ending_in(at, nodes, &readers) {
                self.plans[at].chain = Some(self.chains.len());
                self.chains.push(chain);
            }
            for (input, coverage) in self.reads(at) {
                let input = &mut self.plans[input];
                input.coverage = input.coverage.max(coverage);
                input.last_reader = input.last_reader.max(at);
            }
        }
        Ok(())
    }

    /// Gives a slot to each node that needs one, and shrinks the tile to fit. The last step has slot 0, if it needs one.
    fn cut_slots(&mut self) {
        let (flat, whole, last) = (self.tiling.is_flat(), self.tiling.extent(), self.nodes.len() - 1);
        let (mut slots, mut free) = (1, PerNode::new());
        // The widest elements in a slot that is filled for each tile, and in one that repeats.
        let (mut widest, mut repeating) = (0, 0);
        for at in 0..=last {
            let NodePlan { coverage, ref staging, .. } = self.plans[at];
            match self.nodes[at].source {
                _ if coverage == Coverage::Nothing => {}
                Source::Step { .. } if at == last && self.goal == Goal::Store => {
                    widest = widest
                        .max(usize::from(!self.store.is_direct(self.plane(0, 0), whole, flat)) * self.store.widest());
                }
                Source::Step { .. } => {
                    widest = widest.max(staging.widest());
                    // The slots of its inputs are free only after it.
                    self.plans[at].slot = free.pop().unwrap_or(slots);
                    slots = slots.max(self.plans[at].slot + 1);
                    for (input, _) in self.reads(at) {
                        let it = &mut self.plans[input];
                        if it.last_reader == at && matches!(self.nodes[input].source, Source::Step { .. }) {
                            it.last_reader = 0;
                            free.push(it.slot);
                        }
                    }
                }
                _ if staging.is_direct(self.source(at, &[0; N]), self.part(coverage, whole), flat) => {}
                _ => {
                    let size = if flat && coverage != Coverage::All { &mut repeating } else { &mut widest };
                    *size = staging.widest().max(*size);
                    self.plans[at].slot = slots;
                    slots += 1;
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
    fn period(&self, coverage: Coverage) -> usize {
        match coverage {
            Coverage::Nothing | Coverage::Single => 1,
            Coverage::Pattern => LONGEST_BLOCK.next_multiple_of(self.tiling.cols.len),
            Coverage::All => usize::MAX,
        }
    }

    /// The part of a tile that is read of a node.
    #[inline]
    fn part(&self, coverage: Coverage, tile: Extent) -> Extent {
        match coverage {
            Coverage::Nothing | Coverage::Single => {
                Extent { rows: if self.tiling.is_flat() { 1 } else { tile.rows }, cols: 1 }
            }
            Coverage::Pattern => {
                Extent { rows: (self.period(coverage) + LONGEST_BLOCK).div_ceil(tile.cols).min(tile.rows), ..tile }
            }
            Coverage::All => tile,
        }
    }

    unsafe fn run(&self) -> Result<()> {
        let (tiles, steps) =
            (self.tiling.tiles(self.tile, 0), self.nodes.iter().filter(|it| matches!(it.source, Source::Step { .. })));
        let work = self.tiling.bytes().saturating_add(self.tiling.count().saturating_mul(steps.count() - 1));
        pool::split(tiles.count(), work, |range| {
            let mut slots = Slots::new();
            let nothing = Staged { from: Ptr::NULL, part: Extent::row(0), rows: Plane::line(Ptr::NULL, 0) };
            let mut staged: PerNode<_> = smallvec![nothing; self.nodes.len()];
            for (offsets, tile) in range.map(|number| tiles.get(number)) {
                // SAFETY: tiles lie within the operands, and fit a slot wherever one is needed.
                unsafe { self.run_tile(&offsets, tile, slots.address(), &mut staged) };
                // SAFETY: the last step has just written a byte for each element to a slot.
                let mask = || unsafe { std::slice::from_raw_parts(staged[staged.len() - 1].rows.at.0, tile.count()) };
                if let Goal::Check(guard) = self.goal
                    && mask().contains(&0)
                {
                    return Err(guard.error());
                }
            }
            Ok(())
        })
    }

    #[inline]
    unsafe fn run_tile(&self, offsets: &[isize; N], tile: Extent, slots: Ptr, staged: &mut [Staged]) {
        let (flat, last) = (self.tiling.is_flat(), self.nodes.len() - 1);
        let prefetches = self.prefetches;
        for (at, it) in self.plans.iter().enumerate().filter(|(_, it)| it.coverage != Coverage::Nothing) {
            let slot = slots.skip::<u8>(it.slot * self.slot_bytes);
            let Source::Step { run: kernel, inputs, .. } = self.nodes[at].source else {
                let (from, part, old) = (self.source(at, offsets), self.part(it.coverage, tile), staged[at]);
                if old.from != from.at || old.part.cols != part.cols || old.part.rows < part.rows {
                    // SAFETY: the caller's promise.
                    let rows = unsafe { it.staging.fetch(from, part, flat, slot) };
                    staged[at] = Staged { from: from.at, part, rows };
                }
                continue;
            };
            let (runs, period) = (tile.runs(flat), self.period(it.others));
            let compute = |to: Plane| {
                for row in 0..runs.rows {
                    let (start, output, len) =
                        (|node: usize| staged[node].rows.element(row, 0), to.element(row, 0), runs.cols);
                    let Some(Chain { first, links }) = it.chain.map(|chain| &self.chains[chain]) else {
                        let inputs = [0, 1, 2].map(|place| inputs.get(place).map_or(Ptr::NULL, start));
                        // SAFETY: each input has been laid out as such runs.
                        unsafe { kernel(&Run { output, inputs, len, period, prefetches }) };
                        continue;
                    };
                    let link = |&(action, node)| Link { action, operand: start(node), single: self.is_single(node) };
                    let links: ArrayVec<_, MOST_LINKS> = links.iter().map(link).collect();
                    // SAFETY: as above, and all the nodes of a chain have its dtype.
                    unsafe {
                        ChainRun { first: start(*first), links: &links, output, len, prefetches }
                            .run(self.nodes[at].dtype)
                    };
                }
            };
            if at == last && self.goal == Goal::Store {
                // SAFETY: the caller's promise.
                unsafe { self.store.fill(self.plane(0, offsets[0]), tile, flat, slot, compute) };
            } else {
                let rows = Plane::dense(slot, it.staging.widest(), tile);
                compute(rows);
                staged[at].rows = rows;
            }
        }
    }
}

/// A node's contiguous rows, and where they came from: what repeats from tile to tile is staged once.
#[derive(Clone, Copy)]
struct Staged {
    from: Ptr,
    part: Extent,
    rows: Plane,
}
