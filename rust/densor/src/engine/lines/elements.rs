//! A panel's elements as one type, to fold and to map.

use super::fold::{self, Fold, segment_len};
use super::map::{Map, Piece};
use super::panels::{BLOCK, GROUP, Lines, MOST_LINES, Panel, PerLine};
use super::reader::{Reader, Source};
use super::scan::Running;
use crate::cpu::pool;
use crate::engine::matrix::Matrix;
use crate::engine::staging::Staging;
use crate::layout::parts;
use crate::memory::{Block, Plane};
use crate::types::{DType, Number, Result};
use std::sync::Mutex;

type PanelWork<'a> = dyn Fn(&Panel) -> Result<()> + Sync + 'a;

impl Lines<'_> {
    /// Folds every line's elements, cast to `via` and then to the fold's item, and gives `finish` each panel's totals.
    pub fn reduce<F: Fold>(&self, via: DType, finish: &(dyn Fn(&Panel, &mut [F::Total]) + Sync)) -> Result<()> {
        let read = self.staging(via, F::Item::DTYPE);
        let most = || match &read {
            Some(read) => self.lines_in_block(read.widest()),
            None if self.side.across => MOST_LINES,
            None => pool::direct_tile_bytes(self.bytes(), Block::BYTES) / size_of::<F::Item>() / self.side.len().max(1),
        };
        self.in_panels(most, 1, &|panel| {
            let source = Source { panel, lines: panel.input(), read: read.as_ref(), map: None, kept: None };
            let mut totals = PerLine::empty();
            fold::panel::<F>(&source, totals.fill(panel.lines(), |_| F::NOTHING)).map(|()| finish(panel, &mut totals))
        })
    }

    /// Calls `work` on each panel's elements, for several passes that take about `cost` times as long as reading them.
    pub fn for_each<T: Number>(&self, cost: usize, work: &(dyn Fn(Elements<T>) -> Result<()> + Sync)) -> Result<()> {
        let (read, widest) = (self.staging(T::DTYPE, T::DTYPE), self.widest::<T>());
        self.in_panels(|| self.lines_in_block(widest), cost, &|panel| {
            let mut source = Source { panel, lines: panel.input(), read: read.as_ref(), map: None, kept: None };
            let (all, mut block) = (panel.piece(source.lines, 0..panel.len()), Block::new());
            let Some(read) = source.read.filter(|_| (1..=Block::BYTES).contains(&(all.extent.count() * widest))) else {
                return work(Elements { source, spare: panel.output_holds::<T>().then_some(panel.operands[1]) });
            };
            // A small panel is staged once for all passes.
            let own =
                Matrix { plane: Plane::dense(block.address(), size_of::<T>(), all.extent), dtype: T::DTYPE, ..all };
            // SAFETY: the panel fits the block.
            unsafe { read.carry(all.plane, own.plane, all.extent) };
            (source.lines, source.read) = (if panel.across { own.transposed() } else { own }, None);
            work(Elements { source, spare: Some(source.lines) })
        })
    }

    /// Writes the running total of each line's elements, cast to `via` and then to `T`. Totals start at zero.
    pub fn scan<T: Number, A: Number>(&self, via: DType, step: impl Fn(A, T) -> A + Sync) -> Result<()> {
        let (read, piece) = (self.staging(via, T::DTYPE), if self.side.across { GROUP } else { BLOCK });
        let direct = self.side.across && read.is_none() && self.side.output_holds::<T>();
        let staged = Block::BYTES / self.widest::<T>() / self.side.len().clamp(1, piece);
        let panels = self.panels(if direct { MOST_LINES } else { staged });
        panels.for_each(self.bytes().saturating_mul(4), false, &|ref panel, ()| {
            let source = Source { panel, lines: panel.input(), read: read.as_ref(), map: None, kept: None };
            let totals = Mutex::new(PerLine::from_fn(panel.lines(), |_| A::default()));
            Elements::<T> { source, spare: None }.write(&Running(totals, &step))
        })
    }

    /// The bytes in the widest of `T` and the operands' elements.
    fn widest<T>(&self) -> usize {
        self.side.operands.iter().fold(size_of::<T>(), |widest, lines| widest.max(lines.dtype.size()))
    }

    /// Calls `work` on panels of at `most` so many lines.
    #[inline(always)]
    fn in_panels(&self, most: impl FnOnce() -> usize, cost: usize, work: &PanelWork) -> Result<()> {
        match self.as_one_panel() {
            Some(panel) => work(panel),
            None => self.in_several(most(), cost, work),
        }
    }

    fn in_several(&self, most: usize, cost: usize, work: &PanelWork) -> Result<()> {
        let divisible = self.side.len() > segment_len(self.side.len());
        self.panels(most).for_each(self.bytes().saturating_mul(cost), divisible, &|panel, ()| work(&panel))
    }

    /// What converts the input, unless kernels can work on it where it is.
    fn staging(&self, via: DType, to: DType) -> Option<Staging> {
        let input = self.side.input();
        Some(Staging::via(input.dtype, via, to)).filter(|read| !(read.is_identity() && self.side.has_runs(input)))
    }

    /// The lines whose pieces fit a block, at `width` bytes an element.
    fn lines_in_block(&self, width: usize) -> usize {
        let Plane { row, col, .. } = self.side.input().plane;
        // Long lines go one to a panel, unless they share their cache lines.
        let along = if row.unsigned_abs() < col.unsigned_abs() { BLOCK } else { usize::MAX };
        Block::BYTES / width / self.side.len().clamp(1, if self.side.across { GROUP } else { along })
    }
}

