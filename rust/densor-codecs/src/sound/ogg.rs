//! Ogg files. symphonia skips a page whose checksum fails, so they are all checked first.

use super::blocks::{Opened, invalid};
use super::bytes::Bytes;
use super::packets::{Packets, stream};
use crate::Result;
use std::ops::Range;
use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;
use symphonia::default::formats::OggReader;

const MARKER: &[u8] = b"OggS";
const CHECKSUM: Range<usize> = 22..26;
/// A page's header ends with the number of its segments. Their sizes follow.
const HEADER_BYTES: usize = 27;
const MAX_PAGE_BYTES: usize = 1 << 16;

pub fn open(file: Bytes<'_>) -> Opened<'_> {
    let pages = whole_pages(file)?;
    Ok(Box::new(Packets::new(OggReader::try_new(stream(pages), Default::default()), pages.len())?))
}

/// A recorder that is stopped leaves half a page at the end.
fn whole_pages(file: Bytes<'_>) -> Result<Bytes<'_>> {
    let damaged = |at| invalid(format!("its page at byte {at} is damaged"));
    let mut at = 0;
    while let Some(page) = first_page(file.skip(at)) {
        let mut checksum = Crc32::new(0);
        for part in [&page[..CHECKSUM.start], &[0; 4], &page[CHECKSUM.end..]] {
            checksum.process_buf_bytes(part);
        }
        if checksum.crc().to_le_bytes() != page[CHECKSUM] {
            return Err(damaged(at));
        }
        at += page.len() as u64;
    }
    let has_later_page = file.skip(at + 1).peek(2 * MAX_PAGE_BYTES).windows(MARKER.len()).any(|bytes| bytes == MARKER);
    if has_later_page { Err(damaged(at)) } else { Ok(file.first(at)) }
}

fn first_page(bytes: Bytes) -> Option<Vec<u8>> {
    let start = bytes.peek(HEADER_BYTES + 255);
    let (header, rest) = start.split_first_chunk::<HEADER_BYTES>().filter(|(header, _)| header.starts_with(MARKER))?;
    let sizes = rest.get(..usize::from(header[HEADER_BYTES - 1]))?;
    let len = HEADER_BYTES + sizes.len() + sizes.iter().map(|&size| usize::from(size)).sum::<usize>();
    Some(bytes.peek(len)).filter(|page| page.len() == len)
}
