//! The header of an AIFF or AIFF-C file. symphonia's own reader refuses the false sizes of a piped one.

use super::blocks::{Opened, Spec, invalid, unsupported};
use super::bytes::ByteOrder::{Big, Little};
use super::bytes::Bytes;
use super::chunks::Chunk;
use super::stored::{Encoding, plain};
use crate::Result;

pub fn open(file: Bytes<'_>) -> Opened<'_> {
    let common = Chunk::find(file, Big, b"COMM").ok_or_else(|| invalid("its AIFF header has no COMM chunk"))?.body();
    let spec = Spec::new(rate(common)?, Big.number::<2>(common, 0)?)?;
    let (frames, width) = (Big.number::<4>(common, 2)?, Big.number::<2>(common, 6)?.div_ceil(8));
    let mut compression = if file.has(8, b"AIFC") { common.array(18)? } else { *b"none" };
    compression.make_ascii_lowercase();
    let (encoding, width, order) = match &compression {
        b"none" | b"twos" | b"in24" | b"in32" => (Encoding::Signed, width, Big),
        b"sowt" | b"42n1" | b"42ni" | b"23ni" => (Encoding::Signed, width, Little),
        b"raw " => (Encoding::Unsigned, width, Big),
        b"fl32" => (Encoding::Float, 4, Big),
        b"fl64" => (Encoding::Float, 8, Big),
        b"alaw" => (Encoding::ALaw, 1, Big),
        b"ulaw" => (Encoding::MuLaw, 1, Big),
        b"ima4" => return Err(unsupported("QuickTime's ADPCM (ima4)")),
        other => return Err(invalid(format!("its samples have the unknown encoding '{}'", other.escape_ascii()))),
    };

    let data = match Chunk::find(file, Big, b"SSND") {
        Some(sound) => sound.samples(8 + Big.number::<4>(sound.body(), 0).unwrap_or(0)),
        None if frames == 0 => file.first(0),
        None => return Err(invalid("it ends before its SSND chunk")),
    };
    plain(data, spec, encoding, width, order)
}

/// It is stored as a float of 80 bits.
fn rate(common: Bytes) -> Result<u64> {
    let exponent = Big.number::<2>(common, 8)? as i32 - 16383;
    Ok((Big.number::<8>(common, 10)? as f64 * 2f64.powi(exponent - 63)) as u64)
}
