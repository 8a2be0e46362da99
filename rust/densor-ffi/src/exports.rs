//! The exports. The API guard hashes this file's line numbers: after any edit, run `scripts/bindings`.
//!
//! Every pointer is null or valid for the call. A `shape` has room for a rank and 32 sizes.
#![allow(clippy::missing_safety_doc, clippy::undocumented_unsafe_blocks, reason = "one contract, stated above")]

use crate::descriptor::{
    self as read, ClampRun, Descriptor, OperandKind, Selector, give, give_shape, items, items_mut, with_selectors,
};
use crate::enums::{DType, MapOp, ReduceOp};
use crate::status::{Status, guard, guard_in_any_float_mode, last_message};
use densor::raw::npy::{self, Parsed};
use densor::raw::ops::index::Checks;
use densor::raw::ops::{axis, copy, index, map};
use densor::raw::{self, Fault, ViewMut};
use interoptopus::inventory::RustInventory;
use interoptopus::{extra_type, ffi, function};
use std::num::NonZeroUsize;

/// Everything that the generator writes C# for.
pub fn inventory() -> RustInventory {
    macro_rules! listing {
        ($($function:ident)+; $($name:ident)+) => {
            RustInventory::new()$(.register(function!($function)))+$(.register(extra_type!($name)))+
        };
    }
    listing!(
        densor_last_error densor_start densor_max_threads densor_set_max_threads densor_simd_level densor_panic
        densor_create densor_advise densor_check densor_overlap densor_copy densor_offsets densor_map_shape densor_map densor_try_clamp_run
        densor_index_shape densor_index densor_index_put densor_locate densor_reduce_shape densor_reduce
        densor_softmax densor_top_k_shape densor_top_k densor_npy_read_header densor_npy_write_header;
        DType MapOp ReduceOp OperandKind NpyHeader
    )
    .register(interoptopus::guard!(inventory))
    .validate()
}

/// Stores as much of the bytes as fits, and gives their full length.
unsafe fn give_bytes(bytes: &[u8], out: *mut u8, capacity: usize) -> usize {
    unsafe { give(out, &bytes[..bytes.len().min(capacity)]) }.map_or(0, |()| bytes.len())
}

/// The UTF-8 message of this thread's last failed call, and its full length.
#[ffi]
pub unsafe fn densor_last_error(text: *mut u8, capacity: usize) -> usize {
    unsafe { give_bytes(last_message().as_bytes(), text, capacity) }
}

/// Reads the environment variables. Comes before every other call.
#[ffi]
pub fn densor_start(cores: usize) -> Status {
    guard(|| raw::start(NonZeroUsize::new(cores)))
}

/// The most threads that a call uses.
#[ffi]
pub unsafe fn densor_max_threads(threads: *mut usize) -> Status {
    guard(|| unsafe { give(threads, &[densor::max_threads()?]) })
}

/// Sets the most threads that a call uses.
#[ffi]
pub fn densor_set_max_threads(threads: usize) -> Status {
    guard(|| densor::set_max_threads(NonZeroUsize::new(threads).ok_or_else(|| read::malformed("no threads"))?))
}

/// The name of the vector instructions in use.
#[ffi]
pub unsafe fn densor_simd_level(text: *mut u8, capacity: usize, length: *mut usize) -> Status {
    guard(|| unsafe { give(length, &[give_bytes(densor::simd_level()?.as_bytes(), text, capacity)]) })
}

/// Panics, for the test that a panic arrives as an exception: in the last part of a loop over so many bytes.
#[ffi]
pub fn densor_panic(bytes: usize) -> Status {
    guard(|| raw::split(64, bytes, |parts| if parts.end == 64 { panic!("a planted panic") } else { Ok(()) }))
}

/// Lays a shape out in a flat buffer: fills in the strides that follow the sizes in the layout, and gives the
/// element count. That is at most the limit, and equals the buffer's length unless that is negative.
#[ffi]
pub unsafe fn densor_create(
    layout: *mut isize,
    rank: usize,
    reverse_stride: bool,
    limit: usize,
    buffer_length: isize,
    length: *mut usize,
) -> Status {
    guard(|| unsafe {
        let dims = items(layout.cast::<usize>(), rank)?;
        let (needed, strides) = raw::dense_strides(dims, reverse_stride, limit)?;
        if let Some(len) = usize::try_from(buffer_length).ok().filter(|&len| len != needed) {
            return Err(Fault::BufferLength { shape: dims.to_vec(), needed, len }.into());
        }
        give(layout.wrapping_add(rank), &strides).and_then(|()| give(length, &[needed]))
    })
}

