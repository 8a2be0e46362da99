//! A language model's logits, as they are after the repetition penalty.

use crate::cpu::vectorised_once;
use crate::engine::Matrix;
use crate::memory::{View, zeroed};
use crate::types::{Error, Result, argument};

/// Ids in a word of [`Logits::seen`].
const WORD: usize = u64::BITS as usize;

pub struct Logits<'a> {
    row: Matrix<'a>,
    /// A bit for each id of the history, so one that comes twice is penalised once. Empty if none is penalised.
    seen: Vec<u64>,
    penalty: f32,
}

impl<'a> Logits<'a> {
    /// An id of the history that is past the logits, such as an image's token, cannot be drawn, and is skipped.
    pub fn new(logits: &View<'a>, history: &View, penalty: f64) -> Result<Self> {
        let (row, history) = (Matrix::list(logits, "logits")?, Matrix::read_list::<i64>(history, "history")?);
        if let Some(id) = history.iter().find(|&&id| id < 0) {
            return Err(argument(format!("the history has id {id}, but ids start at 0")));
        }
        let penalised = if penalty == 1.0 || history.is_empty() { 0 } else { logits.len() };
        let mut seen = zeroed::<u64>(penalised.div_ceil(WORD))?;
        for id in history.into_iter().map(|id| id as usize).filter(|&id| id < penalised) {
            seen[id / WORD] |= 1 << (id % WORD);
        }
        Ok(Self { row, seen, penalty: (penalty as f32).clamp(f32::MIN_POSITIVE, f32::MAX) })
    }

    pub fn len(&self) -> usize {
        self.row.extent().cols
    }

    /// Fills `own` with the logits from id `first` on, which is a multiple of 64.
    pub fn read(&self, first: usize, own: &mut [f32]) {
        self.row.part(0..1, first..first + own.len()).read(own, own.len());
        for (logits, mut word) in own.chunks_mut(WORD).zip(self.seen.iter().copied().skip(first / WORD)) {
            while word != 0 {
                let logit = &mut logits[word.trailing_zeros() as usize];
                if logit.is_finite() {
                    let changed = if *logit < 0.0 { *logit * self.penalty } else { *logit / self.penalty };
                    *logit = changed.clamp(f32::MIN, f32::MAX);
                }
                word &= word - 1;
            }
        }
    }

    /// Every logit, unless one is NaN.
    pub fn all(&self) -> Result<Vec<f32>> {
        let mut all = zeroed(self.len())?;
        self.read(0, &mut all);
        let has_nan = vectorised_once(
            #[inline(always)]
            || all.iter().fold(false, |any, logit| any | logit.is_nan()),
        );
        match has_nan.then(|| all.iter().position(|logit| logit.is_nan())).flatten() {
            Some(id) => Err(not_a_number(id)),
            None => Ok(all),
        }
    }
}

pub fn not_a_number(id: usize) -> Error {
    argument(format!("logit {id} is NaN"))
}
