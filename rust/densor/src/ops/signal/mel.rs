//! Triangular filters that sum a spectrum's bins into mels. Each stores only the bins under its triangle.

use std::ops::Range;

/// The frames that go through the filters together, one in each lane of a vector.
pub const FRAMES: usize = 8;

/// Slaney's scale is linear up to this many Hz, which is this many mels, and then grows by 6.4 in every 27.
const KNEE: (f64, f64) = (1000.0, 15.0);

/// How filters are spaced and scaled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// torchaudio's default.
    Htk,
    /// Slaney's scale and normalisation.
    Slaney,
    /// Straight in mels, not in Hz. They start at 20 Hz, and leave out the last bin.
    Kaldi,
}

pub struct Filters {
    /// The bins of each filter. There is at least one, so that NaN reaches every mel, as in a dense product.
    bins: Vec<Range<usize>>,
    /// Their weights, end to end.
    weights: Vec<f32>,
}

impl Filters {
    pub fn new(scale: Scale, rate: usize, fft_size: usize, mels: usize) -> Self {
        // torchaudio rounds the Nyquist frequency down, and puts the last bin there even if the FFT's size is odd.
        let top = (rate / 2) as f64;
        let hertz = (0..=fft_size / 2).map(|bin| top * bin as f64 / (fft_size / 2) as f64);
        let spaced =
            |low: f64, high: f64| (0..mels + 2).map(move |i| low + (high - low) * i as f64 / (mels + 1) as f64);
        match scale {
            Scale::Htk => Self::triangles(hertz, spaced(0.0, htk_mel(top)).map(htk_hertz), false),
            Scale::Slaney => Self::triangles(hertz, spaced(0.0, slaney_mel(top)).map(slaney_hertz), true),
            Scale::Kaldi => {
                let places = (0..fft_size / 2).map(|bin| htk_mel((rate * bin) as f64 / fft_size as f64));
                Self::triangles(places, spaced(htk_mel(20.0), htk_mel(rate as f64 / 2.0)), false)
            }
        }
    }

    /// A filter for every three neighbouring corners, over bins at these places.
    fn triangles(places: impl Iterator<Item = f64>, corners: impl Iterator<Item = f64>, unit_area: bool) -> Self {
        let (places, corners): (Vec<_>, Vec<_>) = (places.collect(), corners.collect());
        let mut filters = Self { bins: Vec::new(), weights: Vec::new() };
        for &[left, centre, right] in corners.array_windows() {
            let first = places.partition_point(|&place| place <= left).min(places.len() - 1);
            let bins = first..places.partition_point(|&place| place < right).max(first + 1);
            let peak = if unit_area { 2.0 / (right - left) } else { 1.0 };
            let height = |place: f64| ((place - left) / (centre - left)).min((right - place) / (right - centre));
            filters.weights.extend(places[bins.clone()].iter().map(|&place| (peak * height(place).max(0.0)) as f32));
            filters.bins.push(bins);
        }
        filters
    }

    /// Sums the power of each bin into each mel.
    #[inline(always)]
    pub fn apply<'a>(&self, power: &[[f32; FRAMES]], mels: impl Iterator<Item = &'a mut [f32; FRAMES]>) {
        let mut weights = &self.weights[..];
        for (bins, mel) in self.bins.iter().zip(mels) {
            let mut sums = [0.0; FRAMES];
            for (power, weight) in power[bins.clone()].iter().zip(weights) {
                for frame in 0..FRAMES {
                    sums[frame] += weight * power[frame];
                }
            }
            (*mel, weights) = (sums, &weights[bins.len()..]);
        }
    }
}

/// The HTK scale, but for a factor that cancels.
fn htk_mel(hertz: f64) -> f64 {
    (hertz / 700.0).ln_1p()
}

fn htk_hertz(mel: f64) -> f64 {
    700.0 * mel.exp_m1()
}

fn slaney_mel(hertz: f64) -> f64 {
    if hertz < KNEE.0 { hertz / KNEE.0 * KNEE.1 } else { KNEE.1 + 27.0 * (hertz / KNEE.0).log(6.4) }
}

fn slaney_hertz(mel: f64) -> f64 {
    if mel < KNEE.1 { mel / KNEE.1 * KNEE.0 } else { KNEE.0 * 6.4f64.powf((mel - KNEE.1) / 27.0) }
}
