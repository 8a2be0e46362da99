//! From logits to the next token, by the steps of transformers' logits processors and in their order.

use super::distribution::Distribution;
use super::logits::Logits;
use super::top_k::top_k;
use super::top_p::keep_top_p;
use crate::cpu::vectorised_once;
use crate::engine::MatrixMut;
use crate::memory::{View, ViewMut};
use crate::types::{Error, Result, argument, shape};

/// How a token is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Sampler {
    /// At least 0, where the first maximum is certain.
    pub temperature: f64,
    /// 0 keeps all.
    pub top_k: usize,
    /// From 0 to 1.
    pub top_p: f64,
    /// From 0 to 1.
    pub min_p: f64,
    /// Above 0.
    pub repetition_penalty: f64,
}

impl Sampler {
    /// Writes each token's probability. The logits are read first, so the destination may overlap them.
    pub fn probabilities(&self, logits: &View, history: &View, destination: &ViewMut) -> Result<()> {
        shape::check_destination(destination.dims(), logits.dims())?;
        self.distribution(logits, history)?.write(MatrixMut::of(destination, None, Some(0), 0)?, destination.len());
        Ok(())
    }

    /// The lowest id whose cumulative probability exceeds `draw`.
    pub fn next(&self, logits: &View, history: &View, draw: f64) -> Result<usize> {
        Ok(self.distribution(logits, history)?.pick(draw))
    }

    fn distribution(&self, logits: &View, history: &View) -> Result<Distribution> {
        let logits = Logits::new(logits, history, self.repetition_penalty)?;
        if self.temperature == 0.0 {
            let first = top_k(&logits, 1, 1.0)?.0.first().copied().ok_or_else(|| no_token(&logits))?;
            return Ok(Distribution { ids: Some(vec![first]), weights: vec![1.0] });
        }

        let mut temperature = (self.temperature as f32).min(f32::MAX);
        let (ids, mut scores) = if (1..logits.len()).contains(&self.top_k) {
            top_k(&logits, self.top_k, temperature).map(|(ids, logits)| (Some(ids), logits))?
        } else {
            (None, logits.all()?)
        };
        let mut best = greatest(&scores);
        if best == f32::NEG_INFINITY {
            return Err(no_token(&logits));
        }
        if !(best / temperature).is_finite() {
            // The limit as scores grow: the best tokens share everything.
            scores.iter_mut().for_each(|score| *score = if *score == best { 0.0 } else { f32::NEG_INFINITY });
            (best, temperature) = (0.0, 1.0);
        }

        let mut tokens = Distribution::weigh(ids, &mut scores, temperature, best)?;
        if self.top_p < 1.0 {
            let total = tokens.total();
            keep_top_p(&scores, &mut tokens.weights, total, self.top_p)?;
        }
        if self.min_p > 0.0 {
            tokens.keep_from(self.min_p as f32);
        }
        tokens.normalise();
        Ok(tokens)
    }
}

/// Of logits that are not NaN.
fn greatest(logits: &[f32]) -> f32 {
    vectorised_once(
        #[inline(always)]
        || {
            let mut lanes = [f32::NEG_INFINITY; 32];
            for round in logits.chunks(lanes.len()) {
                lanes
                    .iter_mut()
                    .zip(round)
                    .for_each(|(most, &logit)| *most = if logit > *most { logit } else { *most });
            }
            lanes.into_iter().fold(f32::NEG_INFINITY, f32::max)
        },
    )
}

fn no_token(logits: &Logits) -> Error {
    argument(format!("no token can be drawn: none of the {} logits is finite or plus infinity", logits.len()))
}
