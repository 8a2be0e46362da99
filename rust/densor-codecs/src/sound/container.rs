//! Tells a file's container by its content.

use super::blocks::{Opened, invalid, unsupported};
use super::bytes::Bytes;
use super::packets::{Packets, stream};
use super::tags::{without_leading_tags, without_trailing_tags};
use super::{aiff, flac, mp3, mp4, ogg, wav};
use crate::image::Format;
use crate::{Error, File};
use symphonia::default::formats::AdtsReader;

/// The first bytes of sound files that are not read.
const OTHER_SOUNDS: [(&[u8], &str); 8] = [
    (b"\x1A\x45\xDF\xA3", "WebM or Matroska, usually with Opus"),
    (b"\x30\x26\xB2\x75", "WMA"),
    (b"caff", "CAF"),
    (b"#!AMR", "AMR"),
    (b".snd", "Sun AU"),
    (b"riff\x2E\x91", "Wave64"),
    (b"wvpk", "WavPack"),
    (b"NIST_1A", "NIST SPHERE"),
];

pub fn open(file: &(dyn File + Sync)) -> Opened<'_> {
    match Format::of(file) {
        Ok(format) => return Err(invalid(format!("it is a picture ({format}), which ImageFile reads"))),
        Err(Error::Unsupported(_)) => return Err(invalid("it is a picture")),
        Err(_) => {}
    }
    let whole = Bytes::of(file);
    let file = without_leading_tags(whole)?;
    let start = file.peek(16);
    let has = |at: usize, marker: &[u8]| start.get(at..).is_some_and(|rest| rest.starts_with(marker));
    if let Some((_, name)) = OTHER_SOUNDS.iter().find(|(marker, _)| has(0, marker)) {
        return Err(unsupported(name));
    }
    let frames = without_trailing_tags(file)?;
    match start[..] {
        _ if has(8, b"WAVE") => wav::open(file),
        _ if has(8, b"AIFF") || has(8, b"AIFC") => aiff::open(file),
        _ if has(0, b"fLaC") => flac::open(frames),
        _ if has(0, b"OggS") => ogg::open(file),
        _ if has(4, b"ftyp") => mp4::open(file),
        // MPEG's frames start with 11 ones. Two of the next five bits are the layer: 0 for AAC, and 1 for MP3.
        [0xFF, second, ..] if second & 0xF6 == 0xF0 => {
            Ok(Box::new(Packets::new(AdtsReader::try_new(stream(frames), Default::default()), frames.len())?))
        }
        [0xFF, second, ..] if matches!(second & 0xE6, 0xE2 | 0xE4) => mp3::open(frames),
        _ if mp3::has_frames(frames) => mp3::open(frames),
        _ => Err(unknown(&whole.peek(64))),
    }
}

fn unknown(start: &[u8]) -> Error {
    let is_text = start.utf8_chunks().next().is_some_and(|text| {
        text.valid().len() + 3 >= start.len() && !text.valid().chars().any(|it| it.is_control() && !it.is_whitespace())
    });
    let shown = start[..start.len().min(16)].escape_ascii();
    invalid(match start {
        [] => "it is empty".into(),
        [b'I', b'D', b'3', ..] => "no sound follows its ID3 tag".into(),
        _ if is_text => format!("it is text, which starts with \"{shown}\""),
        _ => format!("it is no WAV, FLAC, AIFF, MP3, Ogg or M4A file: it starts with \"{shown}\""),
    })
}
