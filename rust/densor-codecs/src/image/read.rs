//! Reads an image of any format, in bands of rows that are converted and turned while they are in cache.

use super::decoder::{Decoder, Simd};
use super::format::Format;
use super::header::Header;
use super::orientation::Orientation;
use super::samples::{Converter, Target};
use super::{bmp, gif, jpeg, png, tiff, webp};
use crate::{Error, File, Result, zeroed};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Enough that a quarter turn writes whole cache lines.
const BAND_ROWS: usize = 64;
/// A result above this size, and this many times its file's, is of a nearly blank picture or of a false header.
/// It is allocated only once the file has been seen to decode.
const CHEAP_BYTES: u64 = 4 << 20;
const USUAL_EXPANSION: u64 = 200;

/// Reads no more of a file than tells its size and orientation.
pub fn read_header(file: &dyn File) -> Result<Header> {
    let format = Format::of(file)?;
    contained(format, || match format {
        Format::Jpeg => jpeg::header(file),
        Format::Png => png::header(file),
        Format::WebP => webp::header(file),
        Format::Bmp => bmp::header(file),
        Format::Gif => gif::header(file),
        Format::Tiff => tiff::header(file),
    })
}

/// An image that has passed every check that can precede the allocation of its result.
pub struct Reader<'a> {
    header: Header,
    target: Target,
    decoder: Decoder<'a>,
}

impl<'a> Reader<'a> {
    /// Prepares to read the file that has this header.
    pub fn new(file: &'a dyn File, header: Header, target: Target, simd: Simd) -> Result<Self> {
        let format = header.format;
        if target == Target::Numbers && !matches!(format, Format::Png | Format::Tiff) {
            return Err(Error::Unsupported(format!(
                "LoadRaw reads PNG and TIFF, and this file is {format}; call Load"
            )));
        }
        let mut decoder = open(file, header, simd)?;
        let result_bytes = header.pixels().saturating_mul(decoder.samples.channels_of(target) as u64);
        if result_bytes > CHEAP_BYTES && !file.has(result_bytes / USUAL_EXPANSION) {
            rehearse(decoder, header)?;
            decoder = open(file, header, simd)?;
        }
        Ok(Self { header, target, decoder })
    }

    /// The result's height, width and channels.
    pub fn shape(&self) -> [usize; 3] {
        let [height, width] = self.header.size();
        [height, width, self.decoder.samples.channels_of(self.target)]
    }

    /// Fills the bytes of a row-major result of that shape.
    pub fn read(self, result: &mut [u8]) -> Result<()> {
        let sample_bytes = if self.target == Target::Numbers { 2 } else { 1 };
        assert_eq!(result.len(), self.shape().iter().product::<usize>() * sample_bytes);
        let Header { format, height, width, orientation } = self.header;
        let Decoder { samples, band_rows, read: mut decode } = self.decoder;
        let mut decode = |rows: &mut [u8]| contained(format, || decode(rows));
        let converts = !samples.are(self.target);
        let turns = orientation != Orientation::default();
        if !converts && !turns {
            return decode(result);
        }

        let (stored_pitch, pitch) = (samples.row_bytes(width), result.len() / height);
        let band_rows = BAND_ROWS.next_multiple_of(band_rows).min(height);
        let mut stored = zeroed(band_rows * stored_pitch)?;
        let mut converted = zeroed(if converts && turns { BAND_ROWS.min(height) * pitch } else { 0 })?;
        let mut converter = Converter::new(&samples, self.target, width)?;
        let mut convert = |from: &[u8], to: &mut [u8]| {
            from.chunks(stored_pitch).zip(to.chunks_mut(pitch)).for_each(|(from, to)| converter.convert(from, to));
        };
        let mut row = 0;
        while row < height {
            let band = &mut stored[..band_rows.min(height - row) * stored_pitch];
            decode(band)?;
            for rows in band.chunks(BAND_ROWS * stored_pitch) {
                let count = rows.len() / stored_pitch;
                if !turns {
                    convert(rows, &mut result[row * pitch..]);
                } else if converts {
                    convert(rows, &mut converted);
                    orientation.place([height, width], row, &converted[..count * pitch], result);
                } else {
                    orientation.place([height, width], row, rows, result);
                }
                row += count;
            }
        }
        Ok(())
    }
}

fn open(file: &dyn File, header: Header, simd: Simd) -> Result<Decoder<'_>> {
    contained(header.format, || match header.format {
        Format::Jpeg => jpeg::decoder(file, header, simd),
        Format::Png => png::decoder(file, header),
        Format::WebP => webp::decoder(file, header),
        Format::Bmp => bmp::decoder(file, header),
        Format::Gif => gif::decoder(file, header),
        Format::Tiff => tiff::decoder(file, header, simd),
    })
}

/// Decodes an image and drops it. The scratch takes memory only as far as the file really has pixels.
fn rehearse(mut decoder: Decoder, header: Header) -> Result<()> {
    let pitch = decoder.samples.row_bytes(header.width);
    let mut band = zeroed(decoder.band_rows * pitch)?;
    (0..header.height).step_by(decoder.band_rows).try_for_each(|row| {
        let rows = decoder.band_rows.min(header.height - row);
        contained(header.format, || (decoder.read)(&mut band[..rows * pitch]))
    })
}

/// The decoders are safe Rust, so a fault that one of them overlooks in a file ends in a panic.
fn contained<T>(format: Format, decode: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(format.damaged("its decoder panicked")))
}
