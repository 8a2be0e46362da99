//! Each way to treat the caches, on runs far shorter than those that would choose it.

use super::model::value;
use super::subject::Subject;
use super::*;
use crate::engine::caching::{Caching, Prefetch};
use crate::engine::carrier::Carrier;
use crate::engine::lanes::{LONGEST_BLOCK, Run, kernel};
use crate::engine::tile::{Extent, Plane};
use crate::tuning::{STRAND_BYTES, STRANDS};
use crate::view::{Item, Ptr};
use ndarray::ArrayD;

fn ways() -> impl Iterator<Item = Caching> {
    let prefetches = [Prefetch::Never, Prefetch::InOrder, Prefetch::InStrands];
    prefetches.into_iter().flat_map(|prefetch| [false, true].map(|streams| Caching { streams, prefetch }))
}

/// A length on either side of the least that has strands.
fn run_len(rng: &mut Rng, width: usize) -> usize {
    let least = STRANDS * STRAND_BYTES;
    rng.usize(least - least / 8..2 * least) / width
}

#[test]
fn a_kernel_computes_each_element_once() {
    let kernels = [
        (1, kernel!(|a: u8, b: u8| a.wrapping_add(b))),
        (4, kernel!(|a: u32, b: u32| a.wrapping_add(b))),
        (8, kernel!(|a: u64, b: u64| a.wrapping_add(b))),
    ];
    for_cases(kernels.repeat(12), |rng, &(width, kernel)| {
        let (item, len) = (Item::Bytes(width), run_len(rng, width));
        let period = [1, len, rng.usize(LONGEST_BLOCK..2 * LONGEST_BLOCK), rng.usize(len / 20..len)][rng.usize(..4)];
        let (x, distance) = (Subject::row_major(rng, item, &[len]), aliasing_distance(rng));
        let y = Subject::row_major(rng, item, &[len]).placed(&x, distance);
        let (xs, pattern) = (x.elements(), Subject::row_major(rng, item, &[period]).elements());
        let repeated: Vec<_> = (0..period + LONGEST_BLOCK)
            .flat_map(|i| pattern[i % period].to_le_bytes().into_iter().take(width))
            .collect();
        let expected =
            ArrayD::from_shape_fn(vec![len], |at| (xs[at[0]] + pattern[at[0] % period]) % (1 << (8 * width)));
        let inputs = [x.view().origin(), Ptr::of(&repeated[0]), Ptr::NULL];
        at_every_setting(|| {
            let output = if rng.bool() { &x } else { &y };
            for caching in ways() {
                // SAFETY: each operand is as long as a run needs.
                unsafe { kernel(&Run { output: output.view().origin(), inputs, len, period, caching }) };
                caching.fence();
                output.check(&expected);
            }
        });
    });
}

#[test]
fn a_carrier_moves_every_element() {
    use DType::*;
    for_cases([(F32, F16), (F16, F32), (F64, F64), (U8, F32), (I64, I16)].repeat(4), |rng, &(from, to)| {
        let len = run_len(rng, from.size().max(to.size()));
        let (x, distance) = (Subject::row_major(rng, Item::Number(from), &[len]), aliasing_distance(rng));
        let y = Subject::row_major(rng, Item::Number(to), &[len]).placed(&x, distance);
        let expected = x.elements().mapv(|bits| value(from, bits).bits(to));
        let [source, target] = [&x, &y].map(|it| Plane::line(it.view().origin(), it.item.size() as isize));
        at_every_setting(|| {
            let mut carrier = Carrier::new(from, to);
            for caching in ways() {
                carrier.caching = caching;
                // SAFETY: both are contiguous, so nothing is staged.
                unsafe { carrier.carry(source, target, Extent::row(len)) };
                caching.fence();
                y.check(&expected);
            }
        });
    });
}
