//! The plain structs that describe borrowed memory, and their checks.

use crate::codes::dtype;
use arrayvec::ArrayVec;
use densor::raw::{Buffer, Fault, Item, Layout, MAX_RANK, Scalar, Shape, View, ViewMut};
use densor::{Error, Operand, Result};
use interoptopus::ffi;
use std::slice;

/// What a descriptor stands for.
#[ffi]
#[derive(Clone, Copy)]
pub enum OperandKind {
    Absent = 0,
    Scalar = 1,
    Tensor = 2,
}

/// A tensor in pinned memory, a scalar, or nothing.
#[ffi]
#[derive(Clone, Copy)]
pub struct Descriptor {
    /// The buffer's first element. Null if it is empty, or if its elements hold references.
    pub data: *mut u8,
    /// The size of each axis, then the stride of each, in elements.
    pub layout: *const isize,
    /// Elements in the buffer.
    pub length: usize,
    /// A tensor: where in the buffer the element at index zero is. A scalar: its bytes.
    pub offset: i64,
    /// Bytes in an element.
    pub element_size: u32,
    pub rank: u32,
    pub d_type: u32,
    pub operand_kind: u32,
}

/// One of a list of tensors.
#[ffi]
#[derive(Clone, Copy)]
pub struct ListedTensor {
    pub pinned: Descriptor,
}

/// A tensor of positions or a mask, and the axis that it indexes.
#[ffi]
#[derive(Clone, Copy)]
pub struct Selector {
    pub index: Descriptor,
    pub axis: u32,
    /// The axis as the user counted it, for messages.
    pub label: u32,
}

#[cold]
pub fn malformed(cause: &str) -> Error {
    Fault::Argument(format!("malformed call: {cause}")).into()
}

/// # Safety
/// `data` is null, or valid for `len` items for `'a`.
#[inline]
pub unsafe fn items<'a, T>(data: *const T, len: usize) -> Result<&'a [T]> {
    match len {
        0 => Ok(&[]),
        _ if data.is_null() || !data.is_aligned() => Err(malformed("a null or misaligned pointer")),
        // SAFETY: the caller's promise.
        _ => Ok(unsafe { slice::from_raw_parts(data, len) }),
    }
}

/// # Safety
/// `data` is null, or valid for `len` items for `'a` and used by nobody else.
#[inline(always)]
pub unsafe fn items_mut<'a, T>(data: *mut T, len: usize) -> Result<&'a mut [T]> {
    // SAFETY: the caller's promise.
    unsafe { Ok(if items(data, len)?.is_empty() { &mut [] } else { slice::from_raw_parts_mut(data, len) }) }
}

/// Stores `values` at `out`.
///
/// # Safety
/// As [`items_mut`].
#[inline(always)]
pub unsafe fn give<T: Copy>(out: *mut T, values: &[T]) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe { items_mut(out, values.len()) }.map(|out| out.copy_from_slice(values))
}

/// Stores as much of the bytes as fits, and gives their full length.
///
/// # Safety
/// As [`items_mut`].
pub unsafe fn give_bytes(bytes: &[u8], out: *mut u8, capacity: usize) -> usize {
    // SAFETY: the caller's promise.
    unsafe { give(out, &bytes[..bytes.len().min(capacity)]) }.map_or(0, |()| bytes.len())
}

/// A shape that a user gave.
///
/// # Safety
/// As [`items`].
pub unsafe fn shape(sizes: *const i32, rank: usize) -> Result<Shape> {
    if rank > MAX_RANK {
        return Err(Fault::Rank(rank).into());
    }
    // SAFETY: the caller's promise.
    let sizes = unsafe { items(sizes, rank) }?;
    sizes.iter().map(|&size| usize::try_from(size).map_err(|_| malformed("a negative size"))).collect()
}

/// The type of a descriptor's elements.
#[inline(always)]
pub fn item(it: &Descriptor) -> Result<Item> {
    let size = it.element_size as usize;
    let item = if it.d_type == 0 { Item::Bytes(size) } else { Item::Number(dtype(it.d_type)?) };
    if it.operand_kind != OperandKind::Tensor as u32 || item.size() != size {
        return Err(malformed("a descriptor that is no tensor, or has the wrong element size"));
    }
    Ok(item)
}

// Each of these needs a pointer that is null or to a descriptor whose own pointers are valid for the call.

/// A tensor whose elements may be out of reach.
#[inline(always)]
pub unsafe fn layout<'a>(descriptor: *const Descriptor) -> Result<(Layout<'a>, Item)> {
    // SAFETY: the caller's promise.
    let (it, layout, item) = unsafe { parts(descriptor) }?;
    layout.check_within(it.offset as isize, it.length, item.size()).map(|()| (layout, item))
}

