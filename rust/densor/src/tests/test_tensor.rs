//! A tensor for a kernel to work on: a random layout, in a buffer with no byte to spare after it.

use super::model::{self, Bits, Value};
use crate::layout::Layout;
use crate::memory::{Buffer, Item, View, ViewMut};
use crate::types::DType;
use fastrand::Rng;
use ndarray::{ArrayD, Dimension};
use std::cell::Cell;

pub struct TestTensor {
    bytes: Box<[Cell<u8>]>,
    initial: Vec<u8>,
    /// Bytes before the first element, which misalign it.
    skew: usize,
    pub item: Item,
    pub dims: Vec<usize>,
    pub strides: Vec<isize>,
    offset: isize,
}

impl TestTensor {
    /// Random elements in any layout, which may repeat them.
    pub fn input(rng: &mut Rng, item: Item, dims: &[usize]) -> Self {
        let mut strides = random_strides(rng, dims);
        strides.iter_mut().filter(|_| rng.u8(..12) == 0).for_each(|stride| *stride = 0);
        Self::laid_out(rng, item, dims, strides)
    }

    pub fn output(rng: &mut Rng, item: Item, dims: &[usize]) -> Self {
        let strides = random_strides(rng, dims);
        Self::laid_out(rng, item, dims, strides)
    }

    pub fn holding(rng: &mut Rng, dtype: DType, elements: &ArrayD<Bits>) -> Self {
        Self::output(rng, Item::Number(dtype), elements.shape()).with(elements)
    }

    /// Holds these elements in row-major order, without gaps.
    pub fn contiguous(rng: &mut Rng, dtype: DType, elements: &ArrayD<Bits>) -> Self {
        Self::row_major(rng, Item::Number(dtype), elements.shape()).with(elements)
    }

    pub fn row_major(rng: &mut Rng, item: Item, dims: &[usize]) -> Self {
        let strides = (1..=dims.len()).map(|after| dims[after..].iter().product::<usize>() as isize).collect();
        Self::laid_out(rng, item, dims, strides)
    }

    /// Moves the first element to so many bytes past `other`'s, modulo 4 KiB. That leaves bytes to spare.
    pub fn placed(mut self, other: &Self, distance: usize) -> Self {
        let bytes: Box<[_]> = vec![Cell::new(0); self.initial.len() + 4096].into();
        let first = bytes.as_ptr().addr() + self.skew + self.offset as usize * self.item.size();
        let gap = (other.view().origin().0.addr() + distance).wrapping_sub(first) % 4096;
        self.initial = [&vec![0xa5; gap], &self.initial[..], &vec![0xa5; 4096 - gap]].concat();
        (self.bytes, self.skew) = (bytes, self.skew + gap);
        self.reset();
        self
    }

    fn with(mut self, elements: &ArrayD<Bits>) -> Self {
        self.initial = self.bytes_with(elements);
        self.reset();
        self
    }

    pub fn laid_out(rng: &mut Rng, item: Item, dims: &[usize], strides: Vec<isize>) -> Self {
        let extents = || dims.iter().zip(&strides).map(|(&dim, stride)| stride * (dim as isize - 1).max(0));
        let (offset, skew) =
            (-extents().filter(|&extent| extent < 0).sum::<isize>(), rng.usize(..4) / 3 * rng.usize(..8));
        let len = 1 + extents().map(isize::unsigned_abs).sum::<usize>();
        let palette: Vec<_> = (0..rng.usize(3..200)).map(|_| random_element(rng, item).to_le_bytes()).collect();
        let mut initial = vec![0; skew];
        (0..len).for_each(|_| initial.extend_from_slice(&palette[rng.usize(..palette.len())][..item.size()]));
        let bytes = initial.iter().copied().map(Cell::new).collect();
        Self { bytes, initial, skew, item, dims: dims.to_vec(), strides, offset }
    }

