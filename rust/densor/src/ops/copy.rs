//! Copies with cast, broadcast and change of layout, in one pass.

use crate::dtype::DType;
use crate::engine::carrier::{Block, Carrier};
use crate::engine::grid::Grid;
use crate::engine::nest::{Axis, Nest, even_part};
use crate::engine::tile::Extent;
use crate::engine::{bands, cells, far};
use crate::error::{Fault, Result};
use crate::overlap::{Temporary, in_place};
use crate::runtime::pool;
use crate::shape;
use crate::tuning::{STAGE_BYTES, STRIP_ROWS, TRANSPOSE_BYTES};
use crate::view::{Item, Ptr, View, ViewMut};

/// Copies `source`, which broadcasts to `destination` and may overlap it.
pub fn copy(source: &View, destination: &ViewMut) -> Result<()> {
    shape::check_broadcast_to(source.dims(), destination.dims())?;
    let (from, to) = (source.item(), destination.item());
    // An element of another width moves as several of the widest that divides it.
    let unit = |item: Item| 1 << item.size().trailing_zeros().min(3);
    let carrier = match (from, to) {
        (Item::Number(DType::Bool), Item::Number(DType::Bool)) => Carrier::canonical_bools(),
        _ if from == to => Carrier::of_width(unit(from)),
        _ => Carrier::new(from.dtype()?, to.dtype()?),
    };
    if destination.len() == 0 || (carrier.is_identity() && in_place(source, destination)) {
        return Ok(());
    }
    let own = Temporary::if_overlapping(source, destination)?;
    let source = own.as_ref().map_or(*source, |own| own.view());

    let mut nest = Nest::new(destination.dims(), |axis| {
        [destination.step(axis), source.broadcast_step(axis, destination.rank()), 0, 0]
    });
    let step = unit(to) as isize;
    nest.push_outer(Axis { len: to.size() / unit(to), steps: [step, step, 0, 0] });
    let origins = [destination.origin(), source.origin(), Ptr::NULL, Ptr::NULL];
    // SAFETY: the grid spans the two views, which are now apart.
    unsafe {
        let grid = Grid::new(nest, origins, [unit(to), unit(from), 0, 0]);
        match carrier.is_identity() {
            true => move_bytes(&grid, unit(to)),
            false => copy_tiles(&grid, carrier),
        }
    }
}

/// Copies elements of `width` bytes unchanged. A cell as wide as some element is transposed as one.
unsafe fn move_bytes(grid: &Grid, width: usize) -> Result<()> {
    // SAFETY: the caller's promise that the grid spans two views that are apart.
    unsafe {
        match grid.of_cells() {
            Some((grid, bytes @ (2 | 4 | 8))) if grid.is_plain_transpose(bytes) => move_bytes(&grid, bytes),
            Some((grid, bytes)) if cells::suits(&grid, bytes) => cells::transpose(&grid, bytes),
            _ if bands::suits(grid, width) => bands::transpose(grid, width),
            _ if far::suits(grid, width) => far::transpose(grid, width),
            _ => copy_tiles(grid, Carrier::of_width(width)),
        }
    }
}

unsafe fn copy_tiles(grid: &Grid, mut carrier: Carrier) -> Result<()> {
    carrier.caching = grid.caching();
    let (to, extent, widest) = (grid.plane(0), grid.extent(), carrier.widest());
    let capacity = match carrier.staged_width(grid.plane(1), to, extent) {
        Some(width) => (if grid.is_transposing() { Block::BYTES } else { STAGE_BYTES }) / width,
        None if !grid.is_transposing() => grid.direct_capacity(widest),
        // Short rows that follow each other are written best a few at a time.
        None if extent.cols * widest <= 512 && to.has_runs(widest, extent, true) => Block::BYTES / widest,
        None => (grid.count() / 8).clamp(Block::BYTES / widest, TRANSPOSE_BYTES / widest),
    };
    let in_block = Block::BYTES / widest / extent.cols;
    let strip = in_block.max(STRIP_ROWS.end).min(capacity / extent.cols);
    // Short rows share cache lines with their neighbours in the source, so a strip of each is copied in turn (`heads-4`).
    let tiles = match grid.interleaves(1) && in_block.min(strip) >= STRIP_ROWS.start && strip < extent.rows {
        true => grid.tiles_of(Extent { rows: even_part(extent.rows, strip), ..extent }, 1),
        false => grid.tiles(capacity),
    };
    pool::split(tiles.count(), grid.bytes(), |range| {
        // SAFETY: tiles lie within the views, and fit a block wherever one is needed.
        tiles.for_each(range, |[to, from, ..], extent| unsafe { carrier.carry(from, to, extent) });
        carrier.caching.fence();
        Ok(())
    })
}

/// Lists where `source`, broadcast to `dims`, has its elements: in row-major order from number `first` on, and
/// as distances in elements from the one at index zero. The host copies elements that hold references itself.
pub fn offsets(source: &View, dims: &[usize], first: usize, offsets: &mut [isize]) -> Result<()> {
    shape::check_broadcast_to(source.dims(), dims)?;
    let (count, end) = (shape::count(dims, isize::MAX as usize)?, first.saturating_add(offsets.len()));
    if end > count {
        return Err(Fault::Argument(format!("element {end} is outside shape {dims:?}")).into());
    }
    if !offsets.is_empty() {
        let size = source.item().size() as isize;
        let mut nest = Nest::new(dims, |axis| [source.broadcast_step(axis, dims.len()) / size]);
        nest.merge();
        let mut next = 0;
        nest.for_each(first..end, |[offset]| {
            offsets[next] = offset;
            next += 1;
        });
    }
    Ok(())
}
