//! The first directory of tags in a TIFF file, or in EXIF data, which has the same form.

use crate::File;
use crate::file::Cursor;

/// A tag, and where its values are.
pub struct Entry {
    pub tag: u16,
    pub count: u64,
    pub start: u64,
    /// The bytes of one value, or 0 if the values are not whole numbers.
    pub value_bytes: usize,
}

pub struct Directory<'a> {
    file: &'a dyn File,
    big_endian: bool,
    pub entries: Vec<Entry>,
}

impl<'a> Directory<'a> {
    /// A directory that is cut short gives the entries that it has.
    pub fn read(file: &'a dyn File) -> Option<Self> {
        let start: [u8; 4] = file.array(0)?;
        let mut directory = Self { file, big_endian: start.starts_with(b"MM"), entries: Vec::new() };
        // BigTIFF has wider offsets and counts.
        let (offset_bytes, count_bytes) = match directory.decode(&start[2..]) {
            42 => (4, 2),
            43 => (8, 8),
            _ => return None,
        };
        let mut cursor = Cursor::new(file);
        let mut number = |at: u64, bytes: usize| {
            cursor.set_position(at);
            let digits: Option<Vec<u8>> = (0..bytes).map(|_| cursor.array().map(|[byte]| byte)).collect();
            digits.map(|digits| directory.decode(&digits))
        };
        let first = number(offset_bytes as u64, offset_bytes)?;
        let count = number(first, count_bytes)?.min(u16::MAX.into());
        let entries = (0..count).map_while(|index| {
            let at = first + count_bytes as u64 + index * (4 + 2 * offset_bytes as u64);
            let (tag, kind, count) = (number(at, 2)? as u16, number(at + 2, 2)?, number(at + 4, offset_bytes)?);
            let value_bytes = whole_number_bytes(kind);
            let value_at = at + 4 + offset_bytes as u64;
            let inline = count.saturating_mul(value_bytes as u64) <= offset_bytes as u64;
            let start = if inline { value_at } else { number(value_at, offset_bytes)? };
            Some(Entry { tag, count, start, value_bytes })
        });
        let entries = entries.collect();
        directory.entries = entries;
        Some(directory)
    }

    pub fn entry(&self, tag: u16) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.tag == tag && entry.value_bytes != 0)
    }

    /// The bytes of a tag's values from the one at `index` on, at most so many of them.
    pub fn bytes(&self, tag: u16, index: u64, most: usize) -> Vec<u8> {
        self.entry(tag).map_or_else(Vec::new, |entry| {
            let count = entry.count.saturating_sub(index).min(most as u64) as usize;
            self.file.bytes(entry.start.saturating_add(index * entry.value_bytes as u64), count * entry.value_bytes)
        })
    }

    /// The same, as numbers.
    pub fn numbers(&self, tag: u16, index: u64, most: usize) -> Vec<u64> {
        let value_bytes = self.entry(tag).map_or(1, |entry| entry.value_bytes);
        self.bytes(tag, index, most).chunks_exact(value_bytes).map(|digits| self.decode(digits)).collect()
    }

    pub fn number(&self, tag: u16) -> Option<u64> {
        self.numbers(tag, 0, 1).pop()
    }

    /// The bytes that would give an entry this value.
    pub fn encode(&self, entry: &Entry, value: u64) -> Vec<u8> {
        match self.big_endian {
            true => value.to_be_bytes()[8 - entry.value_bytes..].to_vec(),
            false => value.to_le_bytes()[..entry.value_bytes].to_vec(),
        }
    }

    fn decode(&self, digits: &[u8]) -> u64 {
        let append = |value: u64, &digit: &u8| value << 8 | u64::from(digit);
        if self.big_endian { digits.iter().fold(0, append) } else { digits.iter().rfold(0, append) }
    }
}

/// The size of a field type, by its number in the TIFF specification.
fn whole_number_bytes(kind: u64) -> usize {
    match kind {
        1 | 6 | 7 => 1,
        3 | 8 => 2,
        4 | 9 => 4,
        16 | 17 => 8,
        _ => 0,
    }
}
