//! Finds where to cut a long sound, so that no word is cut in two.

use super::waves::{read_reflected, within};
use crate::engine::{Matrix, MatrixMut};
use crate::memory::{Output, View, try_with_capacity, zeroed};
use crate::types::{DType, Result, argument};

/// The weights of the blocks around a cut. They favour the middle of a short pause.
const WEIGHTS: [f64; 8] = [1.0, 2.0, 3.0, 4.0, 4.0, 3.0, 2.0, 1.0];

/// The ends of pieces that cover a sound, as `i32`. Each but the last has over half of `max_samples`.
pub fn pauses(wave: &View, max_samples: i64, output: Output) -> Result<()> {
    let most = within("maxSamples", max_samples, 1..=i32::MAX as usize)?;
    let &[len] = wave.dims() else {
        return Err(argument(format!(
            "the wave has shape {:?}, but needs one axis of samples; take the Mean of its channels, or one of them",
            wave.dims()
        )));
    };
    let sound = Matrix::of(wave, None, Some(0), 0)?;
    let mut ends = try_with_capacity(len / (most / 2 + 1) + 1)?;
    let mut start = 0;
    if len > most {
        let mut search = Search::new(most)?;
        while len - start > most {
            start = search.quietest_up_to(sound, start + most);
            ends.push(start as i32);
        }
    }
    ends.push(len as i32);

    let destination = output.place(DType::I32, &[ends.len()])?;
    MatrixMut::of(&destination, None, Some(0), 0)?.write(&ends, ends.len());
    Ok(())
}

/// Compares the cuts between the blocks of a piece's second half.
struct Search {
    block: Vec<f32>,
    energies: Vec<f64>,
}

impl Search {
    fn new(most: usize) -> Result<Self> {
        // The rate is unknown. At 16 kHz a block is 25 ms of a piece of 30 s, and 10 ms of a shorter one.
        let block_len = (most / 1200).max((most / 64).clamp(1, 160));
        let cuts = (most - 1) / 2 / block_len + 1;
        Ok(Self { block: zeroed(block_len)?, energies: zeroed(cuts + WEIGHTS.len() - 1)? })
    }

    /// Of equally quiet cuts it takes the latest. NaN is never quiet.
    fn quietest_up_to(&mut self, sound: Matrix, latest: usize) -> usize {
        let block_len = self.block.len();
        let mut start = (latest + WEIGHTS.len() / 2 * block_len) as isize;
        for energy in &mut self.energies {
            start -= block_len as isize;
            read_reflected(sound, sound.extent().cols, start, &mut self.block);
            *energy = self.block.iter().map(|&sample| f64::from(sample) * f64::from(sample)).sum();
        }
        let (mut best, mut least) = (latest, f64::INFINITY);
        for (blocks_back, energies) in self.energies.windows(WEIGHTS.len()).enumerate() {
            let loudness: f64 = energies.iter().zip(WEIGHTS).map(|(energy, weight)| energy * weight).sum();
            if loudness < least {
                best = latest - blocks_back * block_len;
                least = loudness;
            }
        }
        best
    }
}
