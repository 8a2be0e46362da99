//! The cut of top-p, without sorting.
//!
//! transformers sorts the scores upwards, and drops tokens while their cumulative probability is at most `1 - p`.
//! A histogram of the probability finds the bin where that ends. Its tokens get a finer histogram, until all that
//! are left tie. Those go in order of id, as after a stable sort.

use super::top_k::rank;
use crate::cpu::vectorised_once;
use crate::memory::zeroed;
use crate::tuning::HISTOGRAM_BITS;
use crate::types::Result;
use std::ops::RangeInclusive;

/// Sets the weights of the dropped tokens to 0. They sum to `total`, and the last of the best always stays.
pub fn keep_top_p(scores: &[f32], weights: &mut [f32], total: f32, p: f64) -> Result<()> {
    let mut search = Search { scale: total.recip(), spare: (1.0 - p) as f32, below: 0.0 };
    let mut ranks = search.narrow(scores, weights)?;
    let (mut close_scores, mut close_weights) = within(&ranks, scores, weights)?;
    while ranks.start() != ranks.end() {
        ranks = search.narrow(&close_scores, &close_weights)?;
        (close_scores, close_weights) = within(&ranks, &close_scores, &close_weights)?;
    }

    let cut = close_scores[0];
    let ties = close_weights[1..].iter().take_while(|&&weight| search.drops(search.probability(weight))).count();
    vectorised_once(
        #[inline(always)]
        || {
            weights
                .iter_mut()
                .zip(scores)
                .for_each(|(weight, &score)| *weight = if score < cut { 0.0 } else { *weight })
        },
    );
    for (weight, _) in weights.iter_mut().zip(scores).filter(|&(_, &score)| score == cut).take(ties) {
        *weight = 0.0;
    }
    Ok(())
}

struct Search {
    /// From a weight to its probability.
    scale: f32,
    /// The probability that may be dropped.
    spare: f32,
    /// The probability that has been.
    below: f64,
}

impl Search {
    #[inline(always)]
    fn probability(&self, weight: f32) -> f64 {
        f64::from(weight * self.scale)
    }

    /// Drops the next tokens, if their probability can be spared. PyTorch also sums in f64, and compares in f32.
    fn drops(&mut self, probability: f64) -> bool {
        let spared = (self.below + probability) as f32 <= self.spare;
        self.below += if spared { probability } else { 0.0 };
        spared
    }

    /// The ranks of the lowest bin that cannot be dropped, or else of the highest. It has a token.
    fn narrow(&mut self, scores: &[f32], weights: &[f32]) -> Result<RangeInclusive<u32>> {
        let (low, high) = vectorised_once(
            #[inline(always)]
            || scores.iter().fold((u32::MAX, 0), |(low, high), &score| (low.min(rank(score)), high.max(rank(score)))),
        );
        let bits = scores.len().ilog2().clamp(4, HISTOGRAM_BITS);
        let shift = (u32::BITS - (high - low).leading_zeros()).saturating_sub(bits);
        let last = ((high - low) >> shift) as usize;
        let mut bins = zeroed::<f64>(last + 1)?;
        for (&score, &weight) in scores.iter().zip(weights) {
            bins[((rank(score) - low) >> shift) as usize] += self.probability(weight);
        }
        let bin = bins[..last].iter().take_while(|&&probability| self.drops(probability)).count();
        let first = low + ((bin as u32) << shift);
        Ok(first..=high.min(first.saturating_add((1 << shift) - 1)))
    }
}

/// The scores and the weights of the tokens of some ranks, in order.
fn within(ranks: &RangeInclusive<u32>, scores: &[f32], weights: &[f32]) -> Result<(Vec<f32>, Vec<f32>)> {
    let (first, span) = (*ranks.start(), ranks.end() - ranks.start());
    let inside = move |score: f32| rank(score).wrapping_sub(first) <= span;
    let count = vectorised_once(
        #[inline(always)]
        || scores.iter().map(|&score| u32::from(inside(score))).sum::<u32>() as usize,
    );
    // Every token is stored, and the next overwrites it unless it is inside: a branch here would be mispredicted.
    let (mut close_scores, mut close_weights, mut len) = (zeroed(count + 1)?, zeroed(count + 1)?, 0);
    for (&score, &weight) in scores.iter().zip(weights) {
        (close_scores[len], close_weights[len]) = (score, weight);
        len += usize::from(inside(score));
    }
    close_scores.pop();
    close_weights.pop();
    Ok((close_scores, close_weights))
}
