//! PNG, by `png`.

use super::decoder::Decoder;
use super::format::Format::Png;
use super::header::Header;
use super::orientation::{MAX_METADATA_BYTES, orientation_in_exif, orientation_in_xmp};
use super::samples::{Alpha, Model, Samples};
use crate::file::{Cursor, Part};
use crate::{Error, File, Result};
use png::{ColorType, DecodingError, Info};
use std::io::ErrorKind::UnexpectedEof;

/// Deflate gives 258 bytes for two bits at best.
pub const MOST_INFLATION: u64 = 1032;

const SIGNATURE_BYTES: u64 = 8;
const CRC_BYTES: u64 = 4;
/// The keywords of text chunks. The first is how ImageMagick stores EXIF data.
const EXIF_KEYWORD: &[u8] = b"Raw profile type exif\0";
const XMP_KEYWORD: &[u8] = b"XML:com.adobe.xmp\0";

pub fn header(file: &dyn File) -> Result<Header> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    let (width, height) = decoder.read_header_info().map_err(refused)?.size();
    Header::new(Png, height.into(), width.into(), orientation(file))
}

/// Metadata may follow the pixels, so this steps over every chunk. It inflates at most one text of each kind.
fn orientation(file: &dyn File) -> Option<u64> {
    let (mut exif, mut exif_as_text, mut xmp) = (None, None, None);
    let mut cursor = Cursor::new(file);
    cursor.set_position(SIGNATURE_BYTES);
    while let (None, Some(length), Some(name)) = (exif, cursor.array(), cursor.array()) {
        let body = Part { file, start: cursor.position(), length: u32::from_be_bytes(length).into() };
        let has_keyword = |keyword: &[u8]| <dyn File>::bytes(&body, 0, keyword.len()) == keyword;
        match &name {
            b"IEND" => break,
            b"eXIf" => exif = Some(orientation_in_exif(&body)),
            b"tEXt" | b"zTXt" | b"iTXt" if has_keyword(EXIF_KEYWORD) => {
                exif_as_text.get_or_insert_with(|| orientation_in_exif(&from_hex(&text(&name, &body)?)));
            }
            b"tEXt" | b"zTXt" | b"iTXt" if has_keyword(XMP_KEYWORD) => {
                xmp.get_or_insert_with(|| orientation_in_xmp(&text(&name, &body)?));
            }
            _ => {}
        }
        cursor.set_position(body.start + body.length + CRC_BYTES);
    }
    exif.or(exif_as_text).flatten().or(xmp.flatten())
}

/// What a text chunk holds after its keyword.
fn text(name: &[u8; 4], body: &Part) -> Option<Vec<u8>> {
    let bytes = <dyn File>::bytes(body, 0, MAX_METADATA_BYTES.min(body.length as usize));
    let rest = after(&bytes, 0, 1)?;
    let (compressed, text) = match name {
        b"tEXt" => (false, rest),
        b"zTXt" => (true, rest.get(1..)?),
        // A flag and a method, then a language and a translated keyword.
        _ => (*rest.first()? != 0, after(rest.get(2..)?, 0, 2)?),
    };
    if compressed {
        sirocco::decompress(sirocco::Format::Zlib, text, MAX_METADATA_BYTES).ok()
    } else {
        Some(text.into())
    }
}

/// A raw profile has three lines of heading, and then lines of hexadecimal digits.
fn from_hex(profile: &[u8]) -> Vec<u8> {
    let lines = after(profile, b'\n', 3).unwrap_or_default();
    let digits: Vec<u32> = lines.iter().filter_map(|&letter| char::from(letter).to_digit(16)).collect();
    digits.chunks_exact(2).map(|pair| (pair[0] << 4 | pair[1]) as u8).collect()
}

/// What follows so many separators.
fn after(bytes: &[u8], separator: u8, count: usize) -> Option<&[u8]> {
    bytes.splitn(count + 1, |&byte| byte == separator).nth(count)
}

pub fn decoder(file: &dyn File, header: Header) -> Result<Decoder<'_>> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let bits = decoder.read_header_info().map_err(refused)?.bits_per_pixel() as u64;
    header.check_length(file, header.pixels() / MOST_INFLATION * bits / 8)?;
    let mut reader = decoder.read_info().map_err(refused)?;

    let info = reader.info();
    header.check_size(info.size())?;
    header.check_size(info.frame_control.map_or(info.size(), |frame| (frame.width, frame.height)))?;
    let samples = samples(info)?;
    if info.interlaced {
        let read = move |rows: &mut [u8]| reader.next_frame(rows).map(drop).map_err(refused);
        return Ok(Decoder { samples, band_rows: header.height, read: Box::new(read) });
    }

    let pitch = samples.row_bytes(header.width);
    let mut rows_left = header.height;
    let read = move |rows: &mut [u8]| {
        for row in rows.chunks_exact_mut(pitch) {
            reader.read_row(row).map_err(refused)?.ok_or_else(|| Png.cut_short())?;
            rows_left -= 1;
        }
        // Asking for one row more checks the last chunk's CRC. A file may end before that, having all its pixels.
        match (rows_left == 0).then(|| reader.read_row(&mut [])) {
            Some(Err(error)) if !is_end(&error) => Err(refused(error)),
            _ => Ok(()),
        }
    };
    Ok(Decoder { samples, band_rows: 1, read: Box::new(read) })
}

fn samples(info: &Info) -> Result<Samples> {
    let bits = info.bit_depth as usize;
    let transparency = info.trns.as_deref().unwrap_or_default();
    let model = match info.color_type {
        ColorType::Grayscale | ColorType::GrayscaleAlpha => Model::Gray,
        ColorType::Rgb | ColorType::Rgba => Model::Rgb,
        ColorType::Indexed => {
            let colors = info.palette.as_deref().ok_or_else(|| Png.damaged("it has no palette"))?;
            Model::palette(colors.as_chunks().0.iter().copied(), transparency)
        }
    };
    let alpha = match info.color_type {
        ColorType::GrayscaleAlpha | ColorType::Rgba => Alpha::Straight,
        ColorType::Grayscale | ColorType::Rgb if !transparency.is_empty() => {
            // The decoder has cut the key's numbers to the size of the samples.
            let mut numbers = transparency.chunks(bits.div_ceil(8));
            let number = |digits: &[u8]| digits.iter().fold(0, |value, &digit| value << 8 | u16::from(digit));
            Alpha::Key(std::array::from_fn(|_| numbers.next().map_or(0, number)))
        }
        _ => Alpha::None,
    };
    Ok(Samples { bits, big_endian: true, channels: info.color_type.samples(), model, alpha })
}

fn is_end(error: &DecodingError) -> bool {
    matches!(error, DecodingError::IoError(cause) if cause.kind() == UnexpectedEof)
}

fn refused(error: DecodingError) -> Error {
    if is_end(&error) { Png.cut_short() } else { Png.damaged(error) }
}
