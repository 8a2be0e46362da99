use super::model::{Bits, Value::Int, value};
use super::test_tensor::{Meddling, TestTensor};
use super::*;
use crate::ErrorKind;
use crate::engine::{Selector, locate_picked};
use crate::memory::{Item, Output};
use crate::ops::index;
use crate::tuning::{AHEAD_BYTES, CACHED_PICK_BYTES, PICKS_AHEAD, SHORT_ROW_BYTES};
use ndarray::{Array1, ArrayD, Axis, Dimension, indices};

/// Selectors for a source, and what they should pick.
struct Picks {
    selectors: Vec<(usize, TestTensor)>,
    /// For each element of the result, the row-major number of the source's element.
    numbers: ArrayD<usize>,
}

impl Picks {
    /// `dims` has an axis, and none that is empty.
    fn random(rng: &mut Rng, dims: &[usize]) -> Self {
        let (mut selectors, mut lists) = (Vec::new(), Vec::new());
        let mut axis = rng.usize(..dims.len());
        let block = if rng.bool() {
            let covered = &dims[axis..rng.usize(axis + 1..=dims.len())];
            let share = [0.0, 0.01, 0.1, 0.2, 0.5, 0.99, 1.0][rng.usize(..7)];
            let mask = ArrayD::from_shape_simple_fn(covered, || if rng.f64() < share { rng.u128(1..256) } else { 0 });
            let trues: Vec<_> = mask.indexed_iter().filter(|(_, byte)| **byte != 0).map(|(at, _)| at).collect();
            lists.extend(
                (0..covered.len()).map(|k| (axis + k, Array1::from_iter(trues.iter().map(|at| at[k])).into_dyn())),
            );
            selectors.push((axis, TestTensor::holding(rng, DType::Bool, &mask)));
            axis += covered.len();
            vec![trues.len()]
        } else {
            let len = rng.usize(..=2 * dims[axis]);
            if rng.u8(..3) == 0 { vec![rng.usize(1..4), len / 2] } else { vec![len] }
        };
        for (axis, &size) in dims.iter().enumerate().skip(axis) {
            if selectors.is_empty() || rng.u8(..4) == 0 {
                let shape = Some(shrunk(rng, &block)).filter(|shape| !selectors.is_empty() && !shape.is_empty());
                let positions = ArrayD::from_shape_simple_fn(shape.unwrap_or(block.clone()), || rng.usize(..size));
                let dtype = if rng.bool() { DType::I32 } else { DType::I64 };
                let signed = positions.mapv(|p| Int(p as i128 - if rng.bool() { size as i128 } else { 0 }).bits(dtype));
                selectors.push((axis, TestTensor::holding(rng, dtype, &signed)));
                lists.push((axis, positions));
            }
        }

        let stride = |axis: usize| dims[axis + 1..].iter().product::<usize>();
        let in_block =
            lists.iter().fold(ArrayD::<usize>::zeros(&block[..]), |sum, (axis, list)| sum + list * stride(*axis));
        let rest: Vec<_> = (0..dims.len()).filter(|axis| lists.iter().all(|list| list.0 != *axis)).collect();
        let adjacent = lists[lists.len() - 1].0 - lists[0].0 == lists.len() - 1;
        let (before, after) = rest.split_at(if adjacent { lists[0].0 } else { 0 });
        let sizes = |axes: &[usize]| axes.iter().map(|&axis| dims[axis]).collect::<Vec<_>>();
        let numbers = |axes: &[usize]| -> Vec<usize> {
            indices(sizes(axes))
                .into_iter()
                .map(|at| axes.iter().zip(at.slice()).map(|(&axis, i)| i * stride(axis)).sum())
                .collect()
        };
        let (outer, inner, mut all) = (numbers(before), numbers(after), Vec::new());
        for outer in outer {
            in_block.iter().for_each(|middle| all.extend(inner.iter().map(|inner| outer + middle + inner)));
        }
        Self { selectors, numbers: ArrayD::from_shape_vec([sizes(before), block, sizes(after)].concat(), all).unwrap() }
    }

