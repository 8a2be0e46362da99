//! Sounds in random layouts: near the model, and with the same bits at every setting.

use super::test_tensor::TestTensor;
use super::{at_every_setting, for_cases, signal_model as model};
use crate::memory::{Allocator, Item, Output, ViewMut};
use crate::ops::signal::{self, Downmix, Progress, Recipe, Recording, Scale, Window};
use crate::types::{DType, Result};
use fastrand::Rng;
use ndarray::ArrayD;
use std::cell::OnceCell;

const RATES: [(usize, usize); 11] = [
    (44_100, 16_000),
    (48_000, 16_000),
    (32_000, 16_000),
    (22_050, 16_000),
    (8_000, 11_025),
    (1, 9),
    (700, 3),
    (5, 5),
    (192_001, 192_000),
    (999_999, 16_000),
    (1_000_000, 1),
];

/// Makes a result in a random layout, whatever its shape.
struct Maker {
    item: Item,
    seed: u64,
    made: OnceCell<TestTensor>,
}

impl Allocator for Maker {
    fn allocate(&self, dims: &[usize]) -> Result<ViewMut<'_>> {
        Ok(self.made.get_or_init(|| TestTensor::output(&mut Rng::with_seed(self.seed), self.item, dims)).view_mut())
    }
}

fn result_of(rng: &mut Rng, dtype: DType, operation: impl FnOnce(Output) -> Result<()>) -> Vec<f64> {
    let maker = Maker { item: dtype.into(), seed: rng.u64(..), made: OnceCell::new() };
    operation(Output::New(maker.item, &maker)).unwrap();
    maker.made.get().unwrap().values().iter().map(|value| value.float()).collect()
}

fn noise(rng: &mut Rng, len: usize) -> Vec<f64> {
    (0..len).map(|_| f64::from(2.0 * rng.f32() - 1.0)).collect()
}

fn tensor(rng: &mut Rng, dims: &[usize], values: &[f64]) -> TestTensor {
    let bits = values.iter().map(|&value| (value as f32).to_bits().into()).collect();
    TestTensor::holding(rng, DType::F32, &ArrayD::from_shape_vec(dims, bits).unwrap())
}

/// Gives the operation's result, which is the same at every setting.
fn steady(rng: &mut Rng, operation: impl Fn(Output) -> Result<()>) -> Vec<f64> {
    let mut first = None;
    at_every_setting(|| {
        let result = result_of(rng, DType::F32, &operation);
        assert!(*first.get_or_insert_with(|| result.clone()) == result, "the bits changed");
    });
    first.unwrap()
}

fn assert_near(actual: &[f64], expected: impl IntoIterator<Item = f64>, share_of_peak: f64) {
    let expected = Vec::from_iter(expected);
    let tolerance = share_of_peak * expected.iter().fold(1.0, |peak, value| value.abs().max(peak));
    assert_eq!(actual.len(), expected.len());
    for (place, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert!((actual - expected).abs() <= tolerance, "element {place} is {actual}, not {expected}");
    }
}

fn resampled(rng: &mut Rng, dims: &[usize], samples: &[f64], (from, to): (usize, usize)) -> Vec<f64> {
    let waves = tensor(rng, dims, samples);
    steady(rng, |output| signal::resample(&waves.view(), from as i64, to as i64, output))
}

#[test]
fn resampling_is_the_windowed_sinc() {
    let lens = || (1..40).step_by(3).chain([700, 6_000]);
    for_cases(RATES.iter().flat_map(|&rates| lens().map(move |len| (rates, len))), |rng, &((from, to), len)| {
        let len = (len * from.min(to)).div_ceil(to);
        let samples = noise(rng, 2 * len);
        let expected = samples.chunks(len).flat_map(|sound| model::resampled(sound, from, to));
        assert_near(&resampled(rng, &[2, len], &samples, (from, to)), expected, 1e-4);
    });
}

/// The results that follow `progress`, which it moves on.
fn piece(rng: &mut Rng, kept: &[f64], (from, to): (usize, usize), progress: &mut Progress, is_last: bool) -> Vec<f64> {
    let kept = tensor(rng, &[kept.len()], kept);
    result_of(rng, DType::F32, |output| {
        *progress = signal::resample_piece(&kept.view(), from as i64, to as i64, *progress, is_last, output)?;
        Ok(())
    })
}

#[test]
fn pieces_join_to_the_whole() {
    for_cases(RATES.iter().flat_map(|&rates| [(rates, 60, 2), (rates, 2_000, 500)]), |rng, &(rates, len, longest)| {
        let samples = noise(rng, len);
        let whole = resampled(rng, &[len], &samples, rates);
        at_every_setting(|| {
            let (mut joined, mut progress, mut end) = (Vec::new(), Progress::default(), 0);
            while end < len {
                end = len.min(end + rng.usize(..longest));
                joined.extend(piece(rng, &samples[progress.dropped..end], rates, &mut progress, false));
            }
            joined.extend(piece(rng, &samples[progress.dropped..], rates, &mut progress, true));
            assert!(joined == whole);
        });
    });
}

