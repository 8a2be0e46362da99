//! Transposes of short rows.

use super::copy::{check_copy, check_large_transpose};
use super::test_tensor::TestTensor;
use super::*;
use crate::memory::Item;
use crate::tuning::{STREAM_BYTES, STREAM_ROW_BYTES, WIDE_COLS, WIDE_ELEMENT_BYTES};

#[test]
fn transposes_wide_elements_of_every_size() {
    let sizes =
        (2..=70).chain([2, 3, 4, 8].repeat(20)).chain([96, 128, 130, 500, WIDE_ELEMENT_BYTES - 8, WIDE_ELEMENT_BYTES]);
    for_cases(sizes.flat_map(|bytes| [bytes; 3]), |rng, &bytes| {
        let width = 1 << rng.u32(..=bytes.trailing_zeros().min(3));
        let [rows, mut cols] = [(); 2].map(|()| match rng.u8(..4) {
            0 => rng.usize(2..11 + LINE / bytes),
            1 => rng.usize(WIDE_COLS - 1..=WIDE_COLS + 2),
            _ => rng.usize(2..WIDE_COLS + 8 + 512 / bytes),
        });
        if bytes <= LINE && rng.u8(..6) == 0 {
            cols = rng.usize(500..550);
        }
        let dims = [rng.usize(1..3), rows, cols, bytes / width];
        let [from, to] = [[1, 2, 0], [2, 1, 0]].map(|order| {
            // A gap need not be a whole number of wide elements.
            let (mut strides, mut stride) = (vec![1; 4], dims[3] as isize);
            for axis in order {
                stride += isize::from(rng.u8(..5) == 0);
                strides[axis] = if rng.u8(..6) == 0 { -stride } else { stride };
                stride *= dims[axis] as isize;
            }
            TestTensor::laid_out(rng, Item::Bytes(width), &dims, strides)
        });
        check_copy(&from, &to);
    });
}

#[test]
fn transposes_large_tensors_of_wide_elements() {
    // The element's bytes, the row length, and the gap between the rows of the result.
    let cases = [
        (3, 23, 0),
        (3, 1500, 1),
        (4, 1001, 0),
        (16, STREAM_ROW_BYTES / 16 - 1, 1),
        (16, STREAM_ROW_BYTES / 16, 1),
        (40, 100_003, 0),
        (200, 7, 0),
        (WIDE_ELEMENT_BYTES - 1, 99, 2),
    ];
    for_cases(cases, |rng, &(bytes, cols, gap)| check_large_transpose(rng, STREAM_BYTES, bytes, cols, cols + gap));
}