impl Panel<'_> {
    /// Whether kernels can write a `T` for each element straight to the first output.
    fn output_holds<T: Number>(&self) -> bool {
        let output = self.operands[1];
        output.dtype == T::DTYPE && output.extent == self.input().extent && self.has_runs(output)
    }

    /// Whether the pieces of these lines are contiguous rows.
    fn has_runs(&self, lines: Matrix) -> bool {
        let Matrix { plane, extent, dtype, .. } = self.piece(lines, 0..lines.extent.cols);
        plane.has_runs(dtype.size(), extent, false)
    }
}

#[derive(Clone, Copy)]
pub struct Elements<'a, T> {
    source: Source<'a, T>,
    /// Where [`Elements::fold_and_keep`] can keep them.
    spare: Option<Matrix<'a>>,
}

impl<'a, T: Number> Elements<'a, T> {
    pub fn panel(&self) -> &Panel<'a> {
        self.source.panel
    }

    /// What `map` makes of the input's elements.
    pub fn through(self, map: &'a dyn Map<T>) -> Self {
        assert!(self.source.map.is_none(), "one map at a time");
        Self { source: Source { map: Some(map), ..self.source }, ..self }
    }

    /// `finish` of each line's total, in `room`.
    #[inline(always)]
    pub fn fold<'r, F: Fold<Item = T>, U: Copy>(
        &self,
        room: &'r mut PerLine<U>,
        finish: impl Fn(F::Total) -> U,
    ) -> Result<&'r mut [U]> {
        let mut totals = PerLine::empty();
        let totals = totals.fill(self.panel().lines(), |_| F::NOTHING);
        fold::panel::<F>(&self.source, totals)?;
        Ok(room.fill(totals.len(), |line| finish(totals[line])))
    }

    /// The same, and keeps what the map made if there is room, to spare making it again. That may overwrite the input.
    #[inline(always)]
    pub fn fold_and_keep<'r, F: Fold<Item = T>, U: Copy>(
        &mut self,
        room: &'r mut PerLine<U>,
        finish: impl Fn(F::Total) -> U,
    ) -> Result<&'r mut [U]> {
        self.source.kept = self.source.map.and(self.spare);
        let results = self.fold::<F, U>(room, finish);
        if let Some(lines) = self.source.kept.take() {
            self.source = Source { lines, read: None, map: None, ..self.source };
        }
        results
    }

    /// Casts what `map` makes of them to the first output.
    pub fn write(&self, map: &dyn Map<T>) -> Result<()> {
        let (panel, output) = (self.panel(), self.panel().operands[1]);
        let (write, size) = (Staging::canonical(T::DTYPE, output.dtype), if panel.across { GROUP } else { BLOCK });
        pool::split(panel.len().div_ceil(size), panel.shared_bytes, |numbers| {
            let (mut blocks, mut results) = ([const { Block::new() }; 2], Block::new());
            let mut reader = Reader::new(&self.source, &mut blocks);
            for range in parts(numbers.start * size..panel.len().min(numbers.end * size), size) {
                let (from, Matrix { plane, extent, .. }) =
                    (reader.fetch(range.clone()).plane, panel.piece(output, range));
                // SAFETY: pieces of the input and the output, of one extent. `fill` checks that it fits the block.
                unsafe {
                    write.fill(plane, extent, false, results.address(), |to| {
                        map.run(Piece { from, to, extent, across: panel.across, later: [0; 2] });
                    });
                }
            }
            Ok(())
        })
    }
}
