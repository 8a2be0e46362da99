//! The `k` greatest or least elements of each line, best first. Ties go to the lower position, and NaN is greatest.

use super::call::AxisCall;
use super::candidates::Candidates;
use super::extreme::best;
use super::sort::sort;
use crate::cpu::pool;
use crate::engine::Matrix;
use crate::engine::lines::Panel;
use crate::layout::{Extent, parts};
use crate::memory::zeroed;
use crate::tuning::{ACROSS_LINES, NETWORK_LEN, NETWORK_TOP_RATIO, PARALLEL_BYTES, RANKED_ELEMENTS, SORTED_TOP_RATIO};
use crate::types::{Number, Result, with_type};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// Offers some columns of each row to that row's candidates, or to the only ones, and calls back after each row.
type Offer = fn(&mut [Candidates], Matrix, Range<usize>, &mut dyn FnMut(&mut Candidates)) -> Result<()>;

pub fn top_k(call: &AxisCall) -> Result<()> {
    let (dtype, k, len) = (call.input.dtype()?, call.parameters.k as usize, call.size);
    let greatest_first = call.parameters.greatest_first;
    if k == 1 {
        // NaN wins both searches, but is never among the least while there is a number.
        let found = if greatest_first { best::<true>(call).map(|_| true)? } else { !best::<false>(call)? };
        if found {
            return Ok(());
        }
    }
    if len <= k.saturating_mul(if len <= NETWORK_LEN { NETWORK_TOP_RATIO } else { SORTED_TOP_RATIO }) {
        return sort(call);
    }
    let offer: Offer = with_type!(dtype, T in [U8 I8 U16 I16 U32 I32 U64 I64 F16 BF16 F32 F64] => offer::<T>);
    let lines = AxisCall { values: call.on_bits()?.values, ..*call }.lines()?;
    let candidates = |lines| (0..lines).map(|_| Candidates::new(k, greatest_first, len)).collect::<Result<Vec<_>>>();
    // Strided lines share their cache lines, and so are read together.
    let strided = call.axis.is_some_and(|axis| call.input.stride(axis).abs() > 1);
    let panels = lines.panels((RANKED_ELEMENTS / len).max(if strided { ACROSS_LINES } else { 1 }));

    panels.for_each(lines.bytes().saturating_mul(4), true, &|panel: Panel, ()| {
        let (mut bits, mut positions) = (zeroed::<u64>(panel.lines() * k)?, zeroed::<i64>(panel.lines() * k)?);
        let mut results = bits.iter_mut().zip(&mut positions);
        let mut finish = |best: &mut Candidates| {
            for (candidate, (bits, position)) in best.sorted().iter().zip(&mut results) {
                (*bits, *position) = (candidate.bits, candidate.position as i64);
            }
            best.clear();
        };
        if panel.lines() * len <= RANKED_ELEMENTS {
            offer(&mut candidates(1)?, panel.input(), 0..len, &mut finish)?;
        } else {
            // Threads share long lines in parts that are long enough to find a good bar.
            let shares = pool::threads_for(panel.shared_bytes).min(len / k.saturating_mul(64)).max(1);
            let best = Mutex::new(candidates(panel.lines())?);
            pool::split(shares, shares * PARALLEL_BYTES, |numbers| {
                let (mut own, share) =
                    (candidates(panel.lines())?, len * numbers.start / shares..len * numbers.end / shares);
                for cols in parts(share, RANKED_ELEMENTS / panel.lines()) {
                    offer(&mut own, panel.input(), cols, &mut |_| ())?;
                }
                let mut best = best.lock().unwrap_or_else(PoisonError::into_inner);
                best.iter_mut().zip(own).for_each(|(best, own)| best.merge(own));
                Ok(())
            })?;
            best.into_inner().unwrap_or_else(PoisonError::into_inner).iter_mut().for_each(finish);
        }
        panel.output(0).write(&bits, k);
        panel.output(1).write(&positions, k);
        Ok(())
    })
}

fn offer<T: Number>(
    best: &mut [Candidates],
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
        let best = &mut best[row.min(best.len() - 1)];
        best.offer(all.slice(row * len..(row + 1) * len), cols.start);
        after_row(best);
    }
    Ok(())
}
