//! The `k` greatest or least elements of each line, best first. Ties go to the lower position, and NaN is greatest.

use super::call::AxisCall;
use super::candidates::Candidates;
use crate::cpu::pool;
use crate::engine::Matrix;
use crate::engine::lines::Panel;
use crate::layout::{Extent, parts};
use crate::memory::{Item, zeroed};
use crate::tuning::{PARALLEL_BYTES, RANKED_ELEMENTS};
use crate::types::{DType, Number, Result, with_type};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// Offers some columns of each row in turn, and calls back after each row.
type Offer = fn(&mut Candidates, Matrix, Range<usize>, &mut dyn FnMut(&mut Candidates)) -> Result<()>;

pub fn top_k(call: &AxisCall) -> Result<()> {
    let (dtype, k, len) = (call.input.dtype()?, call.count as usize, call.size);
    let offer: Offer = with_type!(dtype, T => offer::<T>);
    // The values are written as their bits.
    let values = call.values.retyped(DType::unsigned(dtype.size()).map_or(call.values.item(), Item::Number));
    let lines = AxisCall { values, ..*call }.lines()?;
    let candidates = || Candidates::new(k, call.flag, len);

    lines.panels(RANKED_ELEMENTS / len).for_each(lines.bytes().saturating_mul(4), true, &|panel: Panel, ()| {
        let (mut bits, mut positions) = (zeroed::<u64>(panel.lines() * k)?, zeroed::<i64>(panel.lines() * k)?);
        let mut results = bits.iter_mut().zip(&mut positions);
        let mut finish = |best: &mut Candidates| {
            for (candidate, (bits, position)) in best.sorted().iter().zip(&mut results) {
                (*bits, *position) = (candidate.bits, candidate.position as i64);
            }
            best.clear();
        };
        // Threads share a line in parts that are long enough to find a good bar.
        let shares = pool::threads_for(panel.shared_bytes).min(len / k.saturating_mul(64)).max(1);
        if panel.lines() > 1 {
            offer(&mut candidates()?, panel.input(), 0..len, &mut finish)?;
        } else {
            let best = Mutex::new(candidates()?);
            pool::split(shares, shares * PARALLEL_BYTES, |numbers| {
                let mut own = candidates()?;
                for cols in parts(len * numbers.start / shares..len * numbers.end / shares, RANKED_ELEMENTS) {
                    offer(&mut own, panel.input(), cols, &mut |_| ())?;
                }
                best.lock().unwrap_or_else(PoisonError::into_inner).merge(own);
                Ok(())
            })?;
            finish(&mut best.into_inner().unwrap_or_else(PoisonError::into_inner));
        }
        panel.output(0).write(&bits, k);
        panel.output(1).write(&positions, k);
        Ok(())
    })
}

fn offer<T: Number>(
    best: &mut Candidates,
    lines: Matrix,
    cols: Range<usize>,
    after_row: &mut dyn FnMut(&mut Candidates),
) -> Result<()> {
    let part = lines.part(0..lines.extent().rows, cols.clone());
    let mut own: Vec<T>;
    let Extent { rows, cols: len } = part.extent();
    let all = match part.contiguous::<T>() {
        Some(all) => all,
        None => {
            own = zeroed(rows * len)?;
            part.read(&mut own, len);
            own[..].into()
        }
    };
    for row in 0..rows {
        best.offer(all.slice(row * len..(row + 1) * len), cols.start);
        after_row(best);
    }
    Ok(())
}