    pub fn view(&self) -> View<'_> {
        let data = self.bytes[self.skew..].as_ptr().cast_mut().cast();
        let buffer = Buffer { data, len: (self.bytes.len() - self.skew) / self.item.size(), item: self.item };
        // SAFETY: the buffer is ours, and made of cells.
        unsafe { View::new(buffer, self.offset, Layout::new(&self.dims, &self.strides).unwrap()) }.unwrap()
    }

    pub fn view_mut(&self) -> ViewMut<'_> {
        // SAFETY: as in `view`.
        unsafe { ViewMut::new(self.view()) }.unwrap()
    }

    pub fn dtype(&self) -> DType {
        self.item.dtype().unwrap()
    }

    /// Where each element starts, in row-major order.
    fn starts(&self) -> Vec<usize> {
        let along = |starts: Vec<isize>, (&dim, &stride): (&usize, &isize)| {
            starts.iter().flat_map(|start| (0..dim as isize).map(move |i| start + i * stride)).collect()
        };
        let starts = self.dims.iter().zip(&self.strides).fold(vec![self.offset], along);
        starts.into_iter().map(|start| self.skew + start as usize * self.item.size()).collect()
    }

    /// The elements as they are now.
    pub fn elements(&self) -> ArrayD<Bits> {
        let element = |start: usize| {
            self.bytes[start..start + self.item.size()]
                .iter()
                .rev()
                .fold(0, |bits, byte| bits << 8 | Bits::from(byte.get()))
        };
        ArrayD::from_shape_vec(&self.dims[..], self.starts().into_iter().map(element).collect()).unwrap()
    }

    pub fn values(&self) -> ArrayD<Value> {
        self.elements().mapv(|bits| model::value(self.dtype(), bits))
    }

    fn bytes_with(&self, elements: &ArrayD<Bits>) -> Vec<u8> {
        let mut bytes = self.initial.clone();
        for (start, element) in self.starts().into_iter().zip(elements) {
            bytes[start..start + self.item.size()].copy_from_slice(&element.to_le_bytes()[..self.item.size()]);
        }
        bytes
    }

    fn reset(&self) {
        self.bytes.iter().zip(&self.initial).for_each(|(byte, &initial)| byte.set(initial));
    }

    /// Asserts that the elements are `expected`, any NaN for any other, and that no other byte changed. Then undoes the change.
    pub fn check(&self, expected: &ArrayD<Bits>) {
        let found = self.elements();
        assert_eq!(found.shape(), expected.shape());
        let is_nan = |bits| self.item.dtype().is_ok_and(|dtype| model::value(dtype, bits).is_nan());
        if let Some(at) = found.iter().zip(expected).position(|(&a, &b)| a != b && !(is_nan(a) && is_nan(b))) {
            let (index, bits) = found.indexed_iter().nth(at).unwrap();
            let (item, strides) = (self.item, &self.strides);
            panic!("{item} with strides {strides:?} has {bits:x} at {:?}, not {:x}", index.slice(), expected[&index]);
        }
        assert!(self.bytes.iter().map(Cell::get).eq(self.bytes_with(&found)), "a byte outside the view changed");
        self.reset();
    }
}

/// Dense in row-major order, in another order, or with gaps and reversed axes too.
fn random_strides(rng: &mut Rng, dims: &[usize]) -> Vec<isize> {
    let mut order: Vec<_> = (0..dims.len()).rev().collect();
    let wildness = rng.u8(..4);
    if wildness >= 2 {
        rng.shuffle(&mut order);
    }
    let (mut strides, mut stride) = (vec![0; dims.len()], 1);
    for axis in order {
        let rough = wildness % 2 == 1 && rng.bool();
        stride += if rough { rng.isize(0..3) } else { 0 };
        strides[axis] = if rough && rng.bool() { -stride } else { stride };
        stride *= dims[axis].max(1) as isize;
    }
    strides
}

pub fn random_element(rng: &mut Rng, item: Item) -> Bits {
    let any = rng.u128(..) >> (128 - 8 * item.size());
    let limit = 2f64.powi([7, 8, 15, 16, 31, 32, 63, 64][rng.usize(..8)]);
    let value = match rng.u8(..8) {
        0 => [f64::NAN, f64::INFINITY, 0.0, 0.0, limit, limit - 1.0, limit - 0.5][rng.usize(..7)],
        1..3 => return any,
        _ => rng.u8(..24) as f64 / 2.0,
    };
    item.dtype().map_or(any, |dtype| Value::Float(if rng.bool() { value } else { -value }).bits(dtype))
}