/// torchaudio rounds such a length by whole samples, so it can fall short of the results that are settled.
#[test]
fn a_long_stream_never_outruns_its_length() {
    for_cases([1 << 29, (1 << 31) - 128, 1 << 40], |rng, &given| {
        let start = Progress { dropped: 3 * given - 100, given };
        for len in (130..900).step_by(29) {
            let (samples, mut streamed) = (noise(rng, len), start);
            let mut joined = piece(rng, &samples, (3, 1), &mut streamed, false);
            joined.extend(piece(rng, &samples[streamed.dropped - start.dropped..], (3, 1), &mut streamed, true));
            assert!(joined == piece(rng, &samples, (3, 1), &mut { start }, true));
            assert!(streamed.given.abs_diff((start.dropped + len) / 3) <= 65);
        }
    });
}

#[test]
fn a_recording_and_its_downmix_are_those_of_the_whole() {
    let cases = [(1, 0, (3, 2)), (1, 9_000, (5, 5)), (2, 70_000, (441, 160)), (3, 40_000, (3, 1)), (2, 99, (1, 9))];
    for_cases(cases, |rng, &(count, len, (from, to))| {
        let channels = Vec::from_iter((0..count).map(|_| noise(rng, len)));
        let (mut recording, mut downmix) = (Recording::new(count), Downmix::new(from as i64, to as i64).unwrap());
        let mut start = 0;
        while start < len {
            let part = start..len.min(start + rng.usize(..5_000));
            let narrow = |channel: &Vec<f64>| Vec::from_iter(channel[part.clone()].iter().map(|&sample| sample as f32));
            let block = Vec::from_iter(channels.iter().map(narrow));
            recording.push(&block).and(downmix.push(&block)).unwrap();
            start = part.end;
        }
        assert!(result_of(rng, DType::F32, |output| recording.finish(output)) == channels.concat());
        let mean = Vec::from_iter((0..len).map(|i| channels.iter().map(|it| it[i]).sum::<f64>() / count as f64));
        let expected = resampled(rng, &[len], &mean, (from, to));
        assert!(result_of(rng, DType::F32, |output| downmix.finish(output)) == expected);
    });
}

#[test]
fn spectra_and_mels_are_a_plain_transform() {
    for_cases(2..=40usize, |rng, &size| {
        let hop = rng.usize(1..2 * size);
        let len = size / 2 + 1 + if size % 8 == 0 { 600 * hop } else { rng.usize(..40 * hop) };
        let (samples, weights) = (noise(rng, 2 * len), noise(rng, size));
        let (waves, window) = (tensor(rng, &[2, len], &samples), tensor(rng, &[size], &weights));
        let spectra =
            steady(rng, |output| signal::stft(&waves.view(), size as i64, hop as i64, &window.view(), output));
        assert_near(&spectra, samples.chunks(len).flat_map(|sound| model::stft(sound, hop, &weights)), 1e-6);

        let recipe = Recipe::mel_spectrogram(8_000, size as i64, hop as i64, 3, Scale::Htk).unwrap();
        let mels = steady(rng, |output| signal::features(&recipe, &waves.view(), output));
        assert_near(&mels, samples.chunks(len).flat_map(|sound| model::mel_spectrogram(sound, size, hop, 3)), 1e-5);
    });
}

#[test]
fn the_way_back_is_a_plain_overlap_and_add() {
    for_cases(2..=40usize, |rng, &size| {
        let (bins, hop) = (size / 2 + 1, rng.usize(size.div_ceil(4)..=size));
        let frames = if size % 8 == 0 { 9_000 / hop } else { rng.usize(1..70) };
        let len = (frames * hop + size).saturating_sub(rng.usize(..3 * size));
        let values = noise(rng, 2 * bins * frames * 2);
        let weights = Vec::from_iter(noise(rng, size).iter().map(|&it| f64::from(it as f32 + 2.0)));
        let (spectra, window) = (tensor(rng, &[2, bins, frames, 2], &values), tensor(rng, &[size], &weights));
        let sounds = steady(rng, |output| {
            signal::istft(&spectra.view(), size as i64, hop as i64, &window.view(), len as i64, output)
        });
        assert_near(&sounds, values.chunks(values.len() / 2).flat_map(|it| model::istft(it, hop, &weights, len)), 1e-6);
    });
}

/// Their logarithms make a gain a constant. Python's recorded answers check the values themselves.
#[test]
fn a_gain_shifts_logarithmic_features() {
    let kaldi = |window| (Recipe::kaldi(23, 8_000, window).unwrap(), 100f64.ln());
    for_cases(
        [kaldi(Window::Povey), kaldi(Window::Hamming), (Recipe::whisper(5).unwrap(), 0.5)],
        |rng, (recipe, shift)| {
            let samples = noise(rng, 6_000);
            let [quiet, loud] = [10.0, 100.0].map(|gain| {
                let waves = tensor(rng, &[6_000], &Vec::from_iter(samples.iter().map(|sample| gain * sample)));
                steady(rng, |output| signal::features(recipe, &waves.view(), output))
            });
            assert_near(&loud, quiet.iter().map(|value| value + shift), 1e-5);
        },
    );
}

#[test]
fn a_cut_falls_in_the_pause() {
    for_cases((64..3_000).step_by(97), |rng, &most: &usize| {
        let len = most + most / 2;
        let start = rng.usize(most / 2 + 1..most - most / 8);
        let mut samples = noise(rng, len);
        samples[start..=start + most / 8].fill(0.0);
        let wave = tensor(rng, &[len], &samples);
        let ends = result_of(rng, DType::I32, |output| signal::pauses(&wave.view(), most as i64, output));
        assert_eq!(ends[1..], [len as f64]);
        assert_eq!(samples[ends[0] as usize], 0.0);
    });
}
