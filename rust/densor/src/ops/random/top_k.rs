//! The best logits, without sorting. The k-th greatest of the maxima of some groups is at most the k-th greatest
//! logit, and few logits reach it, so only those are compared.

use crate::cpu::vectorised_once;
use crate::math::Order;
use crate::memory::try_with_capacity;
use crate::tuning::GROUPS_PER_KEPT;
use crate::types::{DType, Result};

/// Logits that are tested at once, and the least number of groups.
const RUN: usize = 64;

/// The greatest logit of each group, or NaN if it has one. Ids are dealt to the groups in turn, which vectorises.
pub struct Maxima(Vec<f32>);

impl Maxima {
    /// Groups enough for a top-k.
    pub fn new(logits: &[f32], k: usize) -> Result<Self> {
        let groups = k.max(RUN).saturating_mul(GROUPS_PER_KEPT).min(logits.len()).max(1).next_multiple_of(RUN);
        let mut maxima = try_with_capacity(groups)?;
        maxima.resize(groups, f32::NEG_INFINITY);
        vectorised_once(
            #[inline(always)]
            || {
                for round in logits.chunks(groups) {
                    maxima.iter_mut().zip(round).for_each(|(most, &logit)| *most = greater(*most, logit));
                }
            },
        );
        Ok(Self(maxima))
    }

    pub fn overall(&self) -> f32 {
        self.0.iter().copied().fold(f32::NEG_INFINITY, greater)
    }

    /// The lowest id of the best logit.
    pub fn first_place(&self, logits: &[f32], best: f32) -> usize {
        let groups = (0..self.0.len()).filter(|&group| self.0[group] == best);
        let first = |group: usize| (group..logits.len()).step_by(self.0.len()).find(|&id| logits[id] == best);
        groups.filter_map(first).min().unwrap_or(0)
    }
}

#[inline(always)]
fn greater(most: f32, logit: f32) -> f32 {
    if (logit > most) | logit.is_nan() { logit } else { most }
}

/// The rising ids and the logits of the `k` best scores, and of any that tie with the last. Masked ones are left out.
pub fn top_k(logits: &[f32], mut maxima: Maxima, k: usize, temperature: f32) -> Result<(Vec<u32>, Vec<f32>)> {
    let bound = least_of_score(kth_greatest(&mut maxima.0, k), temperature);
    // Pages that no id reaches are never touched.
    let mut ids = try_with_capacity(logits.len())?;
    vectorised_once(
        #[inline(always)]
        || {
            for (first, run) in (0..).step_by(RUN).zip(logits.chunks(RUN)) {
                if run.iter().fold(false, |any, &logit| any | (logit >= bound)) {
                    ids.extend((first..).zip(run).filter(|&(_, &logit)| logit >= bound).map(|(id, _)| id));
                }
            }
        },
    );

    let gather = |ids: &[u32]| {
        let mut gathered = try_with_capacity(ids.len())?;
        gathered.extend(ids.iter().map(|&id: &u32| logits[id as usize]));
        Result::Ok(gathered)
    };
    if ids.len() > k {
        let least = least_of_score(kth_greatest(&mut gather(&ids)?, k), temperature);
        ids.retain(|&id| logits[id as usize] >= least);
    }
    gather(&ids).map(|logits| (ids, logits))
}

fn kth_greatest(values: &mut [f32], k: usize) -> f32 {
    *values.select_nth_unstable_by(k - 1, |a, b| b.total_cmp(a)).1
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
