//! Random tensors, and the sampling of tokens.

use crate::listing::listing;
use crate::read::{self, Descriptor, Output, give, items};
use crate::status::{Status, guard};
use densor::Result;
use densor::raw::DType;
use densor::raw::ops::random::{Generator, Sampler};
use interoptopus::ffi;

listing!(densor_seed_random, densor_fill_random, densor_token_probabilities, densor_next_token;; RANDOM_STATE_WORDS);

/// The length of a generator's state.
#[ffi]
pub const RANDOM_STATE_WORDS: usize = Generator::SAVED_WORDS;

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

/// Stores the state of a new generator.
#[ffi]
pub unsafe fn densor_seed_random(seed: i64, state: *mut u32) -> Status {
    guard(|| unsafe { give(state, &Generator::new(seed).save()) })
}

/// Gives uniform or normal values in a shape, and advances the state.
#[ffi]
pub unsafe fn densor_fill_random(
    normal: bool,
    state: *mut u32,
    sizes: *const i32,
    rank: usize,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        let mut generator = Generator::restore(items(state, Generator::SAVED_WORDS)?)?;
        generator.fill(normal, &read::output(result)?.place(DType::F32, &read::shape(sizes, rank)?)?)?;
        give(state, &generator.save())
    })
}

/// Gives the probability of each token.
#[ffi]
pub unsafe fn densor_token_probabilities(
    settings: *const SamplerSettings,
    logits: *const Descriptor,
    history: *const Descriptor,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        let logits = read::view(logits)?;
        let destination = read::output(result)?.place(DType::F32, logits.dims())?;
        sampler(settings)?.probabilities(&logits, &read::view(history)?, &destination)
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
