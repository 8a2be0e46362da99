//! What the operations on sounds share: their checks, and reading past a sound's ends.

use crate::engine::Matrix;
use crate::layout::Layout;
use crate::types::{Result, argument};
use std::ops::RangeInclusive;

/// The highest rate in Hz. It bounds the tables.
pub const MAX_RATE: usize = 1_000_000;
/// A last axis of at most so many is taken for channels,
const MOST_CHANNELS: usize = 8;
/// if the axis before it has at least so many.
const FEWEST_SAMPLES: usize = 64;

/// An argument that is within its limits.
pub fn within(name: &str, value: i64, limits: RangeInclusive<usize>) -> Result<usize> {
    let (least, most) = (limits.start(), limits.end());
    let size = usize::try_from(value).ok().filter(|size| limits.contains(size));
    size.ok_or_else(|| argument(format!("{name} is {value}, but must be from {least} to {most}")))
}

/// The samples in each sound, and the sizes of the batch.
pub fn samples_and_batch<'a>(waves: &Layout<'a>) -> Result<(usize, &'a [usize])> {
    match waves.dims() {
        [batch @ .., samples] => Ok((*samples, batch)),
        [] => Err(argument("the waves have rank 0, but need a last axis of samples")),
    }
}

/// Refuses sounds whose channels seem to be interleaved, as files and microphones give them.
pub fn check_channels_first(waves: &Layout) -> Result<()> {
    match *waves.dims() {
        [.., samples, channels @ 1..=MOST_CHANNELS] if samples >= FEWEST_SAMPLES => Err(argument(format!(
            "the waves have shape {:?}, which looks like {samples} samples of {channels} interleaved channels, but \
             samples belong on the last axis; call Transpose(-1, -2), or Mean(axis: -1) for one channel. If the \
             sounds really are so short, add an axis with Unsqueeze(-2)",
            waves.dims()
        ))),
        _ => Ok(()),
    }
}

/// Reads a sound, which is one row, from sample `start` on. Outside the sound there is silence.
pub fn read_padded(sound: Matrix, start: isize, own: &mut [f32]) {
    let len = sound.extent().cols as isize;
    let inside = start.clamp(0, len) as usize..(start + own.len() as isize).clamp(0, len) as usize;
    let (before, rest) = own.split_at_mut((-start).clamp(0, own.len() as isize) as usize);
    let (middle, after) = rest.split_at_mut(inside.len());
    before.fill(0.0);
    sound.part(0..1, inside).read(middle, middle.len());
    after.fill(0.0);
}

/// Reads a sound that is padded to `len` samples and reflected at both ends, by fewer than that.
pub fn read_reflected(sound: Matrix, len: usize, start: isize, own: &mut [f32]) {
    let (last, end) = (len as isize - 1, start + own.len() as isize);
    let (before, rest) = own.split_at_mut((end.min(0) - start).max(0) as usize);
    let (middle, after) = rest.split_at_mut((end.min(last + 1) - start.max(0)).max(0) as usize);
    read_padded(sound, start.max(0), middle);
    for (part, mirrored_start) in [(before, 1 - end.min(0)), (after, 2 * last + 1 - end)] {
        if !part.is_empty() {
            read_padded(sound, mirrored_start, part);
            part.reverse();
        }
    }
}
