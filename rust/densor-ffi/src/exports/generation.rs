//! Random tensors, and the sampling of tokens.

use crate::descriptor::{self as read, Descriptor, give, items, malformed};
use crate::listing::listing;
use crate::status::{Status, guard};
use densor::Result;
use densor::raw::ops::random::{Generator, Sampler};
use interoptopus::ffi;

listing!(densor_seed_random, densor_fill_random, densor_token_probabilities, densor_next_token);

/// How a token is drawn.
#[ffi]
#[derive(Clone, Copy)]
pub struct SamplerSettings {
    pub temperature: f64,
    pub top_k: usize,
    pub top_p: f64,
    pub min_p: f64,
    pub repetition_penalty: f64,
}

unsafe fn sampler(settings: *const SamplerSettings) -> Result<Sampler> {
    let SamplerSettings { temperature, top_k, top_p, min_p, repetition_penalty } = unsafe { items(settings, 1) }?[0];
    Ok(Sampler { temperature, top_k, top_p, min_p, repetition_penalty })
}

/// Stores the state of a new generator, in so many words.
#[ffi]
pub unsafe fn densor_seed_random(seed: i64, state: *mut u32, words: usize) -> Status {
    guard(|| match words {
        Generator::SAVED_WORDS => unsafe { give(state, &Generator::new(seed).save()) },
        _ => Err(malformed("a generator's state of the wrong length")),
    })
}

/// Fills a destination with uniform or normal values, and advances the state.
#[ffi]
pub unsafe fn densor_fill_random(
    normal: bool,
    state: *mut u32,
    words: usize,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe {
        let mut generator = Generator::restore(items(state, words)?)?;
        generator.fill(normal, &read::view_mut(destination)?)?;
        give(state, &generator.save())
    })
}

/// Writes the probability of each token.
#[ffi]
pub unsafe fn densor_token_probabilities(
    settings: *const SamplerSettings,
    logits: *const Descriptor,
    history: *const Descriptor,
    destination: *const Descriptor,
) -> Status {
    guard(|| unsafe {
        sampler(settings)?.probabilities(&read::view(logits)?, &read::view(history)?, &read::view_mut(destination)?)
    })
}

/// Gives the lowest id whose cumulative probability exceeds a draw.
#[ffi]
pub unsafe fn densor_next_token(
    settings: *const SamplerSettings,
    logits: *const Descriptor,
    history: *const Descriptor,
    draw: f64,
    token: *mut usize,
) -> Status {
    guard(|| unsafe { give(token, &[sampler(settings)?.next(&read::view(logits)?, &read::view(history)?, draw)?]) })
}
