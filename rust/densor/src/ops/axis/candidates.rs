//! Collects the best `k` of the elements that it is offered, in order of position.
//!
//! Candidates collect in a buffer of about `2k`. When it fills, the best `k` stay, and the worst of those
//! becomes a bar that nearly all later elements fail, a vector at a time. That is linear on any input.

use crate::cpu::{Isa, Vectorised, vectorised};
use crate::math::Order;
use crate::memory::{SharedSlice, snapshot_word, try_with_capacity};
use crate::types::{Bool, Number, Result, bits_of, from_bits};

/// Elements that are held against the bar at a time.
const LANES: usize = 64;

#[derive(Clone, Copy)]
pub struct Candidate {
    /// Lower is better.
    key: u64,
    pub position: usize,
    pub bits: u64,
}

impl Candidate {
    fn order(&self) -> u128 {
        u128::from(self.key) << 64 | self.position as u128
    }
}

pub struct Candidates {
    list: Vec<Candidate>,
    k: usize,
    room: usize,
    largest: bool,
    /// The bits of a value that `k` earlier elements equal or beat.
    bar: Option<u64>,
}

impl Candidates {
    /// For lines of `len` elements.
    pub fn new(k: usize, largest: bool, len: usize) -> Result<Self> {
        let room = (2 * k).max(k + 8).min(len + 1);
        Ok(Self { list: try_with_capacity(room)?, k, room, largest, bar: None })
    }

    /// Offers elements whose positions start at `first`.
    pub fn offer<T: Number>(&mut self, elements: SharedSlice<T>, first: usize) {
        match self.largest {
            true => vectorised(Sifter::<T, true>(self, elements, first)),
            false => vectorised(Sifter::<T, false>(self, elements, first)),
        }
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.bar = None;
    }

    /// Takes in the best of another part of the line, which was offered at least `k` elements.
    pub fn merge(&mut self, mut other: Self) {
        other.keep_best();
        self.list.append(&mut other.list);
        self.keep_best();
    }

    /// The best `k`, best first.
    pub fn sorted(&mut self) -> &[Candidate] {
        self.list.sort_unstable_by_key(Candidate::order);
        &self.list[..self.k]
    }

    #[inline(never)]
    fn keep_best(&mut self) {
        self.bar = Some(self.list.select_nth_unstable_by_key(self.k - 1, Candidate::order).1.bits);
        self.list.truncate(self.k);
    }
}

struct Sifter<'a, T, const LARGEST: bool>(&'a mut Candidates, SharedSlice<'a, T>, usize);

impl<T: Number, const LARGEST: bool> Vectorised for Sifter<'_, T, LARGEST> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) {
        let Self(best, elements, first) = self;
        let above = |a: T, b: T| !(a.less_or_equal(b) | b.is_nan());
        let clears = |x: T, bar: T| if LARGEST { above(x, bar) } else { above(bar, x) };
        let mut next = 0;
        while next < elements.len() {
            // The last window ends with the elements, and overlaps the one before.
            let start = next.min(elements.len().saturating_sub(LANES));
            let len = (elements.len() - start).min(LANES);
            let window = match best.bar.map(from_bits::<T>) {
                Some(bar) if LARGEST && bar.is_nan() => return,
                Some(bar) if len == LANES && !bar.is_nan() => {
                    let (window, mut cleared) = (elements.slice(start..start + LANES), [Bool(0); LANES]);
                    for (lane, flag) in cleared.iter_mut().enumerate() {
                        let x = window.get(lane);
                        *flag = Bool::new(if LARGEST { !x.less_or_equal(bar) } else { x.less(bar) });
                    }
                    // A trip through memory keeps the loop above one that the compiler vectorises.
                    SharedSlice::from(&std::hint::black_box(&cleared)[..]).truths(isa, 0)
                }
                Some(bar) => {
                    (0..len).fold(0, |bits, lane| bits | u64::from(clears(elements.get(start + lane), bar)) << lane)
                }
                None => u64::MAX >> (LANES - len),
            };
            let mut passed = snapshot_word(window) & u64::MAX << (next - start);
            next = start + len;
            while passed != 0 {
                let at = start + passed.trailing_zeros() as usize;
                passed &= passed - 1;
                let bits = snapshot_word(bits_of(elements.get(at)));
                best.list.push(Candidate { key: Order::new(T::DTYPE, LARGEST).key(bits), position: first + at, bits });
                if best.list.len() == best.room {
                    best.keep_best();
                    // The rest of the window meets the new bar.
                    (next, passed) = (at + 1, 0);
                }
            }
        }
    }
}
