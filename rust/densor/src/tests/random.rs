use super::model::Value::{Float, Int};
use super::test_tensor::TestTensor;
use super::*;
use crate::memory::Item;
use crate::ops::random::{Generator, Sampler};
use crate::tuning::RANDOM_BLOCK;
use ndarray::{Array1, ArrayD};
use std::f64::consts::TAU;

const F32: Item = Item::Number(DType::F32);

/// MT19937 as its recurrence, and PyTorch's ways from its words to floats.
struct Stream {
    /// Every word so far, untempered.
    words: Vec<u32>,
    spare: Option<f64>,
}

impl Stream {
    fn new(seed: u32) -> Self {
        let mut words = vec![seed];
        for i in 1..624 {
            let last = words[i - 1];
            words.push((last ^ last >> 30).wrapping_mul(1_812_433_253).wrapping_add(i as u32));
        }
        Self { words, spare: None }
    }

    fn word(&mut self) -> u32 {
        let state = &self.words[self.words.len() - 624..];
        let joined = state[0] & 0x8000_0000 | state[1] & 0x7fff_ffff;
        let mut word = state[397] ^ joined >> 1 ^ if joined % 2 == 1 { 0x9908_b0df } else { 0 };
        self.words.push(word);
        word ^= word >> 11;
        word ^= word << 7 & 0x9d2c_5680;
        word ^= word << 15 & 0xefc6_0000;
        word ^ word >> 18
    }

    fn uniform(&mut self, len: usize) -> Vec<f64> {
        (0..len).map(|_| f64::from(self.word() & 0xff_ffff) / 2f64.powi(24)).collect()
    }

    fn wide_uniform(&mut self) -> f64 {
        let high = self.word() & 0x1f_ffff;
        (f64::from(high) * 2f64.powi(32) + f64::from(self.word())) / 2f64.powi(53)
    }

    fn normal(&mut self, len: usize) -> Vec<f64> {
        if len < 16 {
            return (0..len).map(|_| self.one_normal()).collect();
        }
        let mut values = self.uniform(len);
        values.chunks_exact_mut(16).for_each(to_normal);
        if !len.is_multiple_of(16) {
            values[len - 16..].copy_from_slice(&self.uniform(16));
            to_normal(&mut values[len - 16..]);
        }
        values
    }

    fn one_normal(&mut self) -> f64 {
        self.spare.take().unwrap_or_else(|| {
            let turn = self.wide_uniform();
            let [first, second] = box_muller(self.wide_uniform(), turn);
            self.spare = Some(second);
            first
        })
    }
}

fn box_muller(depth: f64, turn: f64) -> [f64; 2] {
    [f64::cos, f64::sin].map(|wave| (-2.0 * (1.0 - depth).ln()).sqrt() * wave(TAU * turn))
}

fn to_normal(group: &mut [f64]) {
    for i in 0..8 {
        [group[i], group[i + 8]] = box_muller(group[i], group[i + 8]);
    }
}

/// Asserts that each element is within its tolerance, and has the bits that it had the first time.
fn check_close(
    tensor: &TestTensor,
    expected: &[f64],
    first: &mut Option<ArrayD<u128>>,
    tolerance: impl Fn(f64) -> f64,
) {
    for (place, (value, &wanted)) in tensor.values().iter().zip(expected).enumerate() {
        assert!((value.float() - wanted).abs() <= tolerance(wanted), "{value:?} at {place}, not {wanted}");
    }
    tensor.check(first.get_or_insert_with(|| tensor.elements()));
}

/// Each call goes on from a saved state, so it also shows where the last left the stream.
#[test]
fn noise_follows_the_twister_from_call_to_call() {
    let lengths = (0..50).chain([623, 624, 625, RANDOM_BLOCK, RANDOM_BLOCK + 17, PARALLEL_BYTES / 4 + 5]);
    for_cases(lengths, |rng, &len| {
        let seed = rng.i64(..);
        let (mut stream, mut saved) = (Stream::new(seed as u32), Generator::new(seed).save());
        for (normal, dims) in [(true, vec![len]), (false, vec![len]), (true, vec![rng.usize(1..4), rng.usize(..12)])] {
            let len = dims.iter().product();
            let expected = if normal { stream.normal(len) } else { stream.uniform(len) };
            let (noise, before, mut first) = (TestTensor::output(rng, F32, &dims), saved, None);
            at_every_setting(|| {
                let mut generator = Generator::restore(&before).unwrap();
                generator.fill(normal, &noise.view_mut()).unwrap();
                check_close(&noise, &expected, &mut first, |_| if normal { 2e-5 } else { 0.0 });
                saved = generator.save();
            });
        }
    });
}