    fn selectors(&self) -> Vec<Selector<'_>> {
        self.selectors.iter().map(|(axis, index)| Selector::new(*axis, *axis, index.view())).collect()
    }
}

fn indexable() -> impl Iterator<Item = Vec<usize>> {
    shapes().into_iter().cycle().take(2 * shapes().len()).filter(|dims| !dims.is_empty() && !dims.contains(&0))
}

fn any_item(rng: &mut Rng) -> Item {
    if rng.u8(..5) == 0 { Item::Bytes(rng.usize(1..=16)) } else { Item::Number(any_dtype(rng)) }
}

fn canonical(item: Item, bits: Bits) -> Bits {
    if item == Item::Number(DType::Bool) { bits.min(1) } else { bits }
}

#[test]
fn gathers_by_positions_and_masks() {
    for_cases(indexable(), |rng, dims| {
        let (item, picks) = (any_item(rng), Picks::random(rng, dims));
        let (source, result) =
            (TestTensor::input(rng, item, dims), TestTensor::output(rng, item, picks.numbers.shape()));
        let elements: Vec<_> = source.elements().into_iter().collect();
        let expected = picks.numbers.mapv(|number| canonical(item, elements[number]));
        at_every_setting(|| {
            let output = if rng.bool() { result.destination() } else { result.as_new() };
            index::gather(&source.view(), &picks.selectors(), output).unwrap();
            result.check(&expected);
        });
    });
}

#[test]
fn a_mask_that_changes_after_it_is_counted_is_refused() {
    for_cases([1, 4, 100].into_iter().flat_map(|width| [(width, 0), (width, 1)]), |rng, &(width, truth)| {
        let (item, rows) = (Item::Number(DType::U8), 300_000 / width);
        let mut bits = ArrayD::from_shape_simple_fn(vec![rows], || Bits::from(rng.bool()));
        let counted = bits.clone();
        *bits.iter_mut().skip(rng.usize(..rows / 2)).find(|bit| **bit != truth).unwrap() = truth;
        let (changed, table) =
            (TestTensor::contiguous(rng, DType::Bool, &bits), TestTensor::row_major(rng, item, &[rows, width]));
        let result = TestTensor::row_major(rng, item, &[counted.sum() as usize, width]);
        at_every_setting(|| {
            let mask = TestTensor::contiguous(rng, DType::Bool, &counted);
            let meddling = Meddling { result: &result, input: &mask, changed: &changed };
            let selectors = [Selector::new(0, 0, mask.view())];
            let error = index::gather(&table.view(), &selectors, Output::New(item, &meddling)).unwrap_err();
            assert_eq!(error.to_string(), "a mask or an index changed while it was being read");
        });
    });
}

#[test]
fn moves_contiguous_rows_of_every_length() {
    let lengths = (1..=200).chain([AHEAD_BYTES + 1, SHORT_ROW_BYTES, SHORT_ROW_BYTES + 1]);
    for_cases(lengths, |rng, &bytes| {
        let (item, rows, share) = (Item::Number(DType::U8), rng.usize(64..200), [0.05, 0.5, 1.0][rng.usize(..3)]);
        let mask = ArrayD::from_shape_simple_fn(vec![rows], || Bits::from(rng.f64() < share));
        let kept: Vec<_> = (0..rows).filter(|&row| mask[row] != 0).collect();
        let (mask, pitch) = (TestTensor::contiguous(rng, DType::Bool, &mask), (bytes + rng.usize(..2)) as isize);
        let table = TestTensor::laid_out(rng, item, &[rows, bytes], vec![pitch, 1]);
        let (packed, selectors) =
            (TestTensor::row_major(rng, item, &[kept.len(), bytes]), [Selector::new(0, 0, mask.view())]);
        let (read, mut written) = (table.elements().select(Axis(0), &kept), table.elements());
        for (&row, new) in kept.iter().zip(packed.elements().outer_iter()) {
            written.index_axis_mut(Axis(0), row).assign(&new);
        }
        at_every_setting(|| {
            index::gather(&table.view(), &selectors, packed.destination()).unwrap();
            packed.check(&read);
            index::put(&table.view_mut(), &selectors, &packed.view(), false).unwrap();
            table.check(&written);
        });
    });
}