/// Tells the system that a large tensor has just been allocated.
#[ffi]
pub unsafe fn densor_advise(tensor: *const Descriptor) -> Status {
    guard(|| unsafe { read::view(tensor) }.map(|tensor| raw::advise_huge_pages(&tensor)))
}

/// Checks that a view stays in its buffer and, for a destination, that its elements are distinct.
#[ffi]
pub unsafe fn densor_check(view: *const Descriptor, destination: bool) -> Status {
    guard(|| unsafe {
        read::layout(view).and_then(|view| if destination { ViewMut::new(view).map(drop) } else { Ok(()) })
    })
}

/// Whether the address ranges of two views meet.
#[ffi]
pub unsafe fn densor_overlap(first: *const Descriptor, second: *const Descriptor, overlap: *mut bool) -> Status {
    guard(|| unsafe { give(overlap, &[raw::ranges_overlap(&read::view(first)?, &read::view(second)?)]) })
}

/// Copies with cast, broadcast and change of layout.
#[ffi]
pub unsafe fn densor_copy(source: *const Descriptor, destination: *const Descriptor) -> Status {
    guard(|| unsafe { copy::copy(&read::view(source)?, &read::view_mut(destination)?) })
}

/// Where a view, broadcast to the shape of another, has a range of its elements in row-major order.
#[ffi]
pub unsafe fn densor_offsets(
    view: *const Descriptor,
    like: *const Descriptor,
    first: usize,
    offsets: *mut isize,
    count: usize,
) -> Status {
    guard(|| unsafe {
        copy::offsets(&read::layout(view)?, read::layout(like)?.dims(), first, items_mut(offsets, count)?)
    })
}

/// Checks an element-wise operation for a result of a dtype, and gives its shape.
#[ffi]
pub unsafe fn densor_map_shape(
    map_op: u32,
    first: *const Descriptor,
    second: *const Descriptor,
    third: *const Descriptor,
    d_type: u32,
    shape: *mut usize,
) -> Status {
    guard(|| unsafe {
        let operands = [read::operand(first)?, read::operand(second)?, read::operand(third)?];
        give_shape(shape, &map::shape(MapOp::decode(map_op)?, &operands, DType::decode(d_type)?)?)
    })
}

/// Computes an element-wise operation.
#[ffi]
pub unsafe fn densor_map(
    map_op: u32,
    first: *const Descriptor,
    second: *const Descriptor,
    third: *const Descriptor,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe {
        let operands = [read::operand(first)?, read::operand(second)?, read::operand(third)?];
        map::run(MapOp::decode(map_op)?, &operands, &read::view_mut(destination)?)
    })
}

/// Clamps a short contiguous run to scalar bounds, if that needs no plan, and tells whether it did.
#[ffi]
pub unsafe fn densor_try_clamp_run(run: *const ClampRun, done: *mut bool) -> Status {
    guard_in_any_float_mode(|| unsafe {
        let it = &items(run, 1)?[0];
        let bounds = [read::scalar(it.min_d_type, it.min)?, read::scalar(it.max_d_type, it.max)?];
        let (dtype, present) = (DType::decode(it.d_type)?, !it.source.is_null() && !it.destination.is_null());
        give(done, &[present && map::try_clamp_run(dtype, it.source, it.destination, it.length, bounds)])
    })
}

/// The shape of what selectors pick. The tally takes counts that spare `densor_index` a pass over a mask.
#[ffi]
pub unsafe fn densor_index_shape(
    source: *const Descriptor,
    selectors: *const Selector,
    count: usize,
    shape: *mut usize,
    tally: *mut usize,
    tally_length: usize,
) -> Status {
    guard(|| unsafe {
        let tally = items_mut(tally, tally_length)?;
        with_selectors(selectors, count, |list| give_shape(shape, &index::shape(&read::layout(source)?, list, tally)?))
    })
}

/// Copies out what selectors pick. A destination that comes with the tally of its shape is fresh, and may be
/// left half-written by an error.
#[ffi]
pub unsafe fn densor_index(
    source: *const Descriptor,
    selectors: *const Selector,
    count: usize,
    destination: *const Descriptor,
    tally: *const usize,
    tally_length: usize,
) -> Status {
    guard(|| unsafe {
        let checks = if tally_length == 0 { Checks::First } else { Checks::AsUsed(items(tally, tally_length)?) };
        with_selectors(selectors, count, |list| {
            index::gather(&read::view(source)?, list, &read::view_mut(destination)?, checks)
        })
    })
}

