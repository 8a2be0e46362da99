//! Shares a loop between the caller and a private rayon pool.
//!
//! The caller starts at once and helpers join as they wake, so a call never waits for a thread to start.
//! Each takes work from the front of its own share, then from the others'. A helper that has finished
//! lingers briefly, because tensor calls come in bursts and waking it again costs as much as a small call.

use super::float_mode::with_ieee_floats;
use super::settings::max_threads;
use crate::tuning::{BYTES_PER_THREAD, CLAIM_BYTES, DIRECT_BYTES, LEAD_BYTES, PARALLEL_BYTES};
use crate::types::{Error, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::any::Any;
use std::cell::Cell;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Long enough to outlast a young collection in the host (`mask`, `mask-rows`).
const LINGER: Duration = Duration::from_micros(250);
/// How long after two large calls have met every call works alone. A helper woken in the gaps between them would
/// only take a core from one (`crowd`).
const CROWDED: Duration = Duration::from_millis(20);
/// Memory, not cores, limits these loops well before this.
const MOST_THREADS: usize = 64;
/// The largest claim, in units of the least. A helper gives up its core only between claims.
const MOST_GRAINS: usize = 8;

type Task<'a> = dyn Fn(Range<usize>) -> Result<()> + Sync + 'a;

/// Large calls in progress. Each occupies a core, which helpers then leave alone.
static CALLERS: AtomicUsize = AtomicUsize::new(0);
/// Helpers that are queued, working or lingering.
static AWAKE: AtomicUsize = AtomicUsize::new(0);
/// Counts the jobs posted, so that a lingering helper has one word to watch.
static POSTED: AtomicUsize = AtomicUsize::new(0);
static JOB: Mutex<Option<Arc<Job>>> = Mutex::new(None);
/// When a large call last found another in progress.
static LAST_MET: Mutex<Option<Instant>> = Mutex::new(None);
static POOL: Mutex<Option<ThreadPool>> = Mutex::new(None);

thread_local! {
    /// Whether this thread is inside a task, whose cores are taken already.
    static IN_TASK: Cell<bool> = const { Cell::new(false) };
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The threads that a loop over `bytes` deserves.
#[inline]
pub fn threads_for(bytes: usize) -> usize {
    if bytes < PARALLEL_BYTES || IN_TASK.get() {
        return 1;
    }
    (bytes / BYTES_PER_THREAD).min(max_threads()).min(MOST_THREADS)
}

/// The bytes, from `least` up, of a tile that needs no staging: large, but with several of `total` for each thread.
#[inline]
pub fn direct_tile_bytes(total: usize, least: usize) -> usize {
    (total / max_threads().min(MOST_THREADS) / 8).clamp(least, DIRECT_BYTES.end)
}

/// Calls `task` on disjoint ranges that cover `0..count`, which read and write `bytes` in all.
/// After an error or a panic, the remaining ranges are skipped. Inside a shared loop it runs on that thread alone.
#[inline]
pub fn split(count: usize, bytes: usize, task: impl Fn(Range<usize>) -> Result<()> + Sync) -> Result<()> {
    match threads_for(bytes).min(count) {
        0 | 1 => task(0..count),
        threads => {
            let units = |of: usize| (of / bytes.div_ceil(count)).min(count.div_ceil(threads));
            share(count, units(LEAD_BYTES), units(CLAIM_BYTES).max(1), threads, &task)
        }
    }
}

/// The caller's share is `lead` longer than the others, and a claim takes at least `grain`.
fn share(count: usize, lead: usize, grain: usize, threads: usize, task: &Task) -> Result<()> {
    struct Leave;
    impl Drop for Leave {
        fn drop(&mut self) {
            IN_TASK.set(false);
            CALLERS.fetch_sub(1, Relaxed);
        }
    }
    let others = CALLERS.fetch_add(1, Relaxed);
    IN_TASK.set(true);
    let _leave = Leave;
    if others > 0 {
        *lock(&LAST_MET) = Some(Instant::now());
    }
    let crowded = others > 0 || lock(&LAST_MET).is_some_and(|met| met.elapsed() < CROWDED);
    if crowded {
        return task(0..count);
    }

    let boundary = |share: usize| match share {
        0 => 0,
        _ => lead + ((count - lead) as u128 * share as u128 / threads as u128) as usize,
    };
    let job = Arc::new(Job {
        // SAFETY: only the lifetime changes. The task is called on claimed ranges alone, and this function
        // neither returns nor unwinds until every range is done.
        task: unsafe { std::mem::transmute::<&Task, *const Task<'static>>(task) },
        shares: (0..threads).map(|share| Share { next: boundary(share).into(), end: boundary(share + 1) }).collect(),
        grain,
        joined: 1.into(),
        done: 0.into(),
        failed: false.into(),
        failure: None.into(),
    });
    *lock(&JOB) = Some(job.clone());
    POSTED.fetch_add(1, Release);
    // A pool that cannot start leaves the caller to work alone.
    let _ = catch_unwind(|| wake(threads - 1));

    job.work(0, || true);
    for spins in 0usize.. {
        if job.done.load(Acquire) == count {
            break;
        } else if spins < 4096 {
            std::hint::spin_loop();
        } else {
            std::thread::yield_now();
        }
    }
    *lock(&JOB) = None;
    match lock(&job.failure).take() {
        None => Ok(()),
        Some(Failure::Error(error)) => Err(error),
        Some(Failure::Panic(payload)) => resume_unwind(payload),
    }
}

fn wake(helpers: usize) {
    let missing = helpers.saturating_sub(AWAKE.load(Relaxed));
    if missing == 0 {
        return;
    }
    let mut pool = lock(&POOL);
    if pool.as_ref().is_none_or(|pool| pool.current_num_threads() < helpers) {
        *pool = ThreadPoolBuilder::new()
            .num_threads((max_threads().min(MOST_THREADS) - 1).max(helpers))
            .thread_name(|number| format!("densor-{number}"))
            .build()
            .ok();
    }
    if let Some(pool) = &*pool {
        for _ in 0..missing {
            AWAKE.fetch_add(1, Relaxed);
            pool.spawn(|| with_ieee_floats(help));
        }
    }
}

/// A helper's whole waking life. It cannot panic: [`Job::work`] catches what a task throws.
fn help() {
    let has_a_core = |seat: usize| CALLERS.load(Relaxed).max(1) + seat <= max_threads();
    let mut seat = 1;
    IN_TASK.set(true);
    loop {
        let seen = POSTED.load(Acquire);
        let job = lock(&JOB).clone();
        if let Some(job) = job {
            seat = job.joined.fetch_add(1, Relaxed);
            if seat >= job.shares.len() {
                break;
            }
            job.work(seat, || has_a_core(seat));
        }
        let idle = Instant::now();
        while POSTED.load(Relaxed) == seen && has_a_core(seat) && idle.elapsed() < LINGER {
            std::hint::spin_loop();
        }
        if POSTED.load(Relaxed) == seen {
            break;
        }
    }
    AWAKE.fetch_sub(1, Relaxed);
}

enum Failure {
    Error(Error),
    Panic(Box<dyn Any + Send>),
}

/// One thread's part of a job, on cache lines of its own.
#[repr(align(128))]
struct Share {
    next: AtomicUsize,
    end: usize,
}

struct Job {
    task: *const Task<'static>,
    shares: Vec<Share>,
    grain: usize,
    joined: AtomicUsize,
    done: AtomicUsize,
    failed: AtomicBool,
    failure: Mutex<Option<Failure>>,
}

// SAFETY: the pointer is to a `Sync` closure, and `share` explains why it is live when used.
unsafe impl Send for Job {}
// SAFETY: as for `Send`.
unsafe impl Sync for Job {}

impl Job {
    fn work(&self, seat: usize, may_go_on: impl Fn() -> bool) {
        let mut done = 0;
        for share in self.shares[seat..].iter().chain(&self.shares[..seat]) {
            while may_go_on() {
                // Half of what is left: few claims while there is plenty, and small ones that even out the end.
                let left = share.end.saturating_sub(share.next.load(Relaxed));
                let claim = (left / 2).clamp(self.grain, self.grain.saturating_mul(MOST_GRAINS));
                let start = share.next.fetch_add(claim, Relaxed);
                if start >= share.end {
                    break;
                }
                let range = start..share.end.min(start + claim);
                done += range.len();
                if !self.failed.load(Relaxed) {
                    self.run(range);
                }
            }
        }
        self.done.fetch_add(done, AcqRel);
    }

    fn run(&self, range: Range<usize>) {
        // SAFETY: the range is claimed and not yet counted as done, so the caller of `share` is still waiting.
        let task = unsafe { &*self.task };
        let failure = match catch_unwind(AssertUnwindSafe(|| task(range))) {
            Ok(Ok(())) => return,
            Ok(Err(error)) => Failure::Error(error),
            Err(payload) => Failure::Panic(payload),
        };
        self.failed.store(true, Relaxed);
        lock(&self.failure).get_or_insert(failure);
    }
}