#[test]
fn adds_contiguous_rows_of_every_length() {
    for_cases((60..300).chain([SHORT_ROW_BYTES, SHORT_ROW_BYTES + 8]), |rng, &bytes| {
        let dtype = any_dtype(rng);
        let places = Array1::from_shape_simple_fn(12, || rng.u128(..5)).into_dyn();
        let positions = TestTensor::contiguous(rng, DType::I64, &places);
        let [target, values] =
            [5, 12].map(|rows| TestTensor::row_major(rng, Item::Number(dtype), &[rows, bytes / dtype.size()]));
        let mut expected = target.elements();
        for (&place, new) in places.iter().zip(values.values().outer_iter()) {
            let mut row = expected.index_axis_mut(Axis(0), place as usize);
            row.zip_mut_with(&new, |old, &new| *old = value(dtype, *old).plus(new).bits(dtype));
        }
        at_every_setting(|| {
            index::put(&target.view_mut(), &[Selector::new(0, 0, positions.view())], &values.view(), true).unwrap();
            target.check(&expected);
        });
    });
}

#[test]
fn adds_in_order_wherever_the_first_negative_position_is() {
    for_cases((0..200).chain([BATCH + 7, 3 * BATCH]), |rng, &count| {
        let (dtype, wide, negative) =
            (any_dtype(rng), [DType::I32, DType::I64][rng.usize(..2)], rng.usize(..=2 * count));
        let places: Vec<_> = (0..count).map(|_| rng.usize(..9)).collect();
        let signed =
            places.iter().enumerate().map(|(at, &place)| Int(place as i128 - if at == negative { 9 } else { 0 }));
        let positions =
            TestTensor::contiguous(rng, wide, &Array1::from_iter(signed.map(|it| it.bits(wide))).into_dyn());
        let [target, values] = [9, count].map(|len| TestTensor::row_major(rng, Item::Number(dtype), &[len]));
        let mut expected = target.elements();
        for (&place, new) in places.iter().zip(values.values()) {
            expected[place] = value(dtype, expected[place]).plus(new).bits(dtype);
        }
        index::put(&target.view_mut(), &[Selector::new(0, 0, positions.view())], &values.view(), true).unwrap();
        target.check(&expected);
    });
}

#[test]
fn reads_single_elements_wherever_the_first_negative_or_bad_position_is() {
    let counts = (0..300).chain([BATCH + 7, PARALLEL_BYTES / 16 + 3]);
    for_cases(counts.flat_map(|count| [(count, vec![9]), (count, vec![7, 9])]), |rng, (count, dims)| {
        let (item, wide) = (any_item(rng), [DType::I32, DType::I64][rng.usize(..2)]);
        let (odd_axis, odd, bad) = (rng.usize(..dims.len()), rng.usize(..=2 * count), rng.u8(..4) == 0);
        let odd_position = if bad { dims[odd_axis] as i128 } else { -1 };
        let mut numbers = vec![0; *count];
        let lists = Vec::from_iter(dims.iter().enumerate().map(|(axis, &size)| {
            let positions = numbers.iter_mut().enumerate().map(|(at, number)| {
                let position = if (axis, at) == (odd_axis, odd) { odd_position } else { rng.i128(0..size as i128) };
                *number = *number * size + position.rem_euclid(size as i128) as usize;
                Int(position).bits(wide)
            });
            let positions = Array1::from_iter(positions).into_dyn();
            TestTensor::contiguous(rng, wide, &positions)
        }));
        let selectors = Vec::from_iter(lists.iter().enumerate().map(|(at, list)| Selector::new(at, at, list.view())));
        let (table, result) = (TestTensor::row_major(rng, item, dims), TestTensor::row_major(rng, item, &[*count]));
        let elements = Vec::from_iter(table.elements());
        let expected = Array1::from_iter(numbers.iter().map(|&number| canonical(item, elements[number]))).into_dyn();
        at_every_setting(|| {
            let outcome = index::gather(&table.view(), &selectors, result.as_new());
            if bad && odd < *count {
                let message = format!("index {odd_position} is outside axis {odd_axis}, which has size {odd_position}");
                assert_eq!(outcome.unwrap_err().to_string(), message);
            } else {
                outcome.unwrap();
                result.check(&expected);
            }
        });
    });
}

