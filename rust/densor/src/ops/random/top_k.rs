//! The best logits, in one pass and without sorting. Few logits reach the k-th best so far, and only those are kept.

use super::logits::{Logits, not_a_number};
use crate::cpu::vectorised_once;
use crate::math::Order;
use crate::memory::try_with_capacity;
use crate::tuning::CANDIDATES_PER_KEPT;
use crate::types::{DType, Fault, Result};

/// Logits that are read at a time, into L1.
const PIECE: usize = 2048;
/// Logits that are tested at once.
const RUN: usize = 32;

/// The rising ids and the logits of the `k` best scores, and of any that tie with the last. Masked ones are left out.
pub fn top_k(logits: &Logits, k: usize, temperature: f32) -> Result<(Vec<u32>, Vec<f32>)> {
    let mut best = Candidates { ids: Vec::new(), logits: Vec::new(), k, temperature, bound: f32::MIN };
    let mut crowded = k.saturating_mul(CANDIDATES_PER_KEPT).max(RUN);
    let mut room = [0.0; PIECE];
    for start in (0..logits.len()).step_by(PIECE) {
        let piece = &mut room[..PIECE.min(logits.len() - start)];
        logits.read(start, piece);
        let mut done = 0;
        while let Some(skipped) = first_run_reaching(&piece[done..], best.bound) {
            let run = done + skipped..piece.len().min(done + skipped + RUN);
            done = run.end;
            best.offer(start + run.start, &piece[run])?;
            if best.ids.len() >= crowded {
                best.trim()?;
                // Ties all stay, so the next trim must wait for as many again.
                crowded = crowded.max(2 * best.ids.len());
            }
        }
    }
    best.trim()?;
    Ok((best.ids, best.logits))
}

/// Where the first run starts that has a NaN, or a logit of at least `bound`.
fn first_run_reaching(logits: &[f32], bound: f32) -> Option<usize> {
    vectorised_once(
        #[inline(always)]
        || {
            let (runs, rest) = logits.as_chunks::<RUN>();
            for (number, run) in runs.iter().enumerate() {
                if !run.iter().fold(true, |below, &logit| below & (logit < bound)) {
                    return Some(number * RUN);
                }
            }
            (!rest.is_empty()).then_some(runs.len() * RUN)
        },
    )
}

/// The tokens so far that may be among the best.
struct Candidates {
    ids: Vec<u32>,
    logits: Vec<f32>,
    k: usize,
    temperature: f32,
    /// No logit below this is among them.
    bound: f32,
}

impl Candidates {
    /// Takes those of a run that reach the bound.
    fn offer(&mut self, first: usize, run: &[f32]) -> Result<()> {
        let reserved = self.ids.try_reserve(RUN).and_then(|()| self.logits.try_reserve(RUN));
        reserved.map_err(|_| Fault::OutOfMemory(self.ids.len() * size_of::<(u32, f32)>()))?;
        for (id, &logit) in (first..).zip(run) {
            if logit >= self.bound {
                self.ids.push(id as u32);
                self.logits.push(logit);
            } else if logit.is_nan() {
                return Err(not_a_number(id));
            }
        }
        Ok(())
    }

    /// Raises the bound to the k-th best score, and drops what is below it.
    fn trim(&mut self) -> Result<()> {
        if self.ids.len() <= self.k {
            return Ok(());
        }
        let mut shuffled = try_with_capacity(self.logits.len())?;
        shuffled.extend_from_slice(&self.logits);
        let kth = *shuffled.select_nth_unstable_by(self.k - 1, |a, b| b.total_cmp(a)).1;
        self.bound = least_of_score(kth, self.temperature);
        let mut kept = 0;
        for place in 0..self.ids.len() {
            (self.ids[kept], self.logits[kept]) = (self.ids[place], self.logits[place]);
            kept += usize::from(self.logits[kept] >= self.bound);
        }
        self.ids.truncate(kept);
        self.logits.truncate(kept);
        Ok(())
    }
}

/// The least finite logit whose score is at least that of this one. The division can make neighbours tie.
fn least_of_score(logit: f32, temperature: f32) -> f32 {
    let (mut low, mut high) = (rank(f32::MIN), rank(logit));
    while low < high {
        let middle = low.midpoint(high);
        if of_rank(middle) / temperature >= logit / temperature {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    of_rank(low)
}

/// A number whose order is that of the floats, none of which is NaN here.
#[inline(always)]
pub fn rank(value: f32) -> u32 {
    Order::new(DType::F32, false).number_key(value.to_bits().into()) as u32
}

fn of_rank(rank: u32) -> f32 {
    let size = f32::from_bits(rank.abs_diff(1 << 31));
    if rank < 1 << 31 { -size } else { size }
}
