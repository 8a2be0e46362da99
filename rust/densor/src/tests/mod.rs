//! Seeded property tests: each kernel against a plain ndarray model, over random layouts, at every SIMD level,
//! on one thread and on several. A failure prints its seed; `DENSOR_TEST_SEED` runs other ones.
//! `DENSOR_TEST_STEP=N` runs every Nth case.

mod allocations;
mod api;
mod axis;
mod axis_model;
mod boxes;
mod chains;
mod copy;
mod elementwise;
mod geometry;
mod image;
mod image_model;
mod index;
mod maps;
mod matmul;
mod model;
mod npy;
mod operation_model;
mod pool;
mod races;
mod random;
mod signal;
mod signal_model;
mod test_tensor;
mod wide_elements;

use crate::cpu::{self, LINE, Level};
use crate::tuning::{ALIGN_BYTES, BATCH, DIRECT_BYTES, PARALLEL_BYTES, SHORT_AXIS, STAGE_BYTES};
use crate::types::DType;
use fastrand::Rng;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The SIMD level and the thread count belong to the process, so tests take turns.
fn exclusively() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    cpu::start(None).unwrap();
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `check` under each setting that the CPU has. One without AVX2 runs its best level again, for the threads.
fn at_every_setting(mut check: impl FnMut()) {
    for (level, threads) in [(Level::Scalar, 2), (Level::Baseline, 1), (Level::Avx2, 5), (Level::Avx512, 1)] {
        cpu::choose_level(level);
        cpu::set_max_threads(threads);
        if cpu::level() == level || level == Level::Avx2 {
            check();
        }
    }
}

/// Says which levels the sweeps run at, and holds them to the CPU's own word.
#[test]
fn every_level_of_the_cpu_is_swept() {
    let _turn = exclusively();
    let mut swept = Vec::new();
    at_every_setting(|| swept.push(cpu::level().name()));
    swept.dedup();

    #[cfg(target_arch = "aarch64")]
    let levels = [("scalar", true), ("neon", true)];
    #[cfg(target_arch = "x86_64")]
    let levels = [
        ("scalar", true),
        ("sse2", true),
        ("avx2", is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")),
        ("avx512", is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl")),
    ];
    let named = |had: bool| levels.iter().filter(|level| level.1 == had).map(|level| level.0).collect::<Vec<_>>();
    assert_eq!(swept, named(true));
    let lacking = named(false).iter().map(|name| format!("; this CPU lacks {name}")).collect::<String>();
    // The harness would hide what `eprintln!` writes.
    writeln!(std::io::stderr(), "\nThe Rust tests sweep the SIMD levels {}{lacking}", swept.join(" ")).unwrap();
}

/// Runs `case` on each of `inputs`, with a generator of its own.
fn for_cases<T: std::fmt::Debug>(inputs: impl IntoIterator<Item = T>, case: impl Fn(&mut Rng, &T)) {
    let _turn = exclusively();
    let step = std::env::var("DENSOR_TEST_STEP").map_or(1, |step| step.parse().unwrap());
    for (number, input) in inputs.into_iter().enumerate().step_by(step) {
        let mut rng = Rng::with_seed(seed() << 32 | number as u64);
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| case(&mut rng, &input))) {
            eprintln!("case {number}, {input:?}, at {:?}; replay with DENSOR_TEST_SEED={}", cpu::level(), seed());
            resume_unwind(panic);
        }
    }
}

fn seed() -> u64 {
    std::env::var("DENSOR_TEST_SEED").map_or(1, |seed| seed.parse().unwrap())
}

/// Every length up to several vectors, short axes on either side of long ones, random ranks, and both sides of each threshold.
fn shapes() -> Vec<Vec<usize>> {
    let mut rng = Rng::with_seed(seed());
    let mut shapes: Vec<_> = (0..=200).map(|len| vec![len]).collect();
    for short in (1..=17).chain(SHORT_AXIS - 1..=SHORT_AXIS + 1) {
        for _ in 0..4 {
            let long = rng.usize(30..300);
            shapes.extend([vec![short, long], vec![long, short], vec![rng.usize(2..4), long / 2, short]]);
        }
    }
    shapes.extend((0..300).map(|_| (0..rng.usize(0..=6)).map(|_| rng.usize(0..40).div_ceil(10)).collect()));
    for bytes in [ALIGN_BYTES, BATCH * 8, STAGE_BYTES, DIRECT_BYTES.start, PARALLEL_BYTES / 8] {
        shapes.extend(
            [1, 4, 8].iter().flat_map(|width| [-1, 0, 1].map(|side| vec![(bytes / width).wrapping_add_signed(side)])),
        );
    }
    for len in [PARALLEL_BYTES / 16 - 1, PARALLEL_BYTES / 16] {
        shapes.extend([
            vec![len],
            vec![len / 3, 3],
            vec![3, len / 3],
            vec![len / 301, 301],
            vec![37, len / 37 / 41, 41],
        ]);
    }
    // Threads share even bytes.
    shapes.push(vec![PARALLEL_BYTES / 2 / 301 + 1, 301]);
    shapes
}

fn any_dtype(rng: &mut Rng) -> DType {
    DType::ALL[rng.usize(..DType::ALL.len())]
}

/// A shape that broadcasts to `dims`.
fn shrunk(rng: &mut Rng, dims: &[usize]) -> Vec<usize> {
    match rng.bool() {
        true => dims.to_vec(),
        false => dims[rng.usize(..=dims.len())..].iter().map(|&dim| if rng.u8(..3) == 0 { 1 } else { dim }).collect(),
    }
}
