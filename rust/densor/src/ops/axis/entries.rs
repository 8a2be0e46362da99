//! Sorts entries that hold a key and a position. No two are equal, so every way of sorting them is stable.

use crate::cpu::vectorised_once;
use crate::types::Number;

/// More than the longest line that is sorted. Its positions fit an entry, with one to spare.
pub const MOST_ENTRIES: usize = 1 << 31;
/// The widest digit of a radix sort, and the most digits.
const DIGIT_BITS: u32 = 11;
const DIGITS: usize = 3;

/// A signed integer, since vectors compare those best.
pub trait Entry: Copy + Default + Ord + Send + Sync {
    /// What holds an element's bits.
    type Bits: Number + Into<u64>;

    fn new(key: u64, position: usize) -> Self;
    fn key(self) -> u64;
    fn position(self) -> usize;
}

macro_rules! entries {
    ($($entry:ty: $bits:ty, $shift:literal);+) => {$(
        impl Entry for $entry {
            type Bits = $bits;

            #[inline(always)]
            fn new(key: u64, position: usize) -> Self {
                (key as $entry) << $shift | position as $entry
            }

            #[inline(always)]
            fn key(self) -> u64 {
                (self.cast_unsigned() >> $shift) as u64
            }

            #[inline(always)]
            fn position(self) -> usize {
                self as usize % MOST_ENTRIES
            }
        }
    )+};
}

entries!(i64: u32, 31; i128: u64, 32);

/// Sorts each column of rows of `width`, a vector of columns at a time, by Batcher's merge exchange.
pub fn sort_columns<E: Entry>(entries: &mut [E], width: usize) {
    let len = entries.len() / width;
    let half = len.next_power_of_two() / 2;
    vectorised_once(
        #[inline(always)]
        || {
            let mut p = half;
            while p > 0 {
                let (mut q, mut distance, mut side) = (half, p, 0);
                while distance > 0 {
                    // The rows whose bit `p` is `side` meet those `distance` on. They come in runs of `p`.
                    let mut first = side;
                    while first + distance < len {
                        let count = p.min(len - distance - first) * width;
                        let (lower, upper) = entries[first * width..].split_at_mut(distance * width);
                        let (lower, upper) = (&mut lower[..count], &mut upper[..count]);
                        for i in 0..count {
                            (lower[i], upper[i]) = (lower[i].min(upper[i]), lower[i].max(upper[i]));
                        }
                        first += 2 * p;
                    }
                    (distance, q, side) = (q - p, q / 2, p);
                }
                p /= 2;
            }
        },
    );
}

/// A radix sort of entries that are in order of position, with as many to `spare`.
pub fn sort_by_radix<E: Entry>(entries: &mut [E], spare: &mut [E]) {
    let (least, greatest) = vectorised_once(
        #[inline(always)]
        || entries.iter().fold((entries[0], entries[0]), |(least, greatest), &it| (least.min(it), greatest.max(it))),
    );
    // Only the bits in which keys differ count, and of those only the highest, since few entries tie in them.
    let (least, bits) = (least.key(), 64 - (greatest.key() - least.key()).leading_zeros());
    let ignored = bits.saturating_sub(DIGITS as u32 * DIGIT_BITS);
    let passes = (bits - ignored).div_ceil(DIGIT_BITS).max(1);
    let width = (bits - ignored).div_ceil(passes);
    let prefix = |entry: E| (entry.key() - least) >> ignored;
    let digit = |entry: E, pass: usize| {
        ((prefix(entry) >> (pass as u32 * width)) & ((1 << width) - 1)) as usize % (1 << DIGIT_BITS)
    };

    let mut counts = [[0u32; 1 << DIGIT_BITS]; DIGITS];
    for &entry in entries.iter() {
        for (pass, counts) in counts.iter_mut().enumerate() {
            counts[digit(entry, pass)] += 1;
        }
    }
    let (mut from, mut to) = (&mut *entries, &mut *spare);
    for (pass, places) in counts.iter_mut().enumerate().take(passes as usize) {
        let mut next = 0;
        for place in &mut places[..1 << width] {
            (*place, next) = (next, next + *place);
        }
        for &entry in from.iter() {
            let place = &mut places[digit(entry, pass)];
            to[*place as usize] = entry;
            *place += 1;
        }
        (from, to) = (to, from);
    }
    if passes % 2 == 1 {
        entries.copy_from_slice(spare);
    }
    if ignored > 0 {
        entries.chunk_by_mut(|&a, &b| prefix(a) == prefix(b)).for_each(<[E]>::sort_unstable);
    }
}
