//! The `k` greatest or least elements of each line, best first. Ties go to the lower position, and NaN is greatest.
//!
//! Candidates collect in a buffer of about `2k`. When it fills, the best `k` stay, and the worst of those
//! becomes a bar that nearly all later elements fail, a vector at a time. That is linear on any input.

use super::fold::BLOCK;
use super::lines::{Lines, Panel};
use crate::dtype::{DType, with_type};
use crate::engine::carrier::{Block, Carrier};
use crate::engine::nest::parts;
use crate::engine::tile::{Extent, Plane, TileCopy};
use crate::error::{Fault, Result, try_with_capacity};
use crate::number::Number;
use crate::ops::map::{check_not_bool, check_result};
use crate::overlap::{Temporary, ranges_overlap};
use crate::runtime::pool;
use crate::scalar::bits_of;
use crate::shape::{self, Shape};
use crate::simd::{self, Isa, Kernel};
use crate::view::{Ptr, View, ViewMut};
use std::marker::PhantomData;
use std::mem::offset_of;
use std::ops::Range;

/// Elements that are held against the bar at a time.
const LANES: usize = 64;

/// The shape of both results, or the error that [`top_k`] would give.
pub fn top_k_shape(input: &View, k: isize, axis: isize) -> Result<Shape> {
    check_not_bool("TopK", input.dtype()?)?;
    let (axis, size) = super::resolve(input, axis)?;
    // A result of rank 0 has no way to be empty.
    match usize::try_from(k) {
        Ok(0) if input.rank() == 0 => {
            Err(Fault::Argument("k is 0, but must be 1 for a tensor of rank 0".into()).into())
        }
        Ok(k) if k <= size => Ok(super::resized(input, axis, Some(k))),
        _ => Err(Fault::TopK { k, axis, size }.into()),
    }
}

/// Writes the values and their positions. Either may overlap the input, but not the other.
pub fn top_k(input: &View, k: isize, axis: isize, largest: bool, values: &ViewMut, positions: &ViewMut) -> Result<()> {
    let (shape, dtype) = (top_k_shape(input, k, axis)?, input.dtype()?);
    check_result("TopK", dtype, values.dtype()?)?;
    check_result("TopK's positions", DType::I64, positions.dtype()?)?;
    shape::check_destination(values.dims(), &shape)?;
    shape::check_destination(positions.dims(), &shape)?;
    if ranges_overlap(values, positions) {
        return Err(Fault::Argument("the destinations for values and positions overlap".into()).into());
    }
    if values.len() == 0 {
        return Ok(());
    }
    let own = Temporary::if_overlapping(input, if ranges_overlap(input, values) { values } else { positions })?;
    let input = own.as_ref().map_or(*input, |own| own.view());
    let mut lines = Lines::new(&input, super::resolve(&input, axis)?.0, &[values, positions]);
    lines.across = false;

    // SAFETY: a `Sift`'s caller vouches for the elements.
    let sift: Sift = with_type!(dtype, T => |best, elements, range| unsafe {
        match best.largest {
            true => simd::dispatch(Sifter::<T, true>(best, elements, range, PhantomData)),
            false => simd::dispatch(Sifter::<T, false>(best, elements, range, PhantomData)),
        }
    });
    let (k, read, panels) = (k as usize, Carrier::new(dtype, dtype), lines.panels(dtype.size(), false));
    pool::split(panels.count(), lines.bytes().saturating_mul(4), |range| {
        let room = (2 * k).max(k + 8).min(lines.along.len + 1);
        let mut best = Candidates { list: try_with_capacity(room)?, k, room, largest, bar: None };
        panels.for_each(range, &mut |panel| {
            for line in 0..panel.lines {
                let starts = std::array::from_fn(|i| panel.starts[i].step(line, lines.side.steps[i]));
                // SAFETY: `sift` and `read` are for the input's dtype, and the outputs are apart from it.
                unsafe { best.select(&lines, Panel { starts, lines: 1 }, &read, sift) };
            }
        });
        Ok(())
    })
}

/// Offers the contiguous elements at a range of positions.
type Sift = unsafe fn(&mut Candidates, Ptr, Range<usize>);

#[derive(Clone, Copy)]
struct Candidate {
    /// Lower is better.
    key: u64,
    position: usize,
    bits: u64,
}

impl Candidate {
    fn order(&self) -> u128 {
        u128::from(self.key) << 64 | self.position as u128
    }
}

