//! From logits to the next token, by the steps of transformers' logits processors and in their order.

use super::distribution::Distribution;
use super::top_k::{Maxima, top_k};
use super::top_p::keep_top_p;
use crate::engine::{Matrix, MatrixMut};
use crate::memory::{View, ViewMut, try_with_capacity};
use crate::types::shape;
use crate::types::{Result, argument};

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
        let mut logits = Matrix::read_list::<f32>(logits, "logits")?;
        self.penalise(&mut logits, Matrix::read_list(history, "history")?)?;
        let mut maxima = Maxima::new(&logits, self.top_k)?;
        let mut best = maxima.overall();
        check_logits(&logits, best)?;
        if self.temperature == 0.0 {
            return Ok(Distribution { ids: Some(vec![maxima.first_place(&logits, best) as u32]), weights: vec![1.0] });
        }

        let mut temperature = (self.temperature as f32).min(f32::MAX);
        if !(best / temperature).is_finite() {
            // The limit as scores grow: the best tokens share everything.
            logits.iter_mut().for_each(|logit| *logit = if *logit == best { 0.0 } else { f32::NEG_INFINITY });
            (maxima, best, temperature) = (Maxima::new(&logits, self.top_k)?, 0.0, 1.0);
        }
        let (ids, mut scores) = if (1..logits.len()).contains(&self.top_k) {
            top_k(&logits, maxima, self.top_k, temperature).map(|(ids, logits)| (Some(ids), logits))?
        } else {
            (None, logits)
        };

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

    /// All the logits are fetched before any is changed, so an id that comes twice is penalised once.
    /// An id past the logits, such as an image's token, cannot be drawn, and is skipped.
    fn penalise(&self, logits: &mut [f32], mut history: Vec<i64>) -> Result<()> {
        if let Some(id) = history.iter().find(|&&id| id < 0) {
            return Err(argument(format!("the history has id {id}, but ids start at 0")));
        }
        history.retain(|&id| id < logits.len() as i64);
        let penalty = (self.repetition_penalty as f32).clamp(f32::MIN_POSITIVE, f32::MAX);
        let mut penalised = try_with_capacity(history.len())?;
        for &id in &history {
            let logit = logits[id as usize];
            let changed = if logit < 0.0 { logit * penalty } else { logit / penalty };
            penalised.push(if logit.is_finite() { changed.clamp(f32::MIN, f32::MAX) } else { logit });
        }
        history.iter().zip(penalised).for_each(|(&id, logit)| logits[id as usize] = logit);
        Ok(())
    }
}

/// `best` is the greatest logit, or NaN if there is one.
fn check_logits(logits: &[f32], best: f32) -> Result<()> {
    if best > f32::NEG_INFINITY {
        return Ok(());
    }
    Err(argument(match logits.iter().position(|logit| logit.is_nan()) {
        Some(id) => format!("logit {id} is NaN"),
        None => format!("no token can be drawn: none of the {} logits is finite or plus infinity", logits.len()),
    }))
}
