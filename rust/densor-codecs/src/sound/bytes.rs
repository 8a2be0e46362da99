//! A stretch of a file, which is cut up as a slice is, and read only where it is looked at.

use super::blocks::cut_short;
use crate::{File, Result};
use std::io::{self, Read};

#[derive(Clone, Copy)]
pub struct Bytes<'a> {
    file: &'a (dyn File + Sync),
    start: u64,
    len: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ByteOrder {
    Little,
    Big,
}

impl<'a> Bytes<'a> {
    /// A whole file, whose length is found by bisection.
    pub fn of(file: &'a (dyn File + Sync)) -> Self {
        let has = |len| <dyn File>::has(file, len);
        let digits = (0..62).take_while(|digit| has(1 << digit)).count();
        let len = (0..digits).rev().fold(0, |len, digit| if has(len | 1 << digit) { len | 1 << digit } else { len });
        Self { file, start: 0, len }
    }

    pub fn len(self) -> u64 {
        self.len
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// What follows so many bytes, which must be there.
    pub fn after(self, count: u64) -> Result<Self> {
        if count <= self.len { Ok(self.skip(count)) } else { Err(cut_short()) }
    }

    /// What follows so many bytes, if anything does.
    pub fn skip(self, count: u64) -> Self {
        let count = count.min(self.len);
        Self { start: self.start + count, len: self.len - count, ..self }
    }

    /// At most so many bytes from the start.
    pub fn first(self, count: u64) -> Self {
        Self { len: count.min(self.len), ..self }
    }

    /// Moves up to `most` bytes, which is a small number, from the start to a list.
    pub fn next_into(&mut self, most: usize, list: &mut Vec<u8>) {
        list.resize(self.len.min(most as u64) as usize, 0);
        let count = self.read(list).unwrap_or(0);
        list.truncate(count);
    }

    /// Up to `most` bytes from the start, which is a small number.
    pub fn peek(mut self, most: usize) -> Vec<u8> {
        let mut list = Vec::new();
        self.next_into(most, &mut list);
        list
    }

    pub fn array<const N: usize>(self, at: u64) -> Result<[u8; N]> {
        let mut array = [0; N];
        self.skip(at).read_exact(&mut array).map(|()| array).map_err(|_| cut_short())
    }

    pub fn has(self, at: u64, marker: &[u8]) -> bool {
        self.skip(at).peek(marker.len()) == marker
    }
}

impl Read for Bytes<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.len.min(buffer.len() as u64) as usize;
        let count = self.file.read_at(self.start, &mut buffer[..wanted]);
        *self = self.skip(count as u64);
        Ok(count)
    }
}

impl ByteOrder {
    /// The unsigned number of `N` bytes at a place.
    pub fn number<const N: usize>(self, bytes: Bytes, at: u64) -> Result<u64> {
        let mut digits = bytes.array::<N>(at)?;
        if self == Self::Little {
            digits.reverse();
        }
        Ok(digits.iter().fold(0, |number, &digit| number << 8 | u64::from(digit)))
    }
}
