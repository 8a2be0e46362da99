//! Chance: PyTorch's random tensors, and drawing a language model's next token.

mod distribution;
mod logits;
mod noise;
mod sampler;
mod top_k;
mod top_p;
mod twister;

pub use noise::Generator;
pub use sampler::Sampler;