/// Writes or adds values to what selectors pick.
#[ffi]
pub unsafe fn densor_index_put(
    target: *const Descriptor,
    selectors: *const Selector,
    count: usize,
    values: *const Descriptor,
    accumulate: bool,
) -> Status {
    guard(|| unsafe {
        with_selectors(selectors, count, |list| {
            index::put(&read::view_mut(target)?, list, &read::view(values)?, accumulate)
        })
    })
}

/// Writes the offset of each element that selectors pick to a fresh destination.
#[ffi]
pub unsafe fn densor_locate(
    source: *const Descriptor,
    selectors: *const Selector,
    count: usize,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe {
        with_selectors(selectors, count, |list| {
            index::locate(&read::layout(source)?, list, &read::view_mut(destination)?)
        })
    })
}

/// Checks a reduction for a result of a dtype, and gives its shape.
#[ffi]
pub unsafe fn densor_reduce_shape(
    reduce_op: u32,
    input: *const Descriptor,
    axis: isize,
    keep_dimension: bool,
    d_type: u32,
    shape: *mut usize,
) -> Status {
    guard(|| unsafe {
        let (op, asked) = (ReduceOp::decode(reduce_op)?, DType::decode(d_type)?);
        give_shape(shape, &axis::reduced_shape(op, &read::view(input)?, axis, keep_dimension, asked)?)
    })
}

/// Reduces an axis.
#[ffi]
pub unsafe fn densor_reduce(
    reduce_op: u32,
    input: *const Descriptor,
    axis: isize,
    keep_dimension: bool,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe {
        axis::reduce(
            ReduceOp::decode(reduce_op)?,
            &read::view(input)?,
            axis,
            keep_dimension,
            &read::view_mut(destination)?,
        )
    })
}

/// Computes a softmax along an axis.
#[ffi]
pub unsafe fn densor_softmax(input: *const Descriptor, axis: isize, destination: *const Descriptor) -> Status {
    guard(|| unsafe { axis::softmax(&read::view(input)?, axis, &read::view_mut(destination)?) })
}

/// Checks a top-k, and gives the shape of its two results.
#[ffi]
pub unsafe fn densor_top_k_shape(input: *const Descriptor, k: isize, axis: isize, shape: *mut usize) -> Status {
    guard(|| unsafe { give_shape(shape, &axis::top_k_shape(&read::view(input)?, k, axis)?) })
}

/// Finds the best elements along an axis.
#[ffi]
pub unsafe fn densor_top_k(
    input: *const Descriptor,
    k: isize,
    axis: isize,
    largest: bool,
    values: *const Descriptor,
    positions: *const Descriptor,
) -> Status {
    guard(|| unsafe {
        axis::top_k(&read::view(input)?, k, axis, largest, &read::view_mut(values)?, &read::view_mut(positions)?)
    })
}

/// What the start of a .npy file says.
#[ffi]
#[derive(Clone, Copy, Default)]
pub struct NpyHeader {
    /// If not zero, the header has at least this many bytes, and nothing else is known yet.
    pub needs: usize,
    pub d_type: u32,
    pub fortran_order: u8,
    pub big_endian: u8,
}

/// Reads a .npy header from the first bytes of a file.
#[ffi]
pub unsafe fn densor_npy_read_header(
    start: *const u8,
    length: usize,
    header: *mut NpyHeader,
    shape: *mut usize,
) -> Status {
    guard(|| unsafe {
        match npy::read_header(items(start, length)?)? {
            Parsed::Needs(needs) => give(header, &[NpyHeader { needs, ..NpyHeader::default() }]),
            Parsed::Header(it) => {
                let (fortran_order, big_endian) = (it.fortran_order.into(), it.big_endian.into());
                give(header, &[NpyHeader { needs: 0, d_type: DType::encode(it.dtype), fortran_order, big_endian }])?;
                give_shape(shape, &it.shape)
            }
        }
    })
}

/// The .npy header for a tensor's elements in row-major order, and its full length.
#[ffi]
pub unsafe fn densor_npy_write_header(
    tensor: *const Descriptor,
    bytes: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> Status {
    guard(|| unsafe {
        let view = read::view(tensor)?;
        give(length, &[give_bytes(&npy::write_header(view.item().dtype()?, view.dims())?, bytes, capacity)])
    })
}
