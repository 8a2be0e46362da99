//! Rules on each element and some values of its line, such as the line's maximum.

use super::panels::BLOCK;
use crate::cpu::{Isa, Ptr, RawKernel, dispatch, prefetch_far};
use crate::layout::{Extent, covering};
use crate::math::Fma;
use crate::memory::{Plane, Room, snapshot};
use crate::types::Number;

const LANES: usize = 16;

/// Contiguous rows of at most a block each. The two planes are apart, or the same.
#[derive(Clone, Copy)]
pub struct Piece {
    pub from: Plane,
    pub to: Plane,
    pub extent: Extent,
    pub across: bool,
    /// Bytes from an element of `from` to those that later passes need. A slow rule asks for them as it works.
    pub later: [isize; 2],
}

pub trait Map<T>: Sync {
    /// Writes all of the piece.
    ///
    /// # Safety
    /// Its planes hold `T`, and are valid for its extent.
    unsafe fn run(&self, piece: Piece);
}

/// `rule` of each element, and of its line's entry in each list.
pub fn each<T: Number, const K: usize>(per_line: [&[T]; K], rule: impl Fn(T, [T; K]) -> T + Sync) -> impl Map<T> {
    Mapping(per_line, Plain(rule))
}

/// The same for a rule in two phases. A row goes through each in turn, which keeps chains of dependent steps short.
pub fn in_phases<T: Number, const K: usize>(
    per_line: [&[T]; K],
    first: impl Fn(T, [T; K], Fma) -> [T; 2] + Sync,
    second: impl Fn([T; 2], Fma) -> T + Sync,
) -> impl Map<T> {
    Mapping(per_line, Phased(first, second))
}

struct Mapping<'a, T, const K: usize, R>([&'a [T]; K], R);

impl<T: Number, const K: usize, R: Rule<T, K> + Sync> Map<T> for Mapping<'_, T, K, R> {
    unsafe fn run(&self, piece: Piece) {
        let lines = if piece.across { piece.extent.cols } else { piece.extent.rows };
        assert!(piece.extent.cols <= BLOCK && self.0.iter().all(|values| values.len() == lines));
        // SAFETY: the caller's promise, and there is a value for each line.
        unsafe { dispatch((self, piece)) }
    }
}

impl<T: Number, const K: usize, R: Rule<T, K>> RawKernel for (&Mapping<'_, T, K, R>, Piece) {
    type Output = ();
    const WIDEST: bool = R::WIDEST;

    #[inline(always)]
    unsafe fn run<S: Isa>(self) {
        let (Mapping(per_line, rule), Piece { from, to, extent, across, later }) = self;
        for number in 0..extent.rows {
            let (mut repeated, mut own) = ([[T::default(); LANES]; K], [Ptr::NULL; K]);
            for k in 0..K {
                repeated[k] = [per_line[k][if across { 0 } else { number }]; LANES];
            }
            for k in 0..K {
                own[k] = Ptr::of(if across { per_line[k].as_ptr() } else { repeated[k].as_ptr() });
            }
            let (from, to, own_mask) =
                (from.element(number, 0), to.element(number, 0), if across { usize::MAX } else { 0 });
            let row = Row { from, to, len: extent.cols, own, own_mask, later };
            // SAFETY: a row of the piece, with at least as many elements as lanes.
            unsafe {
                match row.len {
                    LANES.. if S::VECTORS => rule.run::<S, LANES>(row),
                    0 => {}
                    _ => rule.run::<S, 1>(row),
                }
            }
        }
    }
}

struct Row<const K: usize> {
    from: Ptr,
    to: Ptr,
    len: usize,
    /// The lines' values: one for each element, or one vector for all if the mask is 0.
    own: [Ptr; K],
    own_mask: usize,
    later: [isize; 2],
}

impl<const K: usize> Row<K> {
    /// Asks for what a later pass needs in place of the `N` elements from number `at` on.
    #[inline(always)]
    fn prefetch<T, const N: usize>(&self, at: usize, pass: usize) {
        if N > 1 {
            prefetch_far(self.from.skip::<T>(at).at(self.later[pass]), size_of::<[T; N]>());
        }
    }

    /// Gives `visit` each of the `N` elements from number `at` on, with its lane and its line's values.
    #[inline(always)]
    unsafe fn lanes<T: Number, const N: usize>(&self, at: usize, mut visit: impl FnMut(usize, T, [T; K])) {
        for lane in 0..N {
            // SAFETY: the caller's promise that they lie in the row.
            unsafe {
                let mut own = [T::default(); K];
                for (k, value) in own.iter_mut().enumerate() {
                    *value = self.own[k].skip::<T>((at & self.own_mask) + lane).read();
                }
                visit(lane, self.from.skip::<T>(at + lane).read(), own);
            }
        }
    }
}

/// The loop over a row of at least `N` elements. Each `snapshot` in one keeps the compiler from vectorising a second
/// time, across the turns.
trait Rule<T, const K: usize> {
    const WIDEST: bool;
    unsafe fn run<S: Isa, const N: usize>(&self, row: Row<K>);
}

struct Plain<R>(R);

impl<T: Number, const K: usize, R: Fn(T, [T; K]) -> T> Rule<T, K> for Plain<R> {
    const WIDEST: bool = false;

    #[inline(always)]
    unsafe fn run<S: Isa, const N: usize>(&self, row: Row<K>) {
        let (mut results, mut last) = ([T::default(); N], [T::default(); N]);
        // SAFETY: every turn lies in the row. The last overlaps the one before, so it is read first.
        unsafe {
            row.lanes::<T, N>(row.len - N, |lane, x, own| last[lane] = self.0(x, own));
            for turn in 0..(row.len - 1) / N {
                row.lanes::<T, N>(turn * N, |lane, x, own| results[lane] = self.0(x, own));
                row.to.skip::<T>(turn * N).write(results);
                snapshot(row.to);
            }
            row.to.skip::<T>(row.len - N).write(last);
        }
    }
}

struct Phased<First, Second>(First, Second);

impl<T: Number, const K: usize, A: Fn(T, [T; K], Fma) -> [T; 2], B: Fn([T; 2], Fma) -> T> Rule<T, K> for Phased<A, B> {
    const WIDEST: bool = true;

    #[inline(always)]
    unsafe fn run<S: Isa, const N: usize>(&self, row: Row<K>) {
        let mut between = Room::<[[T; BLOCK]; 2]>::new();
        let between = between.address();
        // SAFETY: every turn lies in the row, which is at most a block. The first phase reads all before the second writes.
        unsafe {
            for (turn, at) in covering(row.len, N).enumerate() {
                row.prefetch::<T, N>(at, 0);
                let mut halves = [[T::default(); N]; 2];
                row.lanes::<T, N>(
                    at,
                    #[inline(always)]
                    |lane, x, own| [halves[0][lane], halves[1][lane]] = self.0(x, own, S::FMA),
                );
                between.skip::<[[T; N]; 2]>(turn).write(halves);
                snapshot(between);
            }
            for (turn, at) in covering(row.len, N).enumerate() {
                row.prefetch::<T, N>(at, 1);
                let [mut results, others]: [[T; N]; 2] = between.skip::<[[T; N]; 2]>(turn).read();
                for lane in 0..N {
                    results[lane] = self.1([results[lane], others[lane]], S::FMA);
                }
                row.to.skip::<T>(at).write(results);
                snapshot(between);
            }
        }
    }
}
