//! The start of a file: the magic bytes, the version, and the text with its length.

use super::header::{Header, invalid};
use super::{descr, text};
use crate::types::{DType, Fault, Result, shape};

const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's own limit.
const MAX_HEADER_BYTES: usize = 10_000;

/// The outcome of reading the start of a file.
#[derive(Debug)]
pub enum Parsed {
    /// The header takes at least this many bytes: try again with them.
    Needs(usize),
    /// The header is complete, and the elements follow it.
    Header(Box<Header>),
}

/// Reads the header from the first bytes of a file, never asking for a byte beyond it.
pub fn read_header(start: &[u8]) -> Result<Parsed> {
    if start.starts_with(b"PK") {
        return Err(invalid("it is a zip archive, such as .npz; read it with Npz.Load"));
    }
    if !start.iter().zip(MAGIC).all(|(byte, magic)| byte == magic) {
        return Err(invalid("it does not start with NumPy's magic bytes"));
    }
    let (prefix, text_len) = match start.get(MAGIC.len()..).unwrap_or_default() {
        &[1, 0, a, b, ..] => (10, usize::from(u16::from_le_bytes([a, b]))),
        &[2 | 3, 0, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d]) as usize),
        [] | [_] | [1..=3, 0, ..] => return Ok(Parsed::Needs(12)),
        [major, minor, ..] => return Err(invalid(format!("version {major}.{minor} is unknown"))),
    };
    if text_len > MAX_HEADER_BYTES {
        let cause = format!("its header claims {text_len} bytes; the limit is {MAX_HEADER_BYTES}");
        return Err(invalid(cause));
    }
    match start.get(..prefix + text_len) {
        Some(header) => text::parse(&header[prefix..]).map(|h| Parsed::Header(Box::new(h))),
        None => Ok(Parsed::Needs(prefix + text_len)),
    }
}

/// The header for row-major, little-endian elements, byte for byte as NumPy writes it.
pub fn write_header(dtype: DType, dims: &[usize]) -> Result<Vec<u8>> {
    const ALIGNMENT: usize = 64;
    /// NumPy leaves room for the first size to grow to this many digits.
    const GROWN_DIGITS: usize = 21;
    shape::check_visits(dims)?;
    if dtype == DType::BF16 {
        return Err(Fault::NpyType(dtype).into());
    }
    let descr = format!("{}{}", if dtype.size() == 1 { '|' } else { '<' }, descr::code(dtype));
    let sizes: Vec<String> = dims.iter().map(usize::to_string).collect();
    let shape = sizes.join(", ") + if sizes.len() == 1 { "," } else { "" };
    let text = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape}), }}");

    let prefix = MAGIC.len() + 4;
    let room = sizes.first().map_or(0, |size| GROWN_DIGITS - size.len());
    let len = (prefix + text.len() + room + 2).next_multiple_of(ALIGNMENT);
    let mut header = [MAGIC, &[1, 0], &((len - prefix) as u16).to_le_bytes(), text.as_bytes()].concat();
    header.resize(len - 1, b' ');
    header.push(b'\n');
    Ok(header)
}
