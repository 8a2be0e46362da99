use super::model::value;
use super::test_tensor::TestTensor;
use super::*;
use crate::engine::copy;
use crate::layout::{Layout, offsets};
use crate::memory::{Block, Buffer, Item, View, ViewMut};
use crate::tuning::{
    CROWDING_BYTES, PREFETCH_TRANSPOSE_BYTES, STREAM_BYTES, STREAM_TRANSPOSE_BYTES, TRANSPOSE_BYTES, WIDE_ELEMENT_BYTES,
};

pub fn check_copy(source: &TestTensor, destination: &TestTensor) {
    let expected = source.elements().broadcast(&destination.dims[..]).unwrap().mapv(|bits| {
        match (source.item, destination.item) {
            (Item::Number(from), Item::Number(to)) => value(from, bits).bits(to),
            _ => bits,
        }
    });
    at_every_setting(|| {
        copy(&source.view(), &destination.view_mut()).unwrap();
        destination.check(&expected);
    });
}

/// Too large for a `TestTensor`: each byte is a hash of its place, and a margin surrounds the rows of the result.
pub fn check_large_transpose(rng: &mut Rng, bytes: usize, width: usize, cols: usize, pitch: usize) {
    let rows = bytes / width / cols + 1;
    let source: Vec<_> =
        (0..rows * cols * width).map(|at| ((at as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as u8).collect();
    let dims = [rows, cols];
    let mut expected = vec![0; rows * pitch * width];
    for (number, element) in source.chunks(width).enumerate() {
        expected[(number % rows * pitch + number / rows) * width..][..width].copy_from_slice(element);
    }
    at_every_setting(|| {
        let (skew, item) = (rng.usize(..64), Item::Bytes(width));
        let (mut found, across, along) = (vec![0; skew + expected.len()], [1, rows as isize], [pitch as isize, 1]);
        // SAFETY: both buffers are of these lengths, and outlive the views.
        unsafe {
            let from = View::new(
                Buffer { data: source.as_ptr().cast_mut(), len: rows * cols, item },
                0,
                Layout::new(&dims, &across).unwrap(),
            );
            let to = View::new(
                Buffer { data: found[skew..].as_mut_ptr(), len: rows * pitch, item },
                0,
                Layout::new(&dims, &along).unwrap(),
            );
            copy(&from.unwrap(), &ViewMut::new(to.unwrap()).unwrap()).unwrap();
        }
        assert!(found[..skew] == [0; 64][..skew] && found[skew..] == expected, "{skew} bytes in");
    });
}

#[test]
fn moves_elements_of_any_width_between_any_layouts() {
    for_cases(shapes(), |rng, dims| {
        let (item, from) = (Item::Bytes([1, 1, 2, 2, 4, 4, 8, 3, 6, 12, 16][rng.usize(..11)]), shrunk(rng, dims));
        check_copy(&TestTensor::input(rng, item, &from), &TestTensor::output(rng, item, dims));
    });
}

#[test]
fn casts_between_any_layouts() {
    for_cases(shapes(), |rng, dims| {
        let (from, to, shape) = (Item::Number(any_dtype(rng)), Item::Number(any_dtype(rng)), shrunk(rng, dims));
        check_copy(&TestTensor::input(rng, from, &shape), &TestTensor::output(rng, to, dims));
    });
}

#[test]
fn copies_to_a_destination_at_any_alignment() {
    for_cases(0..300, |rng, _| {
        let from = Item::Number(any_dtype(rng));
        let to = if rng.bool() { from } else { Item::Number(any_dtype(rng)) };
        let dims = [rng.usize(1..7), rng.usize(ALIGN_BYTES - 100..2 * ALIGN_BYTES) / from.size()];
        // One run, rows with gaps between them, or one row that repeats.
        let pitch = [dims[1], dims[1] + rng.usize(1..9), 0][rng.usize(..3)];
        let (source, distance) = (TestTensor::laid_out(rng, from, &dims, vec![pitch as isize, 1]), rng.usize(..LINE));
        check_copy(&source, &TestTensor::row_major(rng, to, &dims).placed(&source, distance));
    });
}

#[test]
fn casts_every_pair_of_dtypes() {
    for_cases(DType::ALL.into_iter().flat_map(|from| DType::ALL.map(|to| (from, to))), |rng, &(from, to)| {
        for _ in 0..4 {
            check_copy(
                &TestTensor::input(rng, Item::Number(from), &[301]),
                &TestTensor::output(rng, Item::Number(to), &[301]),
            );
        }
    });
}

#[test]
fn casts_f16_at_every_length_and_alignment() {
    for_cases(0..400, |rng, &number| {
        let mut items = [DType::F16, DType::F32].map(Item::Number);
        items.rotate_left(number % 2);
        let (source, distance) = (TestTensor::row_major(rng, items[0], &[number / 4]), rng.usize(..64));
        check_copy(&source, &TestTensor::row_major(rng, items[1], &source.dims).placed(&source, distance));
    });
}

#[test]
fn takes_interleaved_rows_apart() {
    let longest = WIDE_ELEMENT_BYTES;
    for_cases([8, 24, 64, 200, longest / 2, longest, longest + 8].repeat(6), |rng, &row_bytes| {
        let from = Item::Number(any_dtype(rng));
        let to = if rng.u8(..3) > 0 { from } else { Item::Number(any_dtype(rng)) };
        let (heads, cols) = (rng.usize(2..6), row_bytes / from.size());
        let strip_bytes = (256 * row_bytes).clamp(Block::BYTES, DIRECT_BYTES.start);
        let dims = [rng.usize(1..3), heads, rng.usize(strip_bytes / 2..3 * strip_bytes) / row_bytes, cols];
        let strides = [dims[2] * heads * cols, cols, heads * cols, 1];
        let strides = strides.map(|stride| stride as isize * if rng.u8(..5) == 0 { -1 } else { 1 });
        check_copy(&TestTensor::laid_out(rng, from, &dims, strides.to_vec()), &TestTensor::row_major(rng, to, &dims));
    });
}

#[test]
fn splits_weaves_and_reorders_every_channel_count() {
    for_cases(
        [1, 2, 4, 8].into_iter().flat_map(|width| (1..=17).map(move |channels| (width, channels))),
        |rng, &(width, channels)| {
            let (item, c) = (Item::Bytes(width), channels as isize);
            for pixels in [15, 16, 17, 31, 32, 33, 63, 64, 65, 66, 700] {
                let (dims, planar, packed) = ([pixels, channels], vec![1, pixels as isize], vec![c, 1]);
                for from in [
                    planar.clone(),
                    packed.clone(),
                    vec![c, -1],
                    vec![c + 1, 1],
                    vec![c + 1, -1],
                    vec![1, 0],
                    vec![-1, 800],
                ] {
                    for to in [&planar, &packed] {
                        check_copy(
                            &TestTensor::laid_out(rng, item, &dims, from.clone()),
                            &TestTensor::laid_out(rng, item, &dims, to.clone()),
                        );
                    }
                }
            }
        },
    );
}

#[test]
fn transposes_through_small_and_large_tiles() {
    let large = (8 * TRANSPOSE_BYTES / 8).isqrt();
    for_cases([[300, 64], [300, 65], [large - 1, large], [large + 1, large + 3]], |rng, dims| {
        let [from, to] = [[1, dims[0] as isize], [dims[1] as isize, 1]]
            .map(|strides| TestTensor::laid_out(rng, Item::Bytes(8), dims, strides.into()));
        check_copy(&from, &to);
    });
}

#[test]
fn transposes_with_every_remainder() {
    for_cases([1, 2, 4, 8].repeat(30), |rng, &width| {
        let line = LINE / width;
        let mut dims = [0; 3].map(|_| match rng.u8(..4) {
            0 => rng.usize(line - 1..=line + 1),
            1 => rng.usize(line..3 * line),
            2 => rng.usize(SHORT_AXIS - 1..SHORT_AXIS + line),
            _ => rng.usize(line..3 * SHORT_AXIS),
        });
        dims[1] = (2 * Block::BYTES / width).div_ceil(dims[0] * dims[2]).max(2) - usize::from(rng.u8(..4) == 0);
        let [from, to] = [[0, 1, 2], [2, 1, 0]].map(|[finest, middle, coarsest]| {
            let (mut strides, pitch) = (vec![1; 3], (dims[finest] + rng.usize(..2)) as isize);
            let mut sign = || if rng.u8(..4) == 0 { -1 } else { 1 };
            (strides[middle], strides[coarsest]) = (sign() * pitch, sign() * pitch * dims[middle] as isize);
            TestTensor::laid_out(rng, Item::Bytes(width), &dims, strides)
        });
        check_copy(&from, &to);
    });
}

#[test]
fn transposes_into_rows_that_crowd_the_cache() {
    for_cases([1, 2, 4, 8].into_iter().flat_map(|width| [(width, 0), (width, 1)]), |rng, &(width, gap)| {
        for cols in [40, 72, 136, 256, 264, 520, CROWDING_BYTES].map(|bytes| bytes / width) {
            let (dims, pitch) = ([rng.usize(16..40), cols - rng.usize(..3)], (CROWDING_BYTES / width) as isize);
            let [from, to] = [[1, pitch + gap], [pitch, 1]]
                .map(|strides| TestTensor::laid_out(rng, Item::Bytes(width), &dims, strides.into()));
            check_copy(&from, &to);
        }
    });
}

#[test]
fn transposes_large_tensors_of_every_width() {
    // The result's bytes, the width, the row length, and whether the rows lie whole cache lines apart.
    let (far, streamed) = (PREFETCH_TRANSPOSE_BYTES, STREAM_TRANSPOSE_BYTES);
    let cases = [
        (far, 1, 515, false),
        (far, 2, 129, true),
        (far, 4, 257, false),
        (far, 8, 32, false),
        (streamed, 2, 190_001, false),
        (streamed, 4, 256, true),
        (streamed, 8, 1153, false),
        // The source's columns crowd the cache.
        (streamed, 4, streamed / 4 / (CROWDING_BYTES - 1), true),
    ];
    for_cases(cases, |rng, &(bytes, width, cols, lined_up): &(usize, usize, usize, bool)| {
        let pitch = if lined_up { cols.next_multiple_of(64) } else { (cols + 1) | 1 };
        check_large_transpose(rng, bytes, width, cols, pitch);
    });
}

#[test]
fn streams_large_results() {
    let len = STREAM_BYTES / 8;
    let cases = [
        (DType::F64, vec![len - 1], vec![1], vec![1]),
        (DType::F64, vec![len], vec![1], vec![1]),
        (DType::U8, vec![3, len / 3 + 1], vec![1, 3], vec![len as isize / 3 + 2, 1]),
    ];
    for_cases(cases, |rng, (dtype, dims, from, to)| {
        let source = TestTensor::laid_out(rng, Item::Number(*dtype), dims, from.clone());
        check_copy(&source, &TestTensor::laid_out(rng, Item::Number(DType::F64), dims, to.clone()));
    });
}

#[test]
fn a_destination_is_refused_exactly_when_two_of_its_elements_meet() {
    for_cases(0..2000, |rng, _| {
        let dims: Vec<_> = (0..rng.usize(..4)).map(|_| rng.usize(..5)).collect();
        let strides = dims.iter().map(|_| rng.isize(-9..10)).collect();
        let tensor = TestTensor::laid_out(rng, Item::Bytes(2), &dims, strides);
        let mut places = vec![0; dims.iter().product()];
        offsets(&tensor.view(), &dims, 0, &mut places).unwrap();
        let distinct = places.iter().collect::<std::collections::HashSet<_>>().len() == places.len();
        // SAFETY: the tensor is writable.
        assert_eq!(unsafe { ViewMut::new(tensor.view()) }.is_ok(), distinct);
        if distinct {
            check_copy(&TestTensor::input(rng, tensor.item, &dims), &tensor);
        }
    });
}