/// transformers' steps, by a stable sort in f64.
fn probabilities(sampler: &Sampler, logits: &[f64], history: &[usize]) -> Vec<f64> {
    let penalised = |(id, &logit): (usize, &f64)| match history.contains(&id) {
        true if logit < 0.0 => logit * sampler.repetition_penalty,
        true => logit / sampler.repetition_penalty,
        false => logit,
    };
    let scores = Vec::from_iter(logits.iter().enumerate().map(penalised));
    let mut rising = Vec::from_iter(0..scores.len());
    rising.sort_by(|&a, &b| scores[a].partial_cmp(&scores[b]).unwrap());
    let best = scores[rising[scores.len() - 1]];
    if sampler.temperature == 0.0 {
        let first = scores.iter().position(|&score| score == best);
        return (0..scores.len()).map(|id| f64::from(Some(id) == first)).collect();
    }

    let least = scores[rising[if sampler.top_k == 0 { 0 } else { scores.len().saturating_sub(sampler.top_k) }]];
    let weight = |&score: &f64| if score < least { 0.0 } else { ((score - best) / sampler.temperature).exp() };
    let mut weights = Vec::from_iter(scores.iter().map(weight));
    let mut spare = weights.iter().sum::<f64>() * (1.0 - sampler.top_p);
    for &id in &rising[..scores.len() - 1] {
        spare -= weights[id];
        if spare >= 0.0 || weights[id] < sampler.min_p {
            weights[id] = 0.0;
        }
    }
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

#[test]
fn the_sampler_keeps_and_draws_what_a_sort_does() {
    for_cases((1..150).chain([511, 512, 513, 1025, 5003]), |rng, &len| {
        let sampler = Sampler {
            temperature: [0.0, 0.5, 1.0, 1.0, 2.0][rng.usize(..5)],
            top_k: [0, rng.usize(1..10), rng.usize(1..len + 2)][rng.usize(..3)],
            top_p: [1.0, rng.f64(), rng.f64()][rng.usize(..3)],
            min_p: [0.0, 0.0, rng.f64()][rng.usize(..3)],
            repetition_penalty: [1.0, 2.0][rng.usize(..2)],
        };
        // Coarse steps make ties. Some tokens are ruled out, and some ids are past the logits.
        let steps = [4, 1 << 16][rng.usize(..2)];
        let logits = Vec::from_iter((0..len).map(|id| match id > 0 && rng.u8(..9) == 0 {
            true => f64::NEG_INFINITY,
            false => f64::from(rng.i32(-4 * steps..4 * steps)) / f64::from(steps),
        }));
        let history = Vec::from_iter((0..rng.usize(..9)).map(|_| rng.usize(..len + 3)));
        let (expected, draw) = (probabilities(&sampler, &logits, &history), rng.f64());
        let token = (0..len).find(|&id| expected[..=id].iter().sum::<f64>() > draw).unwrap();

        let logits = Array1::from_iter(logits.iter().map(|&logit| Float(logit).bits(DType::F32)));
        let history = Array1::from_iter(history.iter().map(|&id| Int(id as i128).bits(DType::I64)));
        let logits = TestTensor::holding(rng, DType::F32, &logits.into_dyn());
        let history = TestTensor::holding(rng, DType::I64, &history.into_dyn());
        let (chances, mut first) = (TestTensor::output(rng, F32, &[len]), None);
        at_every_setting(|| {
            sampler.probabilities(&logits.view(), &history.view(), &chances.view_mut()).unwrap();
            check_close(&chances, &expected, &mut first, |wanted| 2e-5 * wanted);
            assert_eq!(sampler.next(&logits.view(), &history.view(), draw).unwrap(), token);
        });
    });
}
