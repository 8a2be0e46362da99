//! The tokens that may be drawn, and their weights.

use crate::cpu::{vectorised_once, vectorised_with_fma};
use crate::engine::MatrixMut;
use crate::math::Exp;
use crate::memory::zeroed;
use crate::types::Result;

/// Weights are summed in so many interleaved parts, at every SIMD level.
const LANES: usize = 16;
/// Weights that are handled at a time, in L1.
const BLOCK: usize = 512;

pub struct Distribution {
    /// Rising ids, or nothing for the whole vocabulary.
    pub ids: Option<Vec<u32>>,
    /// One for each. The best token's is 1, until they are normalised.
    pub weights: Vec<f32>,
}

impl Distribution {
    /// Divides logits by the temperature, and weighs each score by its exponential relative to the best's.
    pub fn weigh(ids: Option<Vec<u32>>, logits: &mut [f32], temperature: f32, best: f32) -> Result<Self> {
        let (mut weights, best) = (zeroed(logits.len())?, best / temperature);
        vectorised_with_fma(
            #[inline(always)]
            |fma| {
                let mut scales = [0.0; BLOCK];
                for (logits, weights) in logits.chunks_mut(BLOCK).zip(weights.chunks_mut(BLOCK)) {
                    for ((logit, rest), scale) in logits.iter_mut().zip(&mut *weights).zip(&mut scales) {
                        *logit /= temperature;
                        [*rest, *scale] = (*logit - best).exp_reduce(fma);
                    }
                    for (weight, &scale) in weights.iter_mut().zip(&scales) {
                        *weight = f32::exp_expand([*weight, scale], fma);
                    }
                }
            },
        );
        Ok(Self { ids, weights })
    }

    pub fn total(&self) -> f32 {
        sum(&self.weights) as f32
    }

    /// Drops the weights below `least`.
    pub fn keep_from(&mut self, least: f32) {
        vectorised_once(
            #[inline(always)]
            || self.weights.iter_mut().for_each(|weight| *weight = if *weight < least { 0.0 } else { *weight }),
        );
    }

    /// Makes probabilities of the weights. PyTorch's softmax also multiplies by a reciprocal.
    pub fn normalise(&mut self) {
        let scale = self.total().recip();
        vectorised_once(
            #[inline(always)]
            || self.weights.iter_mut().for_each(|weight| *weight *= scale),
        );
    }

    /// The lowest id whose cumulative weight exceeds `draw`. If rounding leaves none, it is the last with a weight.
    pub fn pick(&self, draw: f64) -> usize {
        let (mut first, mut below) = (0, 0.0);
        for total in self.weights.chunks(BLOCK).map(sum) {
            if below + total > draw {
                break;
            }
            (first, below) = (first + BLOCK, below + total);
        }
        let exceeding = (first..self.weights.len()).find(|&place| {
            below += f64::from(self.weights[place]);
            below > draw && self.weights[place] > 0.0
        });
        let place = exceeding.or_else(|| self.weights.iter().rposition(|&weight| weight > 0.0)).unwrap_or(0);
        self.ids.as_ref().map_or(place, |ids| ids[place] as usize)
    }

    /// Writes a weight for each token of the vocabulary.
    pub fn write(&self, row: MatrixMut, vocabulary: usize) {
        let Some(ids) = &self.ids else {
            return row.write(&self.weights, vocabulary);
        };
        let mut tokens = ids.iter().map(|&id| id as usize).zip(&self.weights).peekable();
        for first in (0..vocabulary).step_by(BLOCK) {
            let (mut block, end) = ([0.0; BLOCK], vocabulary.min(first + BLOCK));
            while let Some((id, &weight)) = tokens.next_if(|&(id, _)| id < end) {
                block[id - first] = weight;
            }
            row.part(0..1, first..end).write(&block, BLOCK);
        }
    }
}

fn sum(weights: &[f32]) -> f64 {
    vectorised_once(
        #[inline(always)]
        || {
            let ((vectors, rest), mut sums) = (weights.as_chunks::<LANES>(), [0.0; LANES]);
            for vector in vectors {
                for lane in 0..LANES {
                    sums[lane] += f64::from(vector[lane]);
                }
            }
            sums.into_iter().chain(rest.iter().map(|&weight| f64::from(weight))).sum()
        },
    )
}
