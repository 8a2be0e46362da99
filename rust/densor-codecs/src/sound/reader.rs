//! The way in: a file's bytes give its channels, a block at a time.

use super::blocks::{Blocks, invalid};
use super::container;
use crate::{File, Result};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Decodes a sound file. Its length is known only at its end: what a header claims may be false.
pub struct Reader<'a> {
    blocks: Box<dyn Blocks + 'a>,
    channels: Vec<Vec<f32>>,
}

impl<'a> Reader<'a> {
    /// Reads the header.
    pub fn open(file: &'a (dyn File + Sync)) -> Result<Self> {
        let blocks = guarded(|| container::open(file))?;
        Ok(Self { channels: vec![Vec::new(); blocks.spec().channels], blocks })
    }

    /// In Hz, from 1 to 1,000,000.
    pub fn rate(&self) -> u32 {
        self.blocks.spec().rate
    }

    /// From 1 to 1,024.
    pub fn channel_count(&self) -> usize {
        self.channels.len()
    }

    /// The next samples, as many of each channel, with full scale at 1.
    pub fn next_block(&mut self) -> Result<Option<&[Vec<f32>]>> {
        Ok(guarded(|| self.blocks.read(&mut self.channels))?.then_some(&self.channels))
    }
}

/// Some damage makes a decoder index out of bounds.
fn guarded<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(invalid("it is damaged")))
}
