//! The first image of a TIFF file. `tiff` unpacks its strips or tiles, and is left to interpret nothing.

use super::decoder::{Decoder, Simd};
use super::directory::Directory;
use super::format::Format::Tiff;
use super::header::Header;
use super::jpeg::{self, Frame, Transform};
use super::orientation::{MAX_METADATA_BYTES, ORIENTATION_TAG, orientation_in_xmp};
use super::samples::{Alpha, Model, Samples};
use super::{gif, png};
use crate::file::{Cursor, Patched};
use crate::{Error, File, Result, zeroed};
use std::ops::RangeInclusive;
use tiff::TiffError;
use tiff::decoder::Limits;

// Tags.
const WIDTH: u16 = 256;
const HEIGHT: u16 = 257;
const BITS: u16 = 258;
const COMPRESSION: u16 = 259;
const PHOTOMETRIC: u16 = 262;
const FILL_ORDER: u16 = 266;
const STRIP_OFFSETS: u16 = 273;
const CHANNELS: u16 = 277;
const STRIP_LENGTHS: u16 = 279;
const PLANAR: u16 = 284;
const COLOR_MAP: u16 = 320;
const TILE_OFFSETS: u16 = 324;
const TILE_LENGTHS: u16 = 325;
const EXTRA_CHANNELS: u16 = 338;
const SAMPLE_FORMAT: u16 = 339;
const JPEG_TABLES: u16 = 347;
const XMP: u16 = 700;
/// Those that describe the pixels.
const IMAGE_TAGS: RangeInclusive<u16> = 256..=532;

// Values of `COMPRESSION`.
const UNCOMPRESSED: u64 = 1;
const FAX_RUNS: u64 = 2;
const FAX_GROUP_3: u64 = 3;
const FAX_GROUP_4: u64 = 4;
const LZW: u64 = 5;
const JPEG: u64 = 7;
const DEFLATE: u64 = 8;
const PACK_BITS: u64 = 32773;
const OLD_DEFLATE: u64 = 32946;

// Values of `PHOTOMETRIC`.
const WHITE_IS_ZERO: u64 = 0;
const BLACK_IS_ZERO: u64 = 1;
const RGB: u64 = 2;
const PALETTE: u64 = 3;
const CMYK: u64 = 5;
const Y_CB_CR: u64 = 6;

pub fn header(file: &dyn File) -> Result<Header> {
    let tags = directory(file)?;
    let (height, width) = tags.number(HEIGHT).zip(tags.number(WIDTH)).ok_or_else(|| Tiff.damaged("it has no size"))?;
    let in_xmp = || orientation_in_xmp(&tags.bytes(XMP, 0, MAX_METADATA_BYTES));
    Header::new(Tiff, height, width, tags.number(ORIENTATION_TAG).or_else(in_xmp))
}

pub fn decoder(file: &dyn File, header: Header, simd: Simd) -> Result<Decoder<'_>> {
    let tags = directory(file)?;
    let compression = tags.number(COMPRESSION).unwrap_or(UNCOMPRESSED);
    let samples = samples(&tags, compression)?;
    let pitch = samples.row_bytes(header.width);
    let most_expansion = match compression {
        UNCOMPRESSED => 1,
        PACK_BITS => 64,
        DEFLATE | OLD_DEFLATE => png::MOST_INFLATION,
        LZW => gif::MOST_LZW_EXPANSION,
        JPEG if samples.bits == 8 => jpeg::MOST_PIXELS_PER_BYTE * samples.channels as u64,
        // A row takes at least a bit.
        FAX_GROUP_4 if samples.bits == 1 && header.width <= u16::MAX.into() => 8 * pitch as u64,
        FAX_RUNS | FAX_GROUP_3 => return Err(Tiff.lacks("Group 3 fax compression")),
        other => return Err(Tiff.lacks(format_args!("{}-bit samples in compression {other}", samples.bits))),
    };
    // With many channels, even a few pixels are costly.
    let stored_bytes = (pitch as u64).saturating_mul(header.height as u64);
    if !file.has(stored_bytes / most_expansion) {
        return Err(header.too_short());
    }

    let mut chunks = Chunks::open(file, tags, &samples, header, simd)?;
    Ok(Decoder { samples, band_rows: chunks.height.min(header.height), read: Box::new(move |rows| chunks.read(rows)) })
}

fn directory(file: &dyn File) -> Result<Directory<'_>> {
    Directory::read(file).ok_or_else(|| Tiff.damaged("it has no directory"))
}

