//! The two settings of the process.

use super::isa::Level;
use crate::types::{Fault, Result};
use std::num::NonZeroUsize;
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static MAX_THREADS: AtomicUsize = AtomicUsize::new(1);

/// Applies `DENSOR_THREADS` and `DENSOR_SIMD`, once. `cores` is the host's own count, if it has one.
pub fn start(cores: Option<NonZeroUsize>) -> Result<()> {
    static STARTED: Once = Once::new();
    if STARTED.is_completed() {
        return Ok(());
    }
    let threads = setting("DENSOR_THREADS", "a whole number from 1 up", |text| text.parse().ok())?
        .or(cores)
        .or_else(|| std::thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get);
    let cap = setting("DENSOR_SIMD", "scalar, sse2, neon, avx2 or avx512", Level::parse)?;
    STARTED.call_once(|| {
        set_max_threads(threads);
        super::simd::choose_level(cap.unwrap_or(Level::Avx512));
    });
    Ok(())
}

fn setting<T>(name: &'static str, expected: &'static str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
    let value = std::env::var_os(name).unwrap_or_default().to_string_lossy().into_owned();
    match value.trim() {
        "" => Ok(None),
        text => match parse(text) {
            None => Err(Fault::Environment { name, value, expected }.into()),
            parsed => Ok(parsed),
        },
    }
}

#[inline]
pub fn max_threads() -> usize {
    MAX_THREADS.load(Relaxed)
}

pub fn set_max_threads(threads: usize) {
    MAX_THREADS.store(threads, Relaxed);
}