#[inline(always)]
unsafe fn parts<'a>(descriptor: *const Descriptor) -> Result<(&'a Descriptor, Layout<'a>, Item)> {
    // SAFETY: the caller's promise.
    unsafe {
        let it = &items(descriptor, 1)?[0];
        let (rank, item) = (it.rank as usize, item(it)?);
        Ok((it, Layout::new(items(it.layout.cast(), rank)?, &items(it.layout, 2 * rank)?[rank..])?, item))
    }
}

#[inline(always)]
pub unsafe fn view<'a>(descriptor: *const Descriptor) -> Result<View<'a>> {
    // SAFETY: the caller's promise.
    unsafe {
        let (it, layout, item) = parts(descriptor)?;
        if it.data.is_null() && it.length != 0 {
            return Err(Fault::NotNumeric("elements that hold references".into()).into());
        }
        View::new(Buffer { data: it.data, len: it.length, item }, it.offset as isize, layout)
    }
}

/// What `read` makes of a descriptor, unless that is absent.
#[inline(always)]
pub unsafe fn optional<T>(
    descriptor: *const Descriptor,
    read: unsafe fn(*const Descriptor) -> Result<T>,
) -> Result<Option<T>> {
    // SAFETY: the caller's promise.
    unsafe {
        (items(descriptor, 1)?[0].operand_kind != OperandKind::Absent as u32).then(|| read(descriptor)).transpose()
    }
}

#[inline(always)]
pub unsafe fn view_mut<'a>(descriptor: *const Descriptor) -> Result<ViewMut<'a>> {
    // SAFETY: the caller's promise.
    unsafe { ViewMut::new(view(descriptor)?) }
}

#[inline(always)]
pub unsafe fn operand<'a>(descriptor: *const Descriptor) -> Result<Operand<'a>> {
    // SAFETY: the caller's promise.
    unsafe {
        let it = &items(descriptor, 1)?[0];
        Ok(match it.operand_kind {
            kind if kind == OperandKind::Absent as u32 => Operand::NONE,
            kind if kind == OperandKind::Scalar as u32 => {
                Operand::scalar(Scalar::from_bits(dtype(it.d_type)?, it.offset as u64))
            }
            _ => Operand::tensor(view(descriptor)?),
        })
    }
}

/// The tensors of a list.
pub unsafe fn views<'a>(list: *const ListedTensor, count: usize) -> Result<Vec<View<'a>>> {
    let mut views = densor::raw::try_with_capacity(count)?;
    // SAFETY: the caller's promise.
    unsafe {
        for tensor in items(list, count)? {
            views.push(view(&tensor.pinned)?);
        }
    }
    Ok(views)
}

/// Lends `work` the checked selectors, whose list is too large to return cheaply.
#[inline(always)]
pub unsafe fn with_selectors(
    list: *const Selector,
    count: usize,
    work: impl FnOnce(&[densor::Selector]) -> Result<()>,
) -> Result<()> {
    if count > MAX_RANK {
        return Err(Fault::Rank(count).into());
    }
    let mut selectors = ArrayVec::<_, MAX_RANK>::new();
    // SAFETY: the caller's promise.
    unsafe {
        for it in items(list, count)? {
            selectors.push(densor::Selector::new(it.axis as usize, it.label as usize, view(&it.index)?));
        }
    }
    work(&selectors)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bad_descriptors_are_refused() {
        let (mut data, sizes) = ([0f32; 6], [2, 3, 3, 1]);
        let good = Descriptor {
            data: data.as_mut_ptr().cast(),
            layout: sizes.as_ptr(),
            length: 6,
            offset: 0,
            element_size: 4,
            rank: 2,
            d_type: crate::codes::code_of(densor::raw::DType::F32),
            operand_kind: OperandKind::Tensor as u32,
        };
        let (negative, backwards, huge, deep) = ([-2, 3, 3, 1], [2, 3, -3, 1], [2, 3, isize::MAX, 1], [1; 66]);
        let bad = [
            Descriptor { data: std::ptr::null_mut(), ..good },
            Descriptor { layout: std::ptr::null(), ..good },
            Descriptor { length: 5, ..good },
            Descriptor { length: usize::MAX, ..good },
            Descriptor { offset: 1, ..good },
            Descriptor { offset: i64::MIN, ..good },
            Descriptor { element_size: 2, ..good },
            Descriptor { element_size: 0, d_type: 0, ..good },
            Descriptor { d_type: 14, ..good },
            Descriptor { operand_kind: 3, ..good },
            Descriptor { layout: negative.as_ptr(), ..good },
            Descriptor { layout: backwards.as_ptr(), ..good },
            Descriptor { layout: huge.as_ptr(), ..good },
            Descriptor { layout: deep.as_ptr(), rank: 33, ..good },
        ];
        // SAFETY: every pointer is null or valid.
        unsafe {
            assert_eq!(view(&good).unwrap().dims(), [2, 3]);
            assert!(view(std::ptr::null()).is_err());
            for (number, descriptor) in bad.iter().enumerate() {
                assert!(view(descriptor).is_err(), "descriptor {number}");
            }
        }
    }
}
