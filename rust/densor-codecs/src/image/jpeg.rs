//! JPEG, by `zune-jpeg`.

use super::decoder::{Decoder, Simd};
use super::format::Format::Jpeg;
use super::header::Header;
use super::orientation::{EXIF_PREFIX, orientation_in_exif, orientation_in_xmp};
use super::samples::{Model, Samples};
use crate::file::{Cursor, Part};
use crate::{Error, File, Result};
use std::collections::BTreeSet;
use std::io::BufRead;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, ScanlineReadStatus, ScanlineStatus};

/// A block of 64 pixels takes at least a bit.
pub const MOST_PIXELS_PER_BYTE: u64 = 512;

const XMP_PREFIX: &[u8] = b"http://ns.adobe.com/xap/1.0/\0";
const END_OF_IMAGE: u8 = 0xD9;
const START_OF_SCAN: u8 = 0xDA;
const APP1: u8 = 0xE1;

/// Where a file has several EXIF segments the first counts, as in Pillow. The decoder would keep the last.
pub fn header(file: &dyn File) -> Result<Header> {
    let (mut frame, mut exif, mut xmp) = (None, None, None);
    let mut cursor = Cursor::new(file);
    while let Some((marker, length)) = next_segment(&mut cursor).filter(|&(marker, _)| marker != START_OF_SCAN) {
        let body: &dyn File = &Part { file, start: cursor.position(), length };
        match marker {
            0xC0..=0xC3 | 0xC5..=0xC7 | 0xC9..=0xCB | 0xCD..=0xCF => frame = frame.or(body.array::<5>(0)),
            APP1 if body.array(0).as_ref() == Some(EXIF_PREFIX) => {
                exif.get_or_insert_with(|| orientation_in_exif(body));
            }
            APP1 if body.bytes(0, XMP_PREFIX.len()) == XMP_PREFIX => {
                xmp = orientation_in_xmp(&body.bytes(0, length as usize));
            }
            _ => {}
        }
        cursor.set_position(cursor.position() + length);
    }
    let [_bits, a, b, c, d] = frame.ok_or_else(|| Jpeg.damaged("it has no frame header"))?;
    let [height, width] = [[a, b], [c, d]].map(|side| u16::from_be_bytes(side).into());
    Header::new(Jpeg, height, width, exif.flatten().or(xmp))
}

/// The next marker that has a body, and the length of that. It steps over a scan's data.
fn next_segment(cursor: &mut Cursor) -> Option<(u8, u64)> {
    loop {
        cursor.skip_until(0xFF).ok()?;
        match cursor.array()? {
            [0xFF] => cursor.set_position(cursor.position() - 1),
            [END_OF_IMAGE] => return None,
            [0 | 1 | 0xD0..=0xD8] => {}
            [marker] => return Some((marker, u16::from_be_bytes(cursor.array()?).saturating_sub(2).into())),
        }
    }
}

pub fn decoder(file: &dyn File, header: Header, simd: Simd) -> Result<Decoder<'_>> {
    header.check_length(file, header.pixels() / MOST_PIXELS_PER_BYTE)?;
    let mut frame = Frame::open(file, Transform::Undo, simd)?;
    header.check_size(frame.size)?;
    let model = match frame.channels {
        1 => Model::Gray,
        3 => Model::Rgb,
        // Pillow takes the inks as inverted, with Adobe's marker or without.
        _ => Model::InvertedCmyk,
    };
    let band_rows = if frame.lossless { header.height } else { 1 };
    Ok(Decoder { samples: Samples::bytes(model, false), band_rows, read: Box::new(move |rows| frame.read(rows)) })
}

/// What to do about the colour transform that a frame's markers name or imply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transform {
    Undo,
    Ignore,
}

/// A JPEG stream whose headers have been read. A TIFF file can hold many.
pub struct Frame<'a> {
    decoder: JpegDecoder<Cursor<'a>>,
    /// The width and the height.
    pub size: (u32, u32),
    pub channels: usize,
    lossless: bool,
}

impl<'a> Frame<'a> {
    pub fn open(file: &'a dyn File, transform: Transform, simd: Simd) -> Result<Self> {
        let any_size = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
        let options = any_size.set_use_unsafe(simd == Simd::Allowed);
        // Some cameras leave stray bytes between the headers, which do no harm. In the scans only strict mode refuses
        // missing data, where the other fills in grey.
        let mut decoder = JpegDecoder::new_with_options(Cursor::new(file), options.set_strict_mode(false));
        decoder.decode_headers().map_err(refused)?;
        let (info, stored) = decoder.info().zip(decoder.input_colorspace()).ok_or_else(|| Jpeg.cut_short())?;
        // The field is misnamed: it holds the bits of a sample.
        if info.pixel_density != 8 || ![1, 3, 4].contains(&info.components) {
            return Err(Jpeg.lacks(format_args!("{} channels of {} bits", info.components, info.pixel_density)));
        }
        if decoder.buffers_all_coefficients() == Some(true) && !scans_cover(file, info.components.into()) {
            return Err(Jpeg.cut_short());
        }
        let wanted = match (stored, transform) {
            (ColorSpace::YCbCr, Transform::Undo) => ColorSpace::RGB,
            (ColorSpace::YCCK, Transform::Undo) => ColorSpace::CMYK,
            _ => stored,
        };
        decoder.set_options(options.set_strict_mode(true).jpeg_set_out_colorspace(wanted));
        let size = (info.width.into(), info.height.into());
        Ok(Self { decoder, size, channels: info.components.into(), lossless: info.sof.is_lossless() })
    }

    /// Fills a buffer with the next rows, or with all.
    pub fn read(&mut self, mut rows: &mut [u8]) -> Result<()> {
        let (pitch, height) = (self.size.0 as usize * self.channels, self.size.1 as usize);
        if rows.len() == height * pitch {
            return self.decoder.decode_into(rows).map_err(refused);
        }
        let mut session = self.decoder.scanline_output();
        while !rows.is_empty() {
            match session.read_scanlines(rows, pitch).map_err(refused)? {
                ScanlineReadStatus::RowsProcessed { rows: count @ 1.. } => rows = &mut rows[count * pitch..],
                _ => return Err(Jpeg.cut_short()),
            }
        }
        if session.output_scanline() == height && session.finish().map_err(refused)? != ScanlineStatus::Complete {
            return Err(Jpeg.cut_short());
        }
        Ok(())
    }
}

/// Whether each channel is in some scan. Even in strict mode the decoder would take one that is not as grey.
fn scans_cover(file: &dyn File, channels: usize) -> bool {
    let mut seen = BTreeSet::new();
    let mut cursor = Cursor::new(file);
    while seen.len() < channels {
        let Some((marker, length)) = next_segment(&mut cursor) else { return false };
        let end = cursor.position() + length;
        if let (START_OF_SCAN, Some([count])) = (marker, cursor.array()) {
            seen.extend((0..count).map_while(|_| cursor.array()).map(|[channel, _tables]| channel));
        }
        cursor.set_position(end);
    }
    true
}

fn refused(error: DecodeErrors) -> Error {
    if error.is_recoverable_eof() { Jpeg.cut_short() } else { Jpeg.damaged(error) }
}
