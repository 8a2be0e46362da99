//! The header of NumPy's `.npy` format. The caller moves the elements, so that they are read and written once.

use crate::types::{DType, Error, Fault, Result, Shape, shape};
use npyz::{Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's own limit.
const MAX_HEADER_BYTES: usize = 10_000;
/// The parser recurses and backtracks at each bracket. A header of plain elements has two.
const MAX_BRACKETS: usize = 6;

/// What a header says.
#[derive(Debug)]
pub struct Header {
    /// The element type.
    pub dtype: DType,
    /// The shape.
    pub shape: Shape,
    /// Whether the elements are stored column-major.
    pub fortran_order: bool,
    /// Whether each element's most significant byte comes first.
    pub big_endian: bool,
}

/// The outcome of reading the start of a file.
#[derive(Debug)]
pub enum Parsed {
    /// The header takes at least this many bytes: try again with them.
    Needs(usize),
    /// The header is complete, and the elements follow it.
    Header(Box<Header>),
}

fn invalid(cause: impl ToString) -> Error {
    Fault::Npy(cause.to_string()).into()
}

fn type_code(dtype: DType) -> Option<TypeChar> {
    use DType::*;
    match dtype {
        Bool => Some(TypeChar::Bool),
        U8 | U16 | U32 | U64 => Some(TypeChar::Uint),
        I8 | I16 | I32 | I64 => Some(TypeChar::Int),
        F16 | F32 | F64 => Some(TypeChar::Float),
        BF16 => None,
    }
}

/// Reads the header from the first bytes of a file, never asking for a byte beyond it.
pub fn read_header(start: &[u8]) -> Result<Parsed> {
    if start.starts_with(b"PK") {
        return Err(invalid("it is a zip archive, such as .npz; extract an array from it"));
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
        Some(header) => parse(header, &header[prefix..]).map(|h| Parsed::Header(Box::new(h))),
        None => Ok(Parsed::Needs(prefix + text_len)),
    }
}

fn parse(bytes: &[u8], text: &[u8]) -> Result<Header> {
    let structured = || invalid("it holds structured records, not numbers");
    if text.iter().filter(|byte| b"([{".contains(byte)).count() > MAX_BRACKETS {
        return Err(structured());
    }
    let header = NpyHeader::from_reader(bytes).map_err(|cause| invalid(format!("bad header: {cause}")))?;
    let npyz::DType::Plain(code) = header.dtype() else {
        return Err(structured());
    };
    let describes =
        |dtype: &DType| type_code(*dtype) == Some(code.type_char()) && dtype.size() as u64 == code.size_field();
    let dtype = DType::ALL.into_iter().find(describes).ok_or_else(|| match code.type_char() {
        TypeChar::Object => invalid("it holds pickled Python objects"),
        TypeChar::Complex => invalid(format!("it holds complex numbers ('{code}')")),
        _ => invalid(format!("its element type '{code}' is not a bool, an integer or a float")),
    })?;
    Ok(Header {
        dtype,
        shape: shape::collect(header.shape().iter().map(|&dim| dim as usize)).map_err(invalid)?,
        fortran_order: header.order() == Order::Fortran,
        big_endian: code.endianness() == Endianness::Big,
    })
}

/// The header for row-major, little-endian elements.
pub fn write_header(dtype: DType, dims: &[usize]) -> Result<Vec<u8>> {
    shape::check_visits(dims)?;
    let code = type_code(dtype).ok_or(Fault::NpyType(dtype))?.to_str();
    let order = if dtype.size() == 1 { '|' } else { '<' };
    let descr = format!("{order}{code}{}", dtype.size()).parse().map_err(invalid)?;
    let dims: Vec<u64> = dims.iter().map(|&dim| dim as u64).collect();
    WriteOptions::new_header_only()
        .dtype(npyz::DType::Plain(descr))
        .shape(&dims)
        .writer(Vec::new())
        .write_header_only()
        .map_err(invalid)
}
