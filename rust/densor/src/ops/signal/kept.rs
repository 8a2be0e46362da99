//! Tables that outlive a call. Keeping them here leaves C# nothing to dispose.

use crate::tuning::KEPT_TABLES;
use crate::types::Result;
use std::sync::{Arc, Mutex, PoisonError};

/// The tables that were used last, the latest first.
pub struct Kept<K, T>(Mutex<Vec<(K, Arc<T>)>>);

impl<K: PartialEq, T> Kept<K, T> {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// The table of a key. Other threads do not wait while it is built.
    pub fn get(&self, key: K, build: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = lock().iter().find(|(other, _)| *other == key).map(|(_, table)| table.clone());
        let table = found.map_or_else(|| build().map(Arc::new), Ok)?;
        let mut kept = lock();
        kept.retain(|(other, _)| *other != key);
        kept.insert(0, (key, table.clone()));
        kept.truncate(KEPT_TABLES);
        Ok(table)
    }
}