struct Candidates {
    list: Vec<Candidate>,
    k: usize,
    room: usize,
    largest: bool,
    /// The bits of a value that `k` earlier elements equal or beat.
    bar: Option<u64>,
}

impl Candidates {
    #[inline(never)]
    fn keep_best(&mut self) {
        self.bar = Some(self.list.select_nth_unstable_by_key(self.k - 1, Candidate::order).1.bits);
        self.list.truncate(self.k);
    }

    unsafe fn select(&mut self, lines: &Lines, line: Panel, read: &Carrier, sift: Sift) {
        self.list.clear();
        self.bar = None;
        let mut block = Block::new();
        // SAFETY: pieces lie in the input and fit a block; each output's line has `k` elements.
        unsafe {
            for range in parts(0..lines.along.len, BLOCK) {
                sift(self, lines.fetch(read, line, range.clone(), block.address()).at, range);
            }
            self.list.sort_unstable_by_key(Candidate::order);
            let fields = [(1, offset_of!(Candidate, bits), read.widest()), (2, offset_of!(Candidate, position), 8)];
            for (output, field, width) in fields {
                let first = Ptr::of(self.list[..self.k].as_ptr()).skip::<u8>(field);
                let from = Plane::line(first, size_of::<Candidate>() as isize);
                let to = Plane::line(line.starts[output], lines.along.steps[output]);
                TileCopy { from, to, extent: Extent::row(self.k) }.run(width);
            }
        }
    }
}

/// An integer in the order of the values, with NaN last and one zero.
#[inline(always)]
fn key<T: Number>(x: T) -> u64 {
    const SIGN: u64 = 1 << 63;
    match T::DTYPE {
        _ if x.is_nan() => u64::MAX,
        DType::U64 => x.cast(),
        dtype if dtype.is_float() => {
            let bits = (x.cast::<f64>() + 0.0).to_bits();
            bits ^ ((bits as i64 >> 63) as u64 | SIGN)
        }
        _ => x.cast::<i64>() as u64 ^ SIGN,
    }
}

struct Sifter<'a, T, const LARGEST: bool>(&'a mut Candidates, Ptr, Range<usize>, PhantomData<T>);

impl<T: Number, const LARGEST: bool> Kernel for Sifter<'_, T, LARGEST> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let Self(best, elements, range, _) = self;
        let above = |a: T, b: T| !(a.less_or_equal(b) | b.is_nan());
        let clears = |x: T, bar: T| if LARGEST { above(x, bar) } else { above(bar, x) };
        let mut next = 0;
        while next < range.len() {
            // The last window ends with the range, and overlaps the one before.
            let start = next.min(range.len().saturating_sub(LANES));
            let len = (range.len() - start).min(LANES);
            // SAFETY: every bit pattern is a number, and reads stay within the range.
            unsafe {
                let element = |at: usize| elements.skip::<T>(at).read::<T>();
                let window = match best.bar.map(|bits| Ptr::of(&bits).read::<T>()) {
                    Some(bar) if LARGEST && bar.is_nan() => return,
                    Some(bar) if len == LANES && !bar.is_nan() => {
                        let mut cleared = [0u8; LANES];
                        for (lane, flag) in cleared.iter_mut().enumerate() {
                            let x = element(start + lane);
                            *flag = u8::from(if LARGEST { !x.less_or_equal(bar) } else { x.less(bar) });
                        }
                        // A trip through memory keeps the loop above one that the compiler vectorises.
                        S::nonzero_bits(Ptr::of(std::hint::black_box(&cleared)))
                    }
                    Some(bar) => {
                        (0..len).fold(0, |bits, lane| bits | u64::from(clears(element(start + lane), bar)) << lane)
                    }
                    None => u64::MAX >> (LANES - len),
                };
                let mut passed = window & u64::MAX << (next - start);
                next = start + len;
                while passed != 0 {
                    let at = start + passed.trailing_zeros() as usize;
                    passed &= passed - 1;
                    let x = element(at);
                    let key = if LARGEST { !key(x) } else { key(x) };
                    best.list.push(Candidate { key, position: range.start + at, bits: bits_of(x) });
                    if best.list.len() == best.room {
                        best.keep_best();
                        // The rest of the window meets the new bar.
                        (next, passed) = (at + 1, 0);
                    }
                }
            }
        }
    }
}