#[test]
fn reads_any_number_of_columns_of_every_width() {
    let cases = (1..70).chain([BATCH + 19]).flat_map(|count| [1, 2, 3, 4, 8].map(|size| (count, size)));
    for_cases(cases, |rng, &(count, size)| {
        let (item, rows, columns) = (Item::Bytes(size), rng.usize(2..6), rng.usize(1..500));
        let places: Vec<_> = (0..count).map(|_| rng.usize(..columns)).collect();
        let positions = Array1::from_iter(places.iter().map(|&place| place as Bits)).into_dyn();
        let positions = TestTensor::contiguous(rng, DType::I32, &positions);
        let [table, result] = [columns, count].map(|len| TestTensor::row_major(rng, item, &[rows, len]));
        let selectors = [Selector::new(1, 1, positions.view())];
        at_every_setting(|| {
            index::gather(&table.view(), &selectors, result.destination()).unwrap();
            result.check(&table.elements().select(Axis(1), &places));
        });
    });
}

#[test]
fn reads_and_adds_in_a_table_too_large_for_the_cache() {
    let cases = [(DType::I32, PICKS_AHEAD + 4), (DType::I64, PICKS_AHEAD + 35), (DType::I32, 2 * BATCH + 1)];
    for_cases(cases, |rng, &(wide, count)| {
        let (item, size) = (Item::Number(DType::I64), CACHED_PICK_BYTES / 8);
        let places: Vec<_> = (0..count).map(|_| rng.usize(..size)).collect();
        let positions = Array1::from_iter(places.iter().map(|&place| place as Bits)).into_dyn();
        let positions = TestTensor::contiguous(rng, wide, &positions);
        let [table, other] = [size, count].map(|len| TestTensor::row_major(rng, item, &[len]));
        let (selectors, mut sums) = ([Selector::new(0, 0, positions.view())], table.elements());
        let picked = sums.select(Axis(0), &places);
        for (&place, new) in places.iter().zip(other.elements()) {
            sums[place] = (sums[place] + new) % (1 << 64);
        }
        at_every_setting(|| {
            index::gather(&table.view(), &selectors, other.destination()).unwrap();
            other.check(&picked);
            index::put(&table.view_mut(), &selectors, &other.view(), true).unwrap();
            table.check(&sums);
        });
    });
}

#[test]
fn reads_pairs_in_a_table_too_large_for_the_cache() {
    let cases = [(DType::I32, PICKS_AHEAD + 4), (DType::I64, PICKS_AHEAD + 35), (DType::I64, 2 * BATCH + 1)];
    for_cases(cases, |rng, &(wide, count)| {
        let (item, dims) = (Item::Bytes(8), [CACHED_PICK_BYTES / 8 / 500 + 2, 500]);
        let places: Vec<_> = (0..count).map(|_| dims.map(|size| rng.usize(..size))).collect();
        let lists = [0, 1].map(|axis| {
            let positions = Array1::from_iter(places.iter().map(|place| place[axis] as Bits)).into_dyn();
            TestTensor::contiguous(rng, wide, &positions)
        });
        let selectors = [0, 1].map(|axis| Selector::new(axis, axis, lists[axis].view()));
        let table = TestTensor::row_major(rng, item, &dims);
        let elements = table.elements();
        at_every_setting(|| {
            let result = TestTensor::row_major(rng, item, &[count]);
            index::gather(&table.view(), &selectors, result.destination()).unwrap();
            result.check(&Array1::from_iter(places.iter().map(|&place| elements[place])).into_dyn());
        });
    });
}

