//! The loops over a batch.

use super::batch::{Batch, Transfer};
use crate::cpu::{LINE, Ptr, prefetch_far, prefetch_lines};
use crate::engine::chunk::{Chunk, with_chunk};
use crate::layout::Axis;
use crate::memory::Item;
use crate::tuning::PICKS_AHEAD;
use crate::types::{Bool, DType, Number, with_type};

impl Transfer {
    /// # Safety
    /// Every element of the batch is valid for this transfer of `item`, and the two sides are apart.
    pub unsafe fn apply(self, mut batch: Batch, item: Item) {
        let mut size = item.size();
        // SAFETY: the caller's promise; a contiguous run moves as one wide element.
        unsafe {
            match (self, item) {
                _ if self.has_long_rows(batch.run, item) => super::rows::transfer(self, &batch, batch.run.len * size),
                (Self::Locate, _) => batch.each(|picked, other| other.write(picked.0.addr() as i64)),
                (Self::Add(dtype), _) => with_type!(dtype, T => batch.each_of::<T>(|picked, other| {
                    picked.write(picked.read::<T>().plus(other.read()));
                })),
                (_, Item::Number(DType::Bool)) => {
                    let copy = |from: Ptr, to: Ptr| to.write(from.read::<Bool>().canonical());
                    match self {
                        Self::Read => batch.each_of::<Bool>(copy),
                        _ => batch.each_of::<Bool>(|picked, other| copy(other, picked)),
                    }
                }
                _ => {
                    if batch.run.steps == [size as isize; 2] {
                        (size, batch.run) = (size * batch.run.len, Axis::UNIT);
                    }
                    match self {
                        Self::Read if super::columns::read(&batch, size) => {}
                        Self::Read => with_chunk!(size, chunk => batch.each(|picked, other| chunk.copy(picked, other))),
                        _ => with_chunk!(size, chunk => batch.each(|picked, other| chunk.copy(other, picked))),
                    }
                }
            }
        }
    }
}

impl Batch<'_> {
    #[inline(always)]
    fn each_offset(self, visit: impl Fn(Ptr, Ptr)) {
        const PART: usize = 32;
        let [picked_step, other_step] = self.repeat.steps;
        let (parts, rest) = self.offsets.as_chunks::<PART>();
        // In the offsets' order the hardware cannot guess those lines, so each part asks for some of a later turn's.
        let (low, lines) =
            if self.repeat.len > 2 && !parts.is_empty() { self.dense_lines(parts.len()) } else { (0, 0) };
        for turn in 0..self.repeat.len {
            let (picked, mut other) = (self.picked.step(turn, picked_step), self.other.step(turn, other_step));
            let mut visit = |offset: isize| {
                visit(picked.at(offset), other);
                other = other.at(self.other_step);
            };
            for (number, part) in parts.iter().enumerate() {
                prefetch_lines(picked.step(2, picked_step).at(low).skip::<[u8; LINE]>(number * lines), lines);
                match parts.get(number + PICKS_AHEAD / PART).filter(|_| self.exceeds_cache) {
                    Some(coming) => part.iter().zip(coming).for_each(|(&offset, &coming)| {
                        prefetch_far(picked.at(coming), 1);
                        visit(offset);
                    }),
                    None => part.iter().copied().for_each(&mut visit),
                }
            }
            rest.iter().copied().for_each(visit);
        }
    }

    #[inline(always)]
    fn each_run(self, steps: [isize; 2], visit: impl Fn(Ptr, Ptr)) {
        for turn in 0..self.repeat.len {
            let (picked, other) =
                (self.picked.step(turn, self.repeat.steps[0]), self.other.step(turn, self.repeat.steps[1]));
            for (number, &offset) in self.offsets.iter().enumerate() {
                let (picked, other) = (picked.at(offset), other.step(number, self.other_step));
                for i in 0..self.run.len {
                    visit(picked.step(i, steps[0]), other.step(i, steps[1]));
                }
            }
        }
    }

    /// Visits each pair of a picked element and the other tensor's.
    #[inline(never)]
    fn each(mut self, visit: impl Fn(Ptr, Ptr)) {
        if self.run.len == 1 && self.offsets.len() < self.repeat.len.min(8) {
            // A few channels of many pixels: the long loop goes innermost. Writes to one element keep their order.
            (self.run, self.repeat) = (self.repeat, Axis::UNIT);
        }
        match self.run.len {
            1 => self.each_offset(visit),
            _ => self.each_run(self.run.steps, visit),
        }
    }

    /// [`Batch::each`], vectorised along contiguous runs of `T`.
    #[inline(always)]
    fn each_of<T>(self, visit: impl Fn(Ptr, Ptr)) {
        let steps = [size_of::<T>() as isize; 2];
        if self.run.steps == steps { self.each_run(steps, visit) } else { self.each(visit) }
    }
}
