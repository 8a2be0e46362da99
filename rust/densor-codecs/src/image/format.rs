//! Tells a file's format by its first bytes, and names what is no image.

use crate::{Error, File, Result};
use std::fmt::{self, Display};

/// A format that is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Jpeg,
    Png,
    WebP,
    Bmp,
    Gif,
    Tiff,
}

const FORMATS: &str = "JPEG, PNG, WebP, BMP, GIF or TIFF";

impl Format {
    pub fn of(file: &dyn File) -> Result<Self> {
        let start = file.bytes(0, 64);
        let at = |offset: usize, signature: &[u8]| start.get(offset..).is_some_and(|it| it.starts_with(signature));
        match start[..] {
            [0xFF, 0xD8, 0xFF, ..] => Ok(Self::Jpeg),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Ok(Self::Tiff),
            _ if at(0, b"\x89PNG\r\n\x1a\n") => Ok(Self::Png),
            _ if at(0, b"RIFF") && at(8, b"WEBP") => Ok(Self::WebP),
            _ if at(0, b"GIF87a") || at(0, b"GIF89a") => Ok(Self::Gif),
            // The zeros are the top of the header's size. Text can start with the two letters too.
            _ if at(0, b"BM") && at(15, &[0; 3]) => Ok(Self::Bmp),
            _ => Err(refusal(&start)),
        }
    }

    /// The error for a file of this format that a decoder refuses.
    #[cold]
    pub fn damaged(self, cause: impl Display) -> Error {
        Error::InvalidData(format!("the {self} file is damaged or cut short: {}", cause.to_string().trim()))
    }

    #[cold]
    pub fn cut_short(self) -> Error {
        Error::InvalidData(format!("the {self} file is cut short: it is truncated before its last pixel"))
    }

    /// The error for a form that is not read. A damaged header looks the same, so this is invalid data too.
    #[cold]
    pub fn lacks(self, form: impl Display) -> Error {
        Error::InvalidData(format!("a {self} file with {form} cannot be read"))
    }
}

impl Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Jpeg => "JPEG",
            Self::Png => "PNG",
            Self::WebP => "WebP",
            Self::Bmp => "BMP",
            Self::Gif => "GIF",
            Self::Tiff => "TIFF",
        })
    }
}

fn refusal(start: &[u8]) -> Error {
    if let Some(name) = other_image_format(start) {
        return Error::Unsupported(format!("the file is {name}, which is not supported; convert it to {FORMATS}"));
    }
    let kind = if start.is_empty() {
        "is empty".to_owned()
    } else if let Some(name) = sound_format(start) {
        format!("is a sound ({name}), which AudioFile reads")
    } else if start.starts_with(b"\x93NUMPY") {
        "is a .npy array, which Npy reads".to_owned()
    } else if start.starts_with(b"%PDF") {
        "is a PDF document".to_owned()
    } else if brands(start).is_some() {
        "is a video".to_owned()
    } else if let Some(text) = as_text(start) {
        format!("is text, and starts with {text:?}")
    } else {
        format!("is of an unknown format, and starts with the bytes {:02X?}", &start[..start.len().min(8)])
    };
    Error::InvalidData(format!("the file {kind}; it is not a {FORMATS} image"))
}

/// What an ISO media file, such as MP4 or HEIF, says that it is. The main brand is first.
fn brands(start: &[u8]) -> Option<&[[u8; 4]]> {
    match start.as_chunks().0 {
        [length, [b'f', b't', b'y', b'p'], brands @ ..] => {
            let count = (u32::from_be_bytes(*length) as usize / 4).saturating_sub(2);
            Some(&brands[..brands.len().min(count.max(1))])
        }
        _ => None,
    }
}

fn other_image_format(start: &[u8]) -> Option<&'static str> {
    let branded = |names: &[&[u8; 4]]| brands(start).is_some_and(|all| all.iter().any(|it| names.contains(&it)));
    match start {
        _ if branded(&[b"avif", b"avis"]) => Some("AVIF"),
        _ if branded(&[b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1"]) => Some("HEIC"),
        [0xFF, 0x0A, ..=0xFE, ..] | [0, 0, 0, 12, b'J', b'X', b'L', b' ', ..] => Some("JPEG XL"),
        [0, 0, 0, 12, b'j', b'P', b' ', b' ', ..] => Some("JPEG 2000"),
        _ => None,
    }
}

fn sound_format(start: &[u8]) -> Option<&'static str> {
    match start.as_chunks::<4>().0.iter().map(|word| &word[..]).collect::<Vec<_>>()[..] {
        [b"RIFF" | b"RF64", _, b"WAVE", ..] => Some("WAV"),
        [b"FORM", _, b"AIFF" | b"AIFC", ..] => Some("AIFF"),
        [_, b"ftyp", b"M4A " | b"M4B ", ..] => Some("M4A"),
        [b"fLaC", ..] => Some("FLAC"),
        [b"OggS", ..] => Some("Ogg"),
        [[b'I', b'D', b'3', 2..=4] | [0xFF, 0xE2 | 0xE3 | 0xF2 | 0xF3 | 0xFA | 0xFB, ..], ..] => Some("MP3"),
        _ => None,
    }
}

/// The first line of UTF-8 text, which may end within a character.
fn as_text(start: &[u8]) -> Option<&str> {
    let text = start.utf8_chunks().next()?.valid();
    let printable = text.chars().all(|letter| !letter.is_control() || letter.is_whitespace());
    let first_line = text.trim_start_matches('\u{feff}').trim_start().lines().next();
    first_line.filter(|_| printable && text.len() + 3 >= start.len())
}