#[test]
fn locates_what_it_would_gather_with_or_without_selectors() {
    for_cases(indexable().step_by(5), |rng, dims| {
        let (source, mut picks) = (TestTensor::input(rng, Item::Bytes(8), dims), Picks::random(rng, dims));
        if rng.bool() {
            let all = (0..dims.iter().product()).collect();
            picks = Picks { selectors: Vec::new(), numbers: ArrayD::from_shape_vec(&dims[..], all).unwrap() };
        }
        let distance = |at: ndarray::IxDyn| {
            at.slice().iter().zip(&source.strides).map(|(&i, stride)| i as isize * stride).sum::<isize>()
        };
        let distances: Vec<_> = indices(&dims[..]).into_iter().map(distance).collect();
        let result = TestTensor::output(rng, Item::Number(DType::I64), picks.numbers.shape());
        at_every_setting(|| {
            locate_picked(*source.view(), &picks.selectors(), result.as_new()).unwrap();
            result.check(&picks.numbers.mapv(|number| Int(distances[number] as i128).bits(DType::I64)));
        });
    });
}

#[test]
fn writes_and_adds_in_row_major_order() {
    for_cases(indexable(), |rng, dims| {
        let (item, picks) = (any_item(rng), Picks::random(rng, dims));
        let add = item.dtype().ok().filter(|_| rng.bool());
        let shape = shrunk(rng, picks.numbers.shape());
        let (mut target, values) = (TestTensor::output(rng, item, dims), TestTensor::input(rng, item, &shape));
        if item == Item::Number(DType::Bool) && add.is_none() {
            // Filling by a mask stores the elements that it keeps again, each true as 1.
            target = TestTensor::holding(rng, DType::Bool, &target.elements().mapv(|bits| canonical(item, bits)));
        }
        let mut expected = target.elements();
        for (&number, &new) in picks.numbers.iter().zip(values.elements().broadcast(picks.numbers.shape()).unwrap()) {
            let old = &mut expected.as_slice_mut().unwrap()[number];
            *old = add.map_or(canonical(item, new), |dtype| value(dtype, *old).plus(value(dtype, new)).bits(dtype));
        }
        at_every_setting(|| {
            index::put(&target.view_mut(), &picks.selectors(), &values.view(), add.is_some()).unwrap();
            target.check(&expected);
        });
    });
}

#[test]
fn one_bad_position_anywhere_changes_nothing() {
    for_cases((1..80).chain([BATCH, BATCH + 1, 200_000]), |rng, &count| {
        let dtype = if rng.bool() { DType::I32 } else { DType::I64 };
        let (least, greatest) = (-1i128 << (8 * dtype.size() - 1), (1i128 << (8 * dtype.size() - 1)) - 1);
        let bad = [10, -11, least, greatest, greatest / 2 + 2][rng.usize(..5)];
        let mut positions = ArrayD::from_elem(vec![count], 3);
        positions[rng.usize(..count)] = Int(bad).bits(dtype);
        let (positions, item) = (TestTensor::holding(rng, dtype, &positions), Item::Number(DType::I16));
        let (table, column) = (TestTensor::output(rng, item, &[10]), TestTensor::output(rng, item, &[count]));
        let (selectors, before) = ([Selector::new(0, 0, positions.view())], (table.elements(), column.elements()));
        at_every_setting(|| {
            let read = index::gather(&table.view(), &selectors, column.destination()).unwrap_err();
            let written = index::put(&table.view_mut(), &selectors, &column.view(), false).unwrap_err();
            table.check(&before.0);
            column.check(&before.1);
            let unchecked = index::gather(&table.view(), &selectors, TestTensor::output(rng, item, &[count]).as_new());
            for error in [read, written, unchecked.unwrap_err()] {
                assert_eq!(error.kind(), ErrorKind::Index);
                assert_eq!(error.to_string(), format!("index {bad} is outside axis 0, which has size 10"));
            }
        });
    });
}
