//! The tags that players put around a sound file. Their pictures would pass for frames.

use super::bytes::ByteOrder::Little;
use super::bytes::Bytes;
use crate::Result;

/// The most zeros behind an ID3v2 tag that its size may leave out.
const MOST_PADDING: usize = 4 << 10;

/// What follows any ID3v2 tags.
pub fn without_leading_tags(mut bytes: Bytes<'_>) -> Result<Bytes<'_>> {
    while let Ok([b'I', b'D', b'3', 2..=4, _, flags, size @ ..]) = bytes.array::<10>(0) {
        let size = size.iter().fold(0, |size, &digit| size << 7 | u64::from(digit & 0x7F));
        let footer = if flags & 0x10 == 0 { 0 } else { 10 };
        bytes = bytes.after(10 + size + footer)?;
        // An M4A file starts with zeros of its own.
        if !bytes.has(4, b"ftyp") {
            bytes = bytes.skip(bytes.peek(MOST_PADDING).iter().take_while(|&&byte| byte == 0).count() as u64);
        }
    }
    Ok(bytes)
}

/// What comes before an APE tag and an ID3v1 tag.
pub fn without_trailing_tags(mut bytes: Bytes<'_>) -> Result<Bytes<'_>> {
    if let Some(tag) = bytes.len().checked_sub(128).filter(|&at| bytes.has(at, b"TAG")) {
        bytes = bytes.first(tag);
    }
    if let Some(footer) = bytes.len().checked_sub(32).filter(|&at| bytes.has(at, b"APETAGEX")) {
        let header = if Little.number::<4>(bytes, footer + 20)? >> 31 == 0 { 0 } else { 32 };
        let size = header + Little.number::<4>(bytes, footer + 12)?;
        bytes = bytes.first(bytes.len().checked_sub(size).unwrap_or(footer));
    }
    Ok(bytes)
}
