//! Arithmetic on shapes: element counts, dense layouts and broadcasting.

use super::error::{Error, Fault, Result};
use super::limits::{MAX_RANK, MAX_VISITS};
use arrayvec::ArrayVec;

/// The size of each axis.
pub type Shape = ArrayVec<usize, MAX_RANK>;

pub type Strides = ArrayVec<isize, MAX_RANK>;

/// Collects sizes into a shape, or refuses their number.
pub fn collect(sizes: impl Iterator<Item = usize> + Clone) -> Result<Shape> {
    match sizes.clone().count() {
        ..=MAX_RANK => Ok(sizes.collect()),
        rank => Err(Fault::Rank(rank).into()),
    }
}

/// The number of elements in a shape, which must be at most `limit`.
#[inline]
pub fn count(dims: &[usize], limit: usize) -> Result<usize> {
    // Saturating keeps a late zero effective.
    match dims.iter().fold(1, |len: usize, &dim| len.saturating_mul(dim)) {
        len if len <= limit => Ok(len),
        _ => Err(Fault::TooLarge { shape: dims.to_vec(), limit }.into()),
    }
}

/// Refuses a shape that would take hours to go through.
#[inline]
pub fn check_visits(dims: &[usize]) -> Result<()> {
    count(dims, MAX_VISITS).map(drop).map_err(|_| Fault::Visits(dims.to_vec()).into())
}

/// The element count and strides of a shape stored without gaps: row-major, or column-major if `reverse`.
/// A stride above `limit`, which only an empty shape can have, is given as 0.
pub fn dense_strides(dims: &[usize], reverse: bool, limit: usize) -> Result<(usize, Strides)> {
    if dims.len() > MAX_RANK {
        return Err(Fault::Rank(dims.len()).into());
    }
    let limit = limit.min(isize::MAX as usize);
    let len = count(dims, limit)?;
    let mut strides: Strides = dims.iter().map(|_| 0).collect();
    let mut stride = 1usize;
    for minor in 0..dims.len() {
        let axis = if reverse { minor } else { dims.len() - 1 - minor };
        strides[axis] = if stride <= limit { stride as isize } else { 0 };
        stride = stride.saturating_mul(dims[axis]);
    }
    Ok((len, strides))
}

/// Shape equality, without the call to `memcmp` that would dominate a small operation.
#[inline(always)]
pub fn same<T: Eq>(a: &[T], b: &[T]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b)
}

/// The shape that both broadcast to, if there is one.
pub fn broadcast(a: &[usize], b: &[usize]) -> Option<Shape> {
    let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let mut shape: Shape = long.iter().copied().collect();
    for (dim, &other) in shape.iter_mut().rev().zip(short.iter().rev()) {
        if *dim == 1 {
            *dim = other;
        } else if other != 1 && other != *dim {
            return None;
        }
    }
    Some(shape)
}

/// Gives `work` the shape that all of these broadcast to.
#[inline(always)]
pub fn with_broadcast<'a, T>(
    shapes: impl Iterator<Item = &'a [usize]> + Clone,
    work: impl FnOnce(&[usize]) -> Result<T>,
) -> Result<T> {
    let longest = shapes.clone().reduce(|a, b| if b.len() > a.len() { b } else { a }).unwrap_or(&[]);
    let own;
    work(if shapes.clone().all(|dims| broadcasts_to(dims, longest)) {
        longest
    } else {
        own = broadcast_all(&mut shapes.clone())?;
        &own
    })
}

fn broadcast_all(shapes: &mut dyn Iterator<Item = &[usize]>) -> Result<Shape> {
    let mut all = Shape::new();
    for dims in shapes {
        all = broadcast(&all, dims).ok_or_else(|| Fault::Broadcast(all.to_vec(), dims.to_vec()))?;
    }
    Ok(all)
}

#[inline(always)]
fn broadcasts_to(from: &[usize], to: &[usize]) -> bool {
    from.len() <= to.len() && from.iter().zip(&to[to.len() - from.len()..]).all(|(&from, &to)| from == to || from == 1)
}

#[inline]
pub fn check_broadcast_to(from: &[usize], to: &[usize]) -> Result<()> {
    #[cold]
    fn refuse(from: &[usize], to: &[usize]) -> Error {
        Fault::BroadcastTo { from: from.to_vec(), to: to.to_vec() }.into()
    }
    if broadcasts_to(from, to) { Ok(()) } else { Err(refuse(from, to)) }
}

#[inline]
pub fn check_destination(destination: &[usize], result: &[usize]) -> Result<()> {
    #[cold]
    fn refuse(destination: &[usize], result: &[usize]) -> Error {
        Fault::DestinationShape { destination: destination.to_vec(), result: result.to_vec() }.into()
    }
    if same(destination, result) { Ok(()) } else { Err(refuse(destination, result)) }
}

/// A shape with `axis` resized, or dropped.
pub fn resized(dims: &[usize], axis: usize, size: Option<usize>) -> Shape {
    dims.iter().enumerate().filter_map(|(i, &dim)| if i == axis { size } else { Some(dim) }).collect()
}
