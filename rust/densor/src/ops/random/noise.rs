//! The values of `torch.rand` and `torch.randn` on the CPU.

use super::twister::{Twister, WORDS};
use crate::cpu::{pool, vectorised_once, vectorised_with_fma};
use crate::engine::{MatrixMut, write_apart};
use crate::math::{Fma, cos_fast, log, sin_fast};
use crate::memory::{ViewMut, try_with_capacity};
use crate::tuning::{RANDOM_BLOCK, RANDOM_PART, RANDOM_PARTS};
use crate::types::{Result, argument};
use std::ops::Range;

/// The uniform values that become normal ones together: radii from the first half, and angles from the second.
const GROUP: usize = 16;

/// The state of a `torch.Generator`.
#[derive(Clone)]
pub struct Generator {
    twister: Twister,
    /// The second of a pair of normal values, which a tensor of less than a group left over.
    spare: Option<f32>,
}

impl Generator {
    /// The words that [`Generator::save`] gives.
    pub const SAVED_WORDS: usize = WORDS + 3;

    /// Only the low 32 bits of the seed count.
    pub fn new(seed: i64) -> Self {
        Self { twister: Twister::new(seed as u32), spare: None }
    }

    /// The state, for a caller to keep between calls.
    pub fn save(&self) -> [u32; Self::SAVED_WORDS] {
        let mut words = [0; Self::SAVED_WORDS];
        let rest = [self.twister.used as u32, self.spare.is_some().into(), self.spare.unwrap_or(0.0).to_bits()];
        words[..WORDS].copy_from_slice(&self.twister.state);
        words[WORDS..].copy_from_slice(&rest);
        words
    }

    /// Undoes [`Generator::save`].
    pub fn restore(words: &[u32]) -> Result<Self> {
        let Some((&state, &[used, has_spare, spare])) = words.split_first_chunk() else {
            return Err(argument(format!("a generator's state does not have {} words", words.len())));
        };
        let spare = (has_spare != 0).then_some(f32::from_bits(spare));
        Ok(Self { twister: Twister { state, used: used as usize }, spare })
    }

    /// Fills a destination in row-major order, with uniform or with normal values.
    pub fn fill(&mut self, normal: bool, destination: &ViewMut) -> Result<()> {
        if destination.len() == 0 {
            return Ok(());
        }
        let Some(row) = MatrixMut::flat(destination)? else {
            // As if it were its own input, which gets it a row-major temporary.
            return write_apart([**destination], destination, |dense| self.fill(normal, dense));
        };
        let len = destination.len();
        if normal && len < GROUP {
            let mut values = [0.0; GROUP];
            values[..len].fill_with(|| self.next_normal());
            row.write(&values, len);
            return Ok(());
        }
        self.fill_in_parts(normal, row, len)?;
        if normal && !len.is_multiple_of(GROUP) {
            fill_part(&mut self.twister, normal, row, len - GROUP..len);
        }
        Ok(())
    }

    /// Passing over words is cheap, so each part gets a generator that stands at its start.
    fn fill_in_parts(&mut self, normal: bool, row: MatrixMut, len: usize) -> Result<()> {
        let bytes = len * size_of::<f32>() * if normal { 4 } else { 1 };
        if pool::threads_for(bytes) == 1 {
            fill_part(&mut self.twister, normal, row, 0..len);
            return Ok(());
        }
        let part = len.div_ceil(RANDOM_PARTS).next_multiple_of(RANDOM_PART);
        let mut starts = try_with_capacity(len.div_ceil(part))?;
        vectorised_once(
            #[inline(always)]
            || {
                for first in (0..len).step_by(part) {
                    starts.push(self.twister.clone());
                    self.twister.skip(part.min(len - first));
                }
            },
        );
        pool::split(starts.len(), bytes, |parts| {
            fill_part(&mut starts[parts.start].clone(), normal, row, parts.start * part..len.min(parts.end * part));
            Ok(())
        })
    }

    /// PyTorch's way for small tensors: pairs in f64, from uniform values of 53 bits.
    fn next_normal(&mut self) -> f32 {
        self.spare.take().unwrap_or_else(|| {
            let mut words = [0; 4];
            self.twister.fill(&mut words, u64::from);
            let [turn, depth] =
                [0, 2].map(|i| ((words[i] << 32 | words[i + 1]) % (1 << 53)) as f64 / (1u64 << 53) as f64);
            let (radius, angle) = ((-2.0 * log(1.0 - depth, Fma::EMULATED)).sqrt(), std::f64::consts::TAU * turn);
            self.spare = Some((radius * sin_fast(angle, Fma::EMULATED)) as f32);
            (radius * cos_fast(angle, Fma::EMULATED)) as f32
        })
    }
}

/// Draws a value for each of some columns. Of normal values, those past the last whole group stay uniform.
fn fill_part(twister: &mut Twister, normal: bool, row: MatrixMut, cols: Range<usize>) {
    let mut block = [0.0; RANDOM_BLOCK];
    for first in cols.clone().step_by(RANDOM_BLOCK) {
        let values = &mut block[..RANDOM_BLOCK.min(cols.end - first)];
        vectorised_with_fma(
            #[inline(always)]
            |fma| {
                twister.fill(values, |word| (word % (1 << 24)) as f32 / (1 << 24) as f32);
                if normal {
                    box_muller(values.as_chunks_mut().0, fma);
                }
            },
        );
        row.part(0..1, first..first + values.len()).write(values, values.len());
    }
}

/// Two passes, since one long chain of dependent steps would leave the CPU idle.
#[inline(always)]
fn box_muller(groups: &mut [[f32; GROUP]], fma: Fma) {
    const HALF: usize = GROUP / 2;
    let (mut radii, mut angles) = ([[0.0; HALF]; RANDOM_BLOCK / GROUP], [[0.0; HALF]; RANDOM_BLOCK / GROUP]);
    let (radii, angles) = (&mut radii[..groups.len()], &mut angles[..groups.len()]);
    for ((group, radii), angles) in groups.iter().zip(&mut *radii).zip(&mut *angles) {
        radii.copy_from_slice(&group[..HALF]);
        angles.copy_from_slice(&group[HALF..]);
    }
    for radius in radii.as_flattened_mut() {
        *radius = (-2.0 * log(1.0 - *radius, fma)).sqrt();
    }
    for (radius, turn) in radii.as_flattened_mut().iter_mut().zip(angles.as_flattened_mut()) {
        let angle = std::f32::consts::TAU * *turn;
        (*radius, *turn) = (*radius * cos_fast(angle, fma), *radius * sin_fast(angle, fma));
    }
    for ((group, firsts), seconds) in groups.iter_mut().zip(&*radii).zip(&*angles) {
        group[..HALF].copy_from_slice(firsts);
        group[HALF..].copy_from_slice(seconds);
    }
}
