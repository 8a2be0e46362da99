//! Another thread rewrites positions and masks during a call. AddressSanitizer sees any access outside a buffer.

use super::test_tensor::TestTensor;
use super::*;
use crate::engine::Selector;
use crate::memory::Item;
use crate::ops::index;
use crate::{ErrorKind, Result};
use ndarray::ArrayD;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Repeats `call` until it has both succeeded and failed several times, while elements of `index` turn `odd` and back.
fn race<T: Copy + Send + Sync>(index: &TestTensor, odd: &[T], call: impl Fn() -> Result<()>) {
    let (origin, len, stop) = (index.view().origin(), index.view().len(), AtomicBool::new(false));
    let (mut successes, mut failures) = (0, 0);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let (origin, mut rng) = (origin, Rng::with_seed(seed()));
            while !stop.load(Relaxed) {
                let at = origin.skip::<T>(rng.usize(..len));
                // SAFETY: an element of the index. The race is the test.
                let usual = unsafe { at.read::<T>() };
                for value in [odd[rng.usize(..odd.len())], usual] {
                    // SAFETY: as above.
                    unsafe { at.write(std::hint::black_box(value)) };
                    (0..1 << rng.u32(..12)).for_each(|_| std::hint::spin_loop());
                }
            }
        });
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            for _ in 0..200_000 {
                match call().map_err(|error| error.kind()) {
                    Ok(()) => successes += 1,
                    Err(ErrorKind::Index | ErrorKind::InvalidState | ErrorKind::Argument) => failures += 1,
                    Err(other) => panic!("{other:?}"),
                }
                if successes.min(failures) >= 20 {
                    break;
                }
            }
        }));
        stop.store(true, Relaxed);
        outcome.unwrap();
    });
    assert!(successes > 0 && failures > 0, "{successes} successes and {failures} failures");
}

#[test]
fn positions_that_change_never_leave_the_tensor() {
    for_cases([1, 3, 40], |rng, &width| {
        let positions = TestTensor::contiguous(rng, DType::I64, &ArrayD::from_elem(vec![2000], 99));
        let [table, picked] =
            [100, 2000].map(|rows| TestTensor::row_major(rng, Item::Number(DType::I32), &[rows, width]));
        let (selectors, odd) = ([Selector::new(0, 0, positions.view())], [100i64, -101, 101, i64::MIN, 1 << 32]);
        race(&positions, &odd, || index::gather(&table.view(), &selectors, picked.as_new()));
        for accumulate in [false, true] {
            race(&positions, &odd, || index::put(&table.view_mut(), &selectors, &picked.view(), accumulate));
        }
    });
}

#[test]
fn a_mask_that_changes_never_leaves_the_tensors() {
    for_cases([1, 3, 40], |rng, &width| {
        let bits = ArrayD::from_shape_fn(vec![2000], |at| at[0] as u128 % 2);
        let mask = TestTensor::contiguous(rng, DType::Bool, &bits);
        let [table, picked] =
            [2000, 1000].map(|rows| TestTensor::row_major(rng, Item::Number(DType::I32), &[rows, width]));
        let selectors = [Selector::new(0, 0, mask.view())];
        race(&mask, &[0u8, 1], || index::gather(&table.view(), &selectors, picked.destination()));
        race(&mask, &[0u8, 1], || index::put(&table.view_mut(), &selectors, &picked.view(), false));
    });
}