fn samples(tags: &Directory, compression: u64) -> Result<Samples> {
    /// More than a hyperspectral camera has.
    const MAX_CHANNELS: usize = 1 << 10;
    let bits = tags.number(BITS).unwrap_or(1) as usize;
    let channels = tags.number(CHANNELS).unwrap_or(1) as usize;
    let photometric = tags.number(PHOTOMETRIC).ok_or_else(|| Tiff.damaged("it has no colour model"))?;
    if tags.number(SAMPLE_FORMAT).is_some_and(|format| format != 1) {
        return Err(Tiff.lacks("signed or floating-point samples"));
    }
    if tags.number(FILL_ORDER).is_some_and(|order| order == 2) {
        return Err(Tiff.lacks("the bits of each byte reversed (fill order 2)"));
    }
    let model = match photometric {
        // Pillow does not invert 16 bits.
        WHITE_IS_ZERO if bits < 16 => Model::InvertedGray,
        WHITE_IS_ZERO | BLACK_IS_ZERO => Model::Gray,
        RGB => Model::Rgb,
        Y_CB_CR if compression == JPEG && tags.number(PLANAR) != Some(2) => Model::Rgb,
        Y_CB_CR => return Err(Tiff.lacks("YCbCr samples outside JPEG")),
        PALETTE if bits <= 8 => palette(tags)?,
        CMYK => Model::Cmyk,
        other => return Err(Tiff.lacks(format_args!("photometric interpretation {other}"))),
    };
    let packs = matches!((bits, channels), (1 | 2 | 4, 1) | (8 | 16, ..=MAX_CHANNELS));
    if !packs || channels < model.channels() {
        return Err(Tiff.lacks(format_args!("{channels} channels of {bits} bits in this colour model")));
    }
    let alpha = match tags.number(EXTRA_CHANNELS) {
        _ if channels == model.channels() => Alpha::None,
        Some(0) => Alpha::None,
        Some(1) => Alpha::Premultiplied,
        None if model != Model::Rgb => Alpha::None,
        _ => Alpha::Straight,
    };
    Ok(Samples { bits, big_endian: false, channels, model, alpha })
}

/// The map holds all the reds, then the greens, then the blues, in 16 bits.
fn palette(tags: &Directory) -> Result<Model> {
    let map = tags.numbers(COLOR_MAP, 0, 3 * 256);
    let count = map.len() / 3;
    if count == 0 || tags.entry(COLOR_MAP).is_some_and(|entry| entry.count != map.len() as u64) {
        return Err(Tiff.damaged("it has no whole palette"));
    }
    let color = |index: usize| [0, 1, 2].map(|channel| (map[channel * count + index] >> 8) as u8);
    Ok(Model::palette((0..count).map(color), &[]))
}

/// The strips or tiles of an image. A planar image has one set for each channel.
struct Chunks<'a> {
    file: &'a dyn File,
    tags: Directory<'a>,
    decoder: tiff::decoder::Decoder<Cursor<'a>>,
    header: Header,
    holds_jpeg: bool,
    simd: Simd,
    /// Of a chunk that no edge cuts.
    height: usize,
    width: usize,
    planes: usize,
    /// The bits that a pixel has in one plane.
    pixel_bits: usize,
    /// The next row of chunks.
    band: usize,
}

impl<'a> Chunks<'a> {
    fn open(file: &'a dyn File, tags: Directory<'a>, samples: &Samples, header: Header, simd: Simd) -> Result<Self> {
        // The decoder allocates by these counts.
        let mut long = tags.entries.iter().filter(|entry| IMAGE_TAGS.contains(&entry.tag) && entry.count > 1 << 10);
        if let Some(entry) = long.find(|entry| !file.has(entry.count)) {
            return Err(Tiff.damaged(format_args!("tag {} claims {} values", entry.tag, entry.count)));
        }
        // Only of a grey image does it give every channel as it is stored.
        let entry = tags.entry(PHOTOMETRIC).ok_or_else(|| Tiff.damaged("it has no colour model"))?;
        let as_gray = Patched { file, start: entry.start, patch: tags.encode(entry, BLACK_IS_ZERO) };
        let mut limits = Limits::default();
        limits.intermediate_buffer_size = usize::MAX;
        let mut decoder = tiff::decoder::Decoder::new(Cursor::new(as_gray)).map_err(refused)?.with_limits(limits);

        header.check_size(decoder.dimensions().map_err(refused)?)?;
        let color = decoder.colortype().map_err(refused)?;
        let (width, height) = decoder.chunk_dimensions();
        let (width, height) = (width as usize, height as usize);
        let planes = if tags.number(PLANAR) == Some(2) { samples.channels } else { 1 };
        let pixel_bits = samples.bits * samples.channels / planes;
        let agrees = (color.bit_depth().into(), color.num_samples().into()) == (samples.bits, samples.channels);
        if !agrees || (width < header.width && !(width * pixel_bits).is_multiple_of(8)) {
            return Err(Tiff.damaged("its tags contradict each other"));
        }
        let holds_jpeg = tags.number(COMPRESSION) == Some(JPEG);
        Ok(Self { file, tags, decoder, header, holds_jpeg, simd, height, width, planes, pixel_bits, band: 0 })
    }

