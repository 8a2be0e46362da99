use crate::npy::{Parsed, read_header, write_header};
use crate::types::DType;

#[test]
fn a_written_header_reads_back_without_a_byte_more() {
    for dtype in DType::ALL.into_iter().filter(|&dtype| dtype != DType::BF16) {
        for dims in [&[][..], &[0], &[7, 1, 3], &[1; 32]] {
            let bytes = write_header(dtype, dims).unwrap();
            let mut len = 0;
            let header = loop {
                match read_header(&bytes[..len]).unwrap() {
                    Parsed::Needs(needed) => len = needed,
                    Parsed::Header(header) => break header,
                }
            };
            assert_eq!((header.dtype, &header.shape[..], len), (dtype, dims, bytes.len()));
        }
    }
}

#[test]
fn a_damaged_header_is_invalid_data_and_never_a_panic() {
    let good = write_header(DType::F32, &[300, 451, 3]).unwrap();
    let mut rng = fastrand::Rng::with_seed(super::seed());
    for _ in 0..5000 {
        let mut bytes = good.clone();
        for _ in 0..rng.usize(1..5) {
            bytes[rng.usize(..good.len())] =
                if rng.bool() { rng.u8(..) } else { b"()[]{}'\\,:-09jeNxu"[rng.usize(..18)] };
        }
        if let Err(error) = read_header(&bytes) {
            assert_eq!(error.kind(), crate::ErrorKind::InvalidData, "{error}");
        }
    }
}
