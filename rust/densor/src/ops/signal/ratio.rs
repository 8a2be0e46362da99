//! The arithmetic of a change of rate: how many results there are, and which samples each one reads.

/// A result is summed in so many interleaved parts, at every SIMD level.
pub const LANES: usize = 8;
/// The sinc's zeros on each side.
pub const ZEROS: f32 = 6.0;
/// The cutoff, as a share of the lower rate's Nyquist frequency.
const ROLLOFF: f64 = 0.99;

/// Two rates in their lowest terms: `from` samples give `to` results.
#[derive(Clone, Copy, PartialEq)]
pub struct Ratio {
    pub from: usize,
    pub to: usize,
    /// The samples that a result weighs on each side.
    pub width: usize,
}

impl Ratio {
    pub fn new(from: usize, to: usize) -> Self {
        let (mut divisor, mut rest) = (from, to);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let lowest = Self { from: from / divisor, to: to / divisor, width: 0 };
        Self { width: (f64::from(ZEROS) * lowest.from as f64 / lowest.cutoff()).ceil() as usize, ..lowest }
    }

    pub fn is_one(self) -> bool {
        self.from == self.to
    }

    pub fn cutoff(self) -> f64 {
        self.from.min(self.to) as f64 * ROLLOFF
    }

    /// Without the taps that can never reach a sound of so many samples. Whole vectors go, so that no bit changes.
    pub fn narrowed_to(self, samples: usize) -> Self {
        let spare = self.width.saturating_sub(samples.max(1));
        Self { width: self.width - spare / LANES * LANES, ..self }
    }

    /// The samples that a result reads.
    pub fn taps(self) -> usize {
        (2 * self.width).next_multiple_of(LANES)
    }

    /// The sample at or before a result.
    pub fn place(self, result: usize) -> usize {
        result * self.from / self.to
    }

    /// The first sample that a result reads, which may lie before the sound.
    pub fn start(self, result: usize) -> isize {
        (self.place(result) + 1) as isize - self.width as isize
    }

    /// The results that read nothing past so many samples.
    pub fn settled_len(self, samples: usize) -> usize {
        ((samples + self.width).saturating_sub(self.taps()) * self.to).div_ceil(self.from)
    }

    /// torchaudio rounds the length to f32, then up, and has results for no more than one cycle past the whole ones.
    /// A stream that outgrows every tensor gets the exact length, as the rounding would hold back ever more.
    pub fn resampled_len(self, samples: usize) -> usize {
        if self.is_one() {
            return samples;
        }
        let exact = self.to as f64 * samples as f64 / self.from as f64;
        let rounded = if exact <= 2f64.powi(31) { f64::from(exact as f32) } else { exact };
        (rounded.ceil() as usize).min((samples / self.from + 1).saturating_mul(self.to))
    }
}
