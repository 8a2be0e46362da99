//! Files that are read a piece at a time, so that neither a header's reader nor a large file costs the whole.

use std::io::{self, BufRead, Read, Seek, SeekFrom};

/// A file whose length need not be known.
pub trait File {
    /// Copies bytes from an offset on, and counts them. They fill the buffer unless the file ends first.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> usize;
}

impl dyn File + '_ {
    /// Whether it has at least so many bytes.
    pub(crate) fn has(&self, length: u64) -> bool {
        length == 0 || self.array::<1>(length - 1).is_some()
    }

    pub(crate) fn array<const N: usize>(&self, offset: u64) -> Option<[u8; N]> {
        let mut bytes = [0; N];
        (self.read_at(offset, &mut bytes) == N).then_some(bytes)
    }

    /// Up to `most` bytes, which is a small number.
    pub(crate) fn bytes(&self, offset: u64, most: usize) -> Vec<u8> {
        let mut bytes = vec![0; most];
        let count = self.read_at(offset, &mut bytes);
        bytes.truncate(count);
        bytes
    }
}

impl File for Vec<u8> {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> usize {
        self.get(offset as usize..).unwrap_or_default().read(buffer).unwrap_or(0)
    }
}

impl File for &dyn File {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> usize {
        (**self).read_at(offset, buffer)
    }
}

/// A stretch of a file.
pub(crate) struct Part<'a> {
    pub file: &'a dyn File,
    pub start: u64,
    pub length: u64,
}

impl File for Part<'_> {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> usize {
        let wanted = self.length.saturating_sub(offset).min(buffer.len() as u64);
        self.file.read_at(self.start.saturating_add(offset), &mut buffer[..wanted as usize])
    }
}

/// A file with a few bytes replaced, which makes a decoder give what it has no option for.
pub(crate) struct Patched<F> {
    pub file: F,
    pub start: u64,
    pub patch: Vec<u8>,
}

impl<F: File> File for Patched<F> {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> usize {
        let count = self.file.read_at(offset, buffer);
        if let Some(covered) = buffer[..count].get_mut(self.start.saturating_sub(offset) as usize..) {
            self.patch.read_at(offset.saturating_sub(self.start), covered);
        }
        count
    }
}

/// A file as decoders take it. It is one type for all files, so that each decoder is compiled once.
pub(crate) struct Cursor<'a> {
    file: Box<dyn File + 'a>,
    buffer: Vec<u8>,
    /// Where in the file the buffer starts.
    start: u64,
    /// How much of the buffer has been read.
    consumed: usize,
}

impl<'a> Cursor<'a> {
    /// The buffer grows between these, so that a header costs one small read.
    const CAPACITIES: (usize, usize) = (1 << 12, 1 << 16);

    pub fn new(file: impl File + 'a) -> Self {
        Self { file: Box::new(file), buffer: Vec::new(), start: 0, consumed: 0 }
    }

    pub fn position(&self) -> u64 {
        self.start.saturating_add(self.consumed as u64)
    }

    pub fn set_position(&mut self, position: u64) {
        match position.checked_sub(self.start) {
            Some(consumed) if consumed <= self.buffer.len() as u64 => self.consumed = consumed as usize,
            _ => {
                self.buffer.clear();
                self.start = position;
                self.consumed = 0;
            }
        }
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let mut bytes = [0; N];
        self.read_exact(&mut bytes).ok().map(|()| bytes)
    }

    #[cold]
    fn refill(&mut self) {
        let (least, most) = Self::CAPACITIES;
        self.start = self.position();
        self.consumed = 0;
        self.buffer.resize((4 * self.buffer.len()).clamp(least, most), 0);
        let count = self.file.read_at(self.start, &mut self.buffer);
        self.buffer.truncate(count);
    }
}

impl BufRead for Cursor<'_> {
    #[inline(always)]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.consumed >= self.buffer.len() {
            self.refill();
        }
        Ok(&self.buffer[self.consumed..])
    }

    #[inline(always)]
    fn consume(&mut self, count: usize) {
        self.consumed += count;
    }
}

impl Read for Cursor<'_> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl Seek for Cursor<'_> {
    #[inline]
    fn seek(&mut self, from: SeekFrom) -> io::Result<u64> {
        let position = match from {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(step) => self.position().checked_add_signed(step).ok_or(io::ErrorKind::InvalidInput)?,
            SeekFrom::End(_) => return Err(io::ErrorKind::Unsupported.into()),
        };
        self.set_position(position);
        Ok(position)
    }
}
