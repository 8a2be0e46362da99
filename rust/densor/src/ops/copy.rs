//! Copies with cast, broadcast and change of layout, in one pass.

use crate::dtype::DType;
use crate::engine::carrier::{Block, Carrier, stream_rows};
use crate::engine::grid::Grid;
use crate::engine::nest::{Axis, Nest};
use crate::error::{Fault, Result};
use crate::overlap::{Temporary, in_place};
use crate::runtime::pool;
use crate::shape;
use crate::simd;
use crate::tuning::{DIRECT_BYTES, STAGE_BYTES};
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
    unsafe { copy_tiles(&Grid::new(nest, origins, [unit(to), unit(from), 0, 0]), &carrier, unit(to)) }
}

unsafe fn copy_tiles(grid: &Grid, carrier: &Carrier, width: usize) -> Result<()> {
    let (streams, flat) = (grid.streams(), grid.is_flat());
    let direct = match streams {
        true => carrier.is_direct(grid.plane(1), grid.extent(), flat),
        false => carrier.carries_directly(grid.plane(1), grid.plane(0), grid.extent()),
    };
    let bytes = match grid.is_transposing() {
        true => Block::BYTES,
        false if direct && (carrier.is_identity() || grid.rows.len == 1) => DIRECT_BYTES,
        false => STAGE_BYTES,
    };
    let tiles = grid.tiles(bytes / carrier.widest());
    pool::split(tiles.count(), grid.bytes(), |range| {
        let mut block = Block::new();
        let block = block.address();
        // SAFETY: tiles lie within the views, and fit a block wherever one is needed.
        tiles.for_each(range, |[to, from, ..], extent| unsafe {
            if streams {
                stream_rows(carrier.fetch(from, extent, flat, block), to, extent, width);
            } else {
                carrier.carry(from, to, extent);
            }
        });
        if streams {
            simd::stream_fence();
        }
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
