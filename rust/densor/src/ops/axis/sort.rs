//! A stable sort of each line, with the positions that its elements came from.

use super::call::AxisCall;
use super::entries::{Entry, MOST_ENTRIES, sort_by_radix, sort_columns};
use crate::cpu::{pool, vectorised_once};
use crate::engine::MatrixMut;
use crate::engine::lines::Panel;
use crate::layout::parts;
use crate::math::Order;
use crate::memory::{Growing, zeroed};
use crate::tuning::{NETWORK_LEN, NETWORK_LINES, PARALLEL_BYTES, RADIX_LEN, RANKED_ELEMENTS, SHARED_SORT_LEN};
use crate::types::{Number, Result, argument};

/// Sorting an element costs about as much as moving this many bytes.
const COST_BYTES: usize = 64;
/// The most threads that share a line. Each reads all of it.
const MOST_SHARES: usize = 8;
/// Entries that are sampled for each share, to find its bounds.
const SAMPLES: usize = 128;

/// Gives as many of each line's elements as the destinations hold.
pub fn sort(call: &AxisCall) -> Result<()> {
    if call.size >= MOST_ENTRIES {
        return Err(argument(format!(
            "a line has {} elements, but must have fewer than {MOST_ENTRIES} to be sorted",
            call.size
        )));
    }
    let (order, bytes) =
        (Order::new(call.input.dtype()?, call.parameters.greatest_first), call.input.len().saturating_mul(COST_BYTES));
    let (lines, divisible) = (call.on_bits()?.lines()?, call.size >= SHARED_SORT_LEN);
    let panels = lines.panels(match call.size {
        // A network goes over its panel many times, so that is kept small.
        len @ ..=NETWORK_LEN => (RANKED_ELEMENTS / 8 / len).max(4 * NETWORK_LINES),
        len => RANKED_ELEMENTS / len,
    });
    match call.input.item().size() {
        8 => panels.for_each(bytes, divisible, &|panel, own: &mut Scratch<i128>| own.sort(&panel, order)),
        _ => panels.for_each(bytes, divisible, &|panel, own: &mut Scratch<i64>| own.sort(&panel, order)),
    }
}

/// What a thread keeps from one panel to the next.
#[derive(Default)]
struct Scratch<E: Entry> {
    bits: Growing<E::Bits>,
    entries: Growing<E>,
    spare: Growing<E>,
    results: Results<E>,
}

impl<E: Entry> Scratch<E> {
    fn sort(&mut self, panel: &Panel, order: Order) -> Result<()> {
        let (lines, len, outputs) = (panel.lines(), panel.len(), [panel.output(0), panel.output(1)]);
        let (bits, entries) = (self.bits.first(lines * len)?, self.entries.first(lines * len)?);
        if len <= NETWORK_LEN && lines >= NETWORK_LINES {
            panel.input().transposed().read(bits, lines);
            make_entries::<E, true>(entries, bits, lines, order);
            sort_columns(entries, lines);
            return self
                .results
                .write(outputs.map(MatrixMut::transposed), entries, lines, |_, line, at| bits[at * lines + line]);
        }
        panel.input().read(bits, len);
        make_entries::<E, false>(entries, bits, len, order);
        match pool::threads_for(panel.shared_bytes).min(MOST_SHARES) {
            shares @ 2.. if lines == 1 => sort_in_shares(entries, bits, shares, outputs),
            _ => {
                entries.chunks_mut(len).try_for_each(|line| sort_line(line, &mut self.spare))?;
                self.results.write(outputs, entries, len, |line, _, at| bits[line * len + at])
            }
        }
    }
}

/// Makes an entry of each element in rows of `width`. Lines are the `COLUMNS`, or else the rows.
fn make_entries<E: Entry, const COLUMNS: bool>(entries: &mut [E], bits: &[E::Bits], width: usize, order: Order) {
    vectorised_once(
        #[inline(always)]
        || {
            for row in 0..bits.len() / width {
                let (entries, bits) = (&mut entries[row * width..][..width], &bits[row * width..][..width]);
                for col in 0..width {
                    entries[col] = E::new(order.key(bits[col].into()), if COLUMNS { row } else { col });
                }
            }
        },
    );
}

fn sort_line<E: Entry>(entries: &mut [E], spare: &mut Growing<E>) -> Result<()> {
    match entries.len() {
        ..RADIX_LEN => entries.sort_unstable(),
        len => sort_by_radix(entries, spare.first(len)?),
    }
    Ok(())
}

/// Each thread picks out the entries between two bounds, sorts them, and writes that part of the results.
fn sort_in_shares<E: Entry>(entries: &[E], bits: &[E::Bits], shares: usize, outputs: [MatrixMut; 2]) -> Result<()> {
    let count = shares * SAMPLES;
    let mut samples: Vec<E> = (0..count).map(|number| entries[number * entries.len() / count]).collect();
    samples.sort_unstable();
    let wanted = outputs[0].written().extent().cols;
    pool::split(shares, shares * PARALLEL_BYTES, |numbers| {
        let low = if numbers.start == 0 { E::default() } else { samples[numbers.start * SAMPLES] };
        let high =
            samples.get(numbers.end * SAMPLES).copied().unwrap_or(E::new(E::Bits::GREATEST.into(), MOST_ENTRIES - 1));
        let (start, end) = vectorised_once(
            #[inline(always)]
            || {
                entries
                    .iter()
                    .fold((0, 0), |(start, end), &it| (start + usize::from(it < low), end + usize::from(it < high)))
            },
        );
        if start >= wanted {
            return Ok(());
        }
        // Each entry is written, wanted or not, since a branch for each cannot be predicted.
        let (mut own, mut filled) = (zeroed::<E>(end - start + 1)?, 0);
        for &entry in entries {
            own[filled] = entry;
            filled += usize::from((low <= entry) & (entry < high));
        }
        sort_line(&mut own[..filled], &mut Growing::default())?;
        let outputs = outputs.map(|output| output.part(0..1, start..end.min(wanted)));
        Results::default().write(outputs, &own, filled, |_, _, at| bits[at])
    })
}

#[derive(Default)]
struct Results<E: Entry> {
    values: Growing<E::Bits>,
    positions: Growing<i64>,
}

impl<E: Entry> Results<E> {
    /// Fills the outputs from rows of entries that start `pitch` apart. `bits` finds an element by its entry's row,
    /// column and position.
    fn write(
        &mut self,
        outputs: [MatrixMut; 2],
        entries: &[E],
        pitch: usize,
        bits: impl Fn(usize, usize, usize) -> E::Bits,
    ) -> Result<()> {
        let extent = outputs[0].written().extent();
        for cols in parts(0..extent.cols, RANKED_ELEMENTS) {
            let (width, count) = (cols.len(), extent.rows * cols.len());
            let (values, positions) = (self.values.first(count)?, self.positions.first(count)?);
            for row in 0..extent.rows {
                let (values, positions) = (&mut values[row * width..][..width], &mut positions[row * width..][..width]);
                for (i, entry) in entries[row * pitch + cols.start..][..width].iter().enumerate() {
                    (values[i], positions[i]) = (bits(row, cols.start + i, entry.position()), entry.position() as i64);
                }
            }
            outputs[0].part(0..extent.rows, cols.clone()).write(values, width);
            outputs[1].part(0..extent.rows, cols).write(positions, width);
        }
        Ok(())
    }
}