    fn read(&mut self, rows: &mut [u8]) -> Result<()> {
        let pitch = (self.header.width * self.pixel_bits * self.planes).div_ceil(8);
        let across = self.header.width.div_ceil(self.width);
        let down = self.header.height.div_ceil(self.height);
        for band in rows.chunks_mut(self.height.min(self.header.height) * pitch) {
            for (plane, column) in (0..self.planes).flat_map(|plane| (0..across).map(move |column| (plane, column))) {
                let index = (plane * down + self.band) * across + column;
                self.read_chunk(index as u32, plane, column * self.width, band, pitch)?;
            }
            self.band += 1;
        }
        Ok(())
    }

    /// Puts a chunk in its place in a band of rows.
    fn read_chunk(&mut self, index: u32, plane: usize, left: usize, band: &mut [u8], pitch: usize) -> Result<()> {
        let width = self.width.min(self.header.width - left);
        let row_bytes = (width * self.pixel_bits).div_ceil(8);
        let (chunk, chunk_pitch) = if self.holds_jpeg {
            self.read_jpeg(index, width, band.len() / pitch)?
        } else if row_bytes == pitch {
            return self.decoder.read_chunk_bytes(index, band).map_err(refused);
        } else {
            let (_, height) = self.decoder.chunk_data_dimensions(index);
            let mut chunk = zeroed(height as usize * row_bytes)?;
            self.decoder.read_chunk_bytes(index, &mut chunk).map_err(refused)?;
            (chunk, row_bytes)
        };

        let start = left * self.pixel_bits * self.planes / 8;
        for (row, from) in band.chunks_mut(pitch).zip(chunk.chunks(chunk_pitch)) {
            let (to, from) = (&mut row[start..], &from[..row_bytes]);
            if self.planes == 1 {
                to[..row_bytes].copy_from_slice(from);
            } else {
                let sample_bytes = self.pixel_bits / 8;
                let places = to.chunks_mut(sample_bytes).skip(plane).step_by(self.planes);
                places.zip(from.chunks(sample_bytes)).for_each(|(to, from)| to.copy_from_slice(from));
            }
        }
        Ok(())
    }

    /// Gives the pixels and their pitch. The crate's own reader would fill in what is missing, and give YCbCr.
    fn read_jpeg(&self, index: u32, width: usize, height: usize) -> Result<(Vec<u8>, usize)> {
        let of_chunk = |tags: [u16; 2]| tags.iter().find_map(|&tag| self.tags.numbers(tag, index.into(), 1).pop());
        let place = of_chunk([STRIP_OFFSETS, TILE_OFFSETS]).zip(of_chunk([STRIP_LENGTHS, TILE_LENGTHS]));
        let within = |&(start, length): &(u64, u64)| length >= 2 && self.file.has(start.saturating_add(length));
        let (start, length) = place.filter(within).ok_or_else(|| Tiff.cut_short())?;

        // The shared tables are a stream of their own. It loses its end marker, and the chunk its start marker.
        let tables = self.tags.bytes(JPEG_TABLES, 0, u16::MAX.into());
        let tables = tables.strip_suffix(&[0xFF, 0xD9]).unwrap_or(&[0xFF, 0xD8]);
        let mut stream = zeroed(tables.len() + length as usize - 2)?;
        stream[..tables.len()].copy_from_slice(tables);
        self.file.read_at(start + 2, &mut stream[tables.len()..]);

        let transform =
            if self.tags.number(PHOTOMETRIC) == Some(Y_CB_CR) { Transform::Undo } else { Transform::Ignore };
        let mut frame = Frame::open(&stream, transform, self.simd)?;
        let (frame_width, frame_height) = (frame.size.0 as usize, frame.size.1 as usize);
        let fits = (width..=self.width).contains(&frame_width) && (height..=self.height).contains(&frame_height);
        let possible = (frame_width * frame_height) as u64 / jpeg::MOST_PIXELS_PER_BYTE <= length;
        if !fits || !possible || frame.channels * 8 != self.pixel_bits {
            return Err(Tiff.damaged(format_args!("its JPEG part {index} has the wrong size")));
        }
        let mut pixels = zeroed(frame_height * frame_width * frame.channels)?;
        frame.read(&mut pixels)?;
        Ok((pixels, frame_width * frame.channels))
    }
}

fn refused(error: TiffError) -> Error {
    Tiff.damaged(error)
}
