//! A tensor for a kernel to work on: a random layout, in a buffer with no byte to spare after it.

use super::model::{self, Bits, Value};
use crate::layout::Layout;
use crate::memory::{Allocator, Buffer, Item, Output, View, ViewMut};
use crate::types::{DType, Result};
use fastrand::Rng;
use ndarray::{ArrayD, Dimension};
use std::cell::{Cell, OnceCell};

pub struct TestTensor {
    bytes: Box<[Cell<u8>]>,
    initial: Vec<u8>,
    /// Bytes before the first element, which misalign it.
    skew: usize,
    pub item: Item,
    pub dims: Vec<usize>,
    pub strides: Vec<isize>,
    offset: isize,
    starts: OnceCell<Vec<usize>>,
}

impl Allocator for TestTensor {
    fn allocate(&self, dims: &[usize]) -> Result<ViewMut<'_>> {
        assert_eq!(dims, self.dims);
        Ok(self.view_mut())
    }
}

/// Overwrites an input while the result is made, as another thread could between the count and the second pass.
pub struct Meddling<'a> {
    pub result: &'a TestTensor,
    pub input: &'a TestTensor,
    pub changed: &'a TestTensor,
}

impl Allocator for Meddling<'_> {
    fn allocate(&self, dims: &[usize]) -> Result<ViewMut<'_>> {
        crate::engine::copy(&self.changed.view(), &self.input.view_mut())?;
        self.result.allocate(dims)
    }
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
        let bytes: Box<[_]> = cells(vec![0; self.initial.len() + 4096]);
        let first = bytes.as_ptr().addr() + self.skew + self.offset as usize * self.item.size();
        let gap = (other.view().origin().0.addr() + distance).wrapping_sub(first) % 4096;
        self.initial = [&vec![0xa5; gap], &self.initial[..], &vec![0xa5; 4096 - gap]].concat();
        (self.bytes, self.skew, self.starts) = (bytes, self.skew + gap, OnceCell::new());
        self.reset();
        self
    }

    pub fn with(mut self, elements: &ArrayD<Bits>) -> Self {
        let (size, mut bytes) = (self.item.size(), self.initial.clone());
        for (&start, element) in self.starts().iter().zip(elements.as_standard_layout().as_slice().unwrap()) {
            bytes[start..start + size].copy_from_slice(&element.to_le_bytes()[..size]);
        }
        self.initial = bytes;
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
        // A long buffer repeats after a prime number of elements, which no stride or tile shares.
        (0..len.min(10_007))
            .for_each(|_| initial.extend_from_slice(&palette[rng.usize(..palette.len())][..item.size()]));
        while initial.len() < skew + len * item.size() {
            initial.extend_from_within(skew..initial.len().min(2 * skew + len * item.size() - initial.len()));
        }
        let bytes = cells(initial.clone());
        Self { bytes, initial, skew, item, dims: dims.to_vec(), strides, offset, starts: OnceCell::new() }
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

    pub fn destination(&self) -> Output<'_> {
        self.view_mut().into()
    }

    /// Stands for a tensor that the host makes. It must have the result's shape.
    pub fn as_new(&self) -> Output<'_> {
        Output::New(self.item, self)
    }

    pub fn dtype(&self) -> DType {
        self.item.dtype().unwrap()
    }

    /// Where each element starts, in row-major order.
    fn starts(&self) -> &[usize] {
        self.starts.get_or_init(|| {
            let size = self.item.size();
            self.dims.iter().zip(&self.strides).fold(
                vec![self.skew + self.offset as usize * size],
                |starts, (&dim, stride)| {
                    let mut finer = Vec::with_capacity(starts.len() * dim);
                    for start in starts {
                        finer.extend((0..dim as isize).map(|i| start.wrapping_add_signed(i * stride * size as isize)));
                    }
                    finer
                },
            )
        })
    }

    /// A copy of the buffer as it is now.
    fn now(&self) -> Vec<u8> {
        // SAFETY: a cell is its byte, and nothing writes meanwhile.
        unsafe { std::slice::from_raw_parts(self.bytes.as_ptr().cast::<u8>(), self.bytes.len()) }.to_vec()
    }

    #[inline(always)]
    fn element(&self, bytes: &[u8], start: usize) -> Bits {
        let mut element = [0; 16];
        match self.item.size() {
            1 => return bytes[start].into(),
            2 => element[..2].copy_from_slice(&bytes[start..start + 2]),
            4 => element[..4].copy_from_slice(&bytes[start..start + 4]),
            8 => element[..8].copy_from_slice(&bytes[start..start + 8]),
            size => element[..size].copy_from_slice(&bytes[start..start + size]),
        }
        Bits::from_le_bytes(element)
    }

    /// The elements as they are now.
    pub fn elements(&self) -> ArrayD<Bits> {
        let now = self.now();
        ArrayD::from_shape_vec(&self.dims[..], self.starts().iter().map(|&at| self.element(&now, at)).collect())
            .unwrap()
    }

    pub fn values(&self) -> ArrayD<Value> {
        let dtype = self.dtype();
        self.elements().mapv(|bits| model::value(dtype, bits))
    }

    pub fn reset(&self) {
        // SAFETY: the lengths are equal, and cells may be written.
        unsafe { self.initial.as_ptr().copy_to_nonoverlapping(self.bytes.as_ptr().cast_mut().cast(), self.bytes.len()) }
    }

    /// Asserts that the elements are `expected`, any NaN for any other, and that no other byte changed. Then undoes the change.
    pub fn check(&self, expected: &ArrayD<Bits>) {
        assert_eq!(self.dims, expected.shape());
        let (now, size, in_order) = (self.now(), self.item.size(), expected.as_standard_layout());
        let is_nan = |bits| self.item.dtype().is_ok_and(|dtype| model::value(dtype, bits).is_nan());
        for (number, (&start, &wanted)) in self.starts().iter().zip(in_order.as_slice().unwrap()).enumerate() {
            let bits = self.element(&now, start);
            if bits != wanted && !(is_nan(bits) && is_nan(wanted)) {
                let (index, strides) = (expected.indexed_iter().nth(number).unwrap().0, &self.strides);
                panic!("{} with strides {strides:?} has {bits:x} at {:?}, not {wanted:x}", self.item, index.slice());
            }
        }
        let (mut undone, dense) =
            (now, self.starts().len() * size + self.skew == self.initial.len() && !self.strides.contains(&0));
        if dense {
            undone[self.skew..].copy_from_slice(&self.initial[self.skew..]);
        } else {
            self.starts().iter().for_each(|&at| undone[at..at + size].copy_from_slice(&self.initial[at..at + size]));
        }
        assert!(undone == self.initial, "a byte outside the view changed");
        self.reset();
    }
}

fn cells(bytes: Vec<u8>) -> Box<[Cell<u8>]> {
    // SAFETY: a cell is its byte.
    unsafe { Box::from_raw(Box::into_raw(bytes.into_boxed_slice()) as *mut [Cell<u8>]) }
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
