//! The chunks of WAV and AIFF files.

use super::blocks::MOST_HEADERS;
use super::bytes::{ByteOrder, Bytes};

/// The size that says that it is unknown, or stated elsewhere.
pub const NO_SIZE: u64 = u32::MAX as u64;

#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    id: [u8; 4],
    /// The bytes that it claims.
    pub size: u64,
    /// The file from its first such byte on.
    rest: Bytes<'a>,
    order: ByteOrder,
}

impl<'a> Chunk<'a> {
    /// The first chunk with this id in a file.
    pub fn find(file: Bytes<'a>, order: ByteOrder, id: &[u8; 4]) -> Option<Self> {
        let next = |chunk: &Self| Self::first(chunk.rest.skip(chunk.size.next_multiple_of(2)), order);
        std::iter::successors(Self::first(file.skip(12), order), next).take(MOST_HEADERS).find(|chunk| chunk.id == *id)
    }

    fn first(bytes: Bytes<'a>, order: ByteOrder) -> Option<Self> {
        Some(Self { id: bytes.array(0).ok()?, size: order.number::<4>(bytes, 4).ok()?, rest: bytes.skip(8), order })
    }

    /// As much of it as the file has.
    pub fn body(self) -> Bytes<'a> {
        self.rest.first(self.size)
    }

    /// The samples, which follow `header` bytes of the body.
    ///
    /// A writer that could not seek back has left a size that is too large, or that of no samples. They then run to
    /// the file's end. Only another chunk right behind shows that there really are none.
    pub fn samples(self, header: u64) -> Bytes<'a> {
        let to_the_end = self.rest.skip(header);
        let is_followed = || Self::first(to_the_end, self.order).is_some_and(Self::is_plausible);
        if self.size == NO_SIZE || (self.size <= header && !is_followed()) {
            return to_the_end;
        }
        self.body().skip(header)
    }

    fn is_plausible(self) -> bool {
        self.id.iter().all(|&letter| letter.is_ascii_alphanumeric() || letter == b' ') && self.size <= self.rest.len()
    }
}
