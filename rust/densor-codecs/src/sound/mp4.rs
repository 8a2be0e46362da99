//! M4A and MP4 files. symphonia does not say where their sound starts and ends, so that is read here.

use super::blocks::{Blocks, MOST_HEADERS, Opened, cut_short, invalid};
use super::bytes::ByteOrder::Big;
use super::bytes::Bytes;
use super::packets::{Packets, Trim};
use crate::Result;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use symphonia::core::formats::Track;
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadBytes};
use symphonia::default::formats::IsoMp4Reader;

pub fn open(file: Bytes<'_>) -> Opened<'_> {
    let movie =
        find(file, &[b"moov"]).ok_or_else(|| invalid("it is cut short: its index, the moov box, is missing"))?;
    find(file, &[b"mdat"]).ok_or_else(cut_short)?;
    let mut source = MediaSourceStream::new(Box::new(Seekable { file, position: 0 }), Default::default());
    // The reader starts at the first box's name.
    source.read_quad_bytes().map_err(invalid)?;
    let mut packets = Packets::new(IsoMp4Reader::try_new(source, Default::default()), file.len())?;
    packets.is_indexed = true;
    packets.trim = Trim::To(match apple_gaps(movie) {
        Some(kept) => kept,
        None => edited(movie, &packets.track, packets.spec().rate)?,
    });
    Ok(Box::new(packets))
}

/// The index may follow the packets.
struct Seekable<'a> {
    file: Bytes<'a>,
    position: u64,
}

impl Read for Seekable<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.skip(self.position).read(buffer).inspect(|&count| self.position += count as u64)
    }
}

impl Seek for Seekable<'_> {
    fn seek(&mut self, from: SeekFrom) -> io::Result<u64> {
        let position = match from {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
            SeekFrom::End(step) => self.file.len().checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

impl MediaSource for Seekable<'_> {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.file.len())
    }
}

/// The name and the body of each box, up to one that is malformed.
fn boxes(mut bytes: Bytes<'_>) -> impl Iterator<Item = ([u8; 4], Bytes<'_>)> {
    let next = move || {
        let (header, size) = match Big.number::<4>(bytes, 0).ok()? {
            0 => (8, bytes.len()),
            1 => (16, Big.number::<8>(bytes, 8).ok()?),
            size => (8, size),
        };
        let found = (bytes.array(4).ok()?, bytes.first(size).after(header).ok()?);
        bytes = bytes.after(size).ok()?;
        Some(found)
    };
    std::iter::from_fn(next).take(MOST_HEADERS)
}

fn find<'a>(bytes: Bytes<'a>, path: &[&[u8; 4]]) -> Option<Bytes<'a>> {
    path.iter().try_fold(bytes, |within, &wanted| Some(boxes(within).find(|(name, _)| name == wanted)?.1))
}

/// Whether a box is of the version whose times have 64 bits.
fn is_long(body: Bytes) -> bool {
    body.has(0, &[1])
}

/// The field after the two dates of a header box: a movie's ticks in a second, or a track's id.
fn after_dates(header: Bytes) -> Option<u64> {
    Big.number::<4>(header, if is_long(header) { 20 } else { 12 }).ok()
}

/// Apple's encoders write the delay, the padding and the length as the second to fourth numbers of a tag.
fn apple_gaps(movie: Bytes) -> Option<Range<u64>> {
    // The bodies of `meta` and `name` start with 4 bytes of flags, and that of `data` with 8.
    let tags = find(find(movie, &[b"udta", b"meta"])?.skip(4), &[b"ilst"])?;
    let (_, tag) = boxes(tags).find(|&(_, tag)| find(tag, &[b"name"]).is_some_and(|name| name.has(4, b"iTunSMPB")))?;
    let text = String::from_utf8(find(tag, &[b"data"])?.skip(8).peek(64)).ok()?;
    let number = |place| u64::from_str_radix(text.split_ascii_whitespace().nth(place)?, 16).ok();
    let (delay, len) = (number(1)?, number(3)?);
    Some(delay..if len == 0 { u64::MAX } else { delay.saturating_add(len) })
}

/// The samples that a track's duration and its edit list keep.
fn edited(movie: Bytes, track: &Track, rate: u32) -> Result<Range<u64>> {
    let samples = |ticks: u64, in_a_second: u64| {
        u64::try_from(u128::from(ticks) * u128::from(rate) / u128::from(in_a_second.max(1))).unwrap_or(u64::MAX)
    };
    let track_ticks = track.time_base.map_or(rate, |base| base.denom.get()).into();
    // A file in fragments states at most the duration of its first.
    let duration = track.duration.filter(|_| find(movie, &[b"mvex"]).is_none());
    let end = duration.map_or(u64::MAX, |duration| samples(duration.get(), track_ticks));
    let Some(edit) = only_edit(movie, track.id)? else { return Ok(0..end) };

    // The edit's duration is in the movie's ticks, often milliseconds. Within one of those, the track's is the exact one.
    let movie_ticks = find(movie, &[b"mvhd"]).and_then(after_dates).unwrap_or(0);
    let start = samples(edit.start, track_ticks);
    let end_after = |ticks| start.saturating_add(samples(ticks, movie_ticks));
    let is_shorter = edit.duration > 0 && end_after(edit.duration.saturating_add(1)) <= end;
    Ok(start..if is_shorter { end_after(edit.duration) } else { end })
}

/// The part of a track that is played.
struct Edit {
    /// In the track's ticks.
    start: u64,
    /// In the movie's ticks, or 0 if it is unknown.
    duration: u64,
}

fn only_edit(movie: Bytes, track_id: u32) -> Result<Option<Edit>> {
    let track = boxes(movie).find(|&(_, body)| find(body, &[b"tkhd"]).and_then(after_dates) == Some(track_id.into()));
    let Some(list) = track.and_then(|(_, body)| find(body, &[b"edts", b"elst"])) else { return Ok(None) };
    let mut only = None;
    for number in 0..Big.number::<4>(list, 4)? {
        let (duration, start) = if is_long(list) {
            let at = 8 + 20 * number;
            (Big.number::<8>(list, at)?, i64::from_be_bytes(list.array(at + 8)?))
        } else {
            let at = 8 + 12 * number;
            (Big.number::<4>(list, at)?, i32::from_be_bytes(list.array(at + 4)?).into())
        };
        // A start of -1 only delays the track against a picture.
        if let Ok(start) = u64::try_from(start)
            && only.replace(Edit { start, duration }).is_some()
        {
            return Err(invalid("its edit list plays several parts of the track; convert it to FLAC or WAV first"));
        }
    }
    Ok(only)
}
