use super::*;
use crate::cpu::pool::split;
use crate::types::Fault;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

#[test]
fn every_item_runs_once_however_many_callers_there_are() {
    let _turn = exclusively();
    cpu::set_max_threads(4);
    std::thread::scope(|scope| {
        for caller in 0..3 {
            scope.spawn(move || {
                for count in (0..300).map(|count| count * (caller + 1)) {
                    let visits: Vec<_> = (0..count).map(|_| AtomicU8::new(0)).collect();
                    let visit = |item: usize| _ = visits[item].fetch_add(1, Relaxed);
                    split(count, PARALLEL_BYTES << (count % 7), |items| {
                        items.for_each(visit);
                        Ok(())
                    })
                    .unwrap();
                    assert!(visits.iter().all(|visits| visits.load(Relaxed) == 1));
                }
            });
        }
    });
}

#[test]
fn a_helpers_error_or_panic_reaches_the_caller() {
    let _turn = exclusively();
    cpu::set_max_threads(2);
    // The caller's part waits until a helper has taken one, so the failure is certainly the helper's.
    let on_a_helper = |fail: &(dyn Fn() -> crate::Result<()> + Sync)| {
        let (caller, helped) = (std::thread::current().id(), AtomicU8::new(0));
        std::thread::sleep(std::time::Duration::from_millis(200));
        split(64, 1 << 24, |_| {
            if std::thread::current().id() != caller {
                helped.store(1, Relaxed);
                return fail();
            }
            let start = std::time::Instant::now();
            while helped.load(Relaxed) == 0 && start.elapsed().as_secs() < 10 {
                std::thread::yield_now();
            }
            helped.store(1, Relaxed);
            Ok(())
        })
    };
    assert_eq!(on_a_helper(&|| Err(Fault::NoBounds.into())).unwrap_err().kind(), crate::ErrorKind::Argument);
    let panic = catch_unwind(AssertUnwindSafe(|| on_a_helper(&|| panic!("planted")))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"planted"));
}

#[test]
fn a_split_inside_a_shared_loop_is_one_range_on_that_thread() {
    let _turn = exclusively();
    cpu::set_max_threads(4);
    split(8, 1 << 24, |_| {
        let outer = std::thread::current().id();
        assert_eq!(cpu::pool::threads_for(1 << 24), 1);
        split(64, 1 << 24, |items| {
            assert_eq!((items, std::thread::current().id()), (0..64, outer));
            Ok(())
        })
    })
    .unwrap();
    assert_eq!(cpu::pool::threads_for(1 << 24), 4);
}
