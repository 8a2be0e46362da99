//! WebP, by `image-webp`.

use super::decoder::Decoder;
use super::format::Format::WebP;
use super::header::Header;
use super::orientation::{MAX_METADATA_BYTES, orientation_in_exif, orientation_in_xmp};
use super::samples::{Model, Samples};
use crate::error::check_available;
use crate::file::{Cursor, Part, Patched};
use crate::{File, Result};
use image_webp::WebPDecoder;

/// The format has no such bound. This is several times what libwebp reaches on a picture of one colour.
const MOST_PIXELS_PER_BYTE: u64 = 1 << 17;
/// An animation's canvas around its first frame takes no bytes at all. Later frames are there to fill it.
const MOST_BARE_PIXELS_PER_BYTE: u64 = 1 << 10;
/// What the decoder and the encoder allocate for themselves, at most.
pub const SCRATCH_BYTES_PER_PIXEL: usize = 8;

/// Where an extended file says which chunks it has.
const FLAGS_AT: u64 = 20;
const HAS_EXIF: u8 = 1 << 3;
const HAS_XMP: u8 = 1 << 2;

pub fn header(file: &dyn File) -> Result<Header> {
    let mut decoder = open(file)?;
    decoder.set_memory_limit(MAX_METADATA_BYTES);
    let flags = flags(file).unwrap_or(0);
    let exif = decoder.exif_metadata().ok().flatten().filter(|_| flags & HAS_EXIF != 0);
    let xmp = decoder.xmp_metadata().ok().flatten().filter(|_| flags & HAS_XMP != 0);
    let orientation = exif.and_then(|exif| orientation_in_exif(&exif)).or_else(|| orientation_in_xmp(&xmp?));
    let (width, height) = decoder.dimensions();
    Header::new(WebP, height.into(), width.into(), orientation)
}

pub fn decoder(file: &dyn File, header: Header) -> Result<Decoder<'_>> {
    // A lossy frame that is cut near its end would decode as if zeros followed.
    if !file.has(length(file)) {
        return Err(WebP.cut_short());
    }
    let mut decoder = open(file)?;
    header.check_size(decoder.dimensions())?;
    let coded = if decoder.is_animated() { first_frame_pixels(file)? } else { header.pixels() };
    let bare = header.pixels().saturating_sub(coded);
    header.check_length(file, coded / MOST_PIXELS_PER_BYTE + bare / MOST_BARE_PIXELS_PER_BYTE)?;
    let samples = Samples::bytes(Model::Rgb, decoder.has_alpha());
    let read = move |rows: &mut [u8]| {
        check_available(header.pixels() as usize * SCRATCH_BYTES_PER_PIXEL)?;
        decoder.read_image(rows).map_err(|error| WebP.damaged(error))
    };
    Ok(Decoder { samples, band_rows: header.height, read: Box::new(read) })
}

/// The decoder would look for chunks in what is appended to a file, and refuse one whose metadata was stripped.
fn open(file: &dyn File) -> Result<WebPDecoder<Cursor<'_>>> {
    let patch = Vec::from_iter(flags(file).map(|flags| flags & !(HAS_EXIF | HAS_XMP)));
    let file = Patched { file: Part { file, start: 0, length: length(file) }, start: FLAGS_AT, patch };
    WebPDecoder::new(Cursor::new(file)).map_err(|error| WebP.damaged(error))
}

/// The pixels in an animation's first frame. The decoder does not hold a lossy one with alpha to its stated size.
fn first_frame_pixels(file: &dyn File) -> Result<u64> {
    const FIRST_CHUNK: u64 = 12;
    /// From a frame's chunk to the first chunk inside it.
    const FRAME_HEADER_BYTES: u64 = 24;
    let number = |at: u64, bits: u32| u64::from(file.array(at).map_or(0, u32::from_le_bytes)) & ((1u64 << bits) - 1);
    let next = |chunk: u64| chunk + 8 + number(chunk + 4, 32).next_multiple_of(2);
    let mut frame = FIRST_CHUNK;
    while file.array::<4>(frame).ok_or_else(|| WebP.cut_short())? != *b"ANMF" {
        frame = next(frame);
    }
    let size = [14, 17].map(|field| number(frame + field, 24) + 1);
    let inner = frame + FRAME_HEADER_BYTES;
    if file.array(inner) == Some(*b"ALPH") && size != [14, 16].map(|field| number(next(inner) + field, 14)) {
        return Err(WebP.damaged("its first frame claims two sizes"));
    }
    Ok(size[0] * size[1])
}

/// The length that the file claims.
fn length(file: &dyn File) -> u64 {
    8 + u64::from(file.array(4).map_or(0, u32::from_le_bytes))
}

fn flags(file: &dyn File) -> Option<u8> {
    file.array(FLAGS_AT).map(|[flags]| flags).filter(|_| file.array(12) == Some(*b"VP8X"))
}
