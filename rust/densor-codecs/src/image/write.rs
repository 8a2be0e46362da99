//! Writes PNG, JPEG and lossless WebP.

use super::format::Format;
use super::webp::SCRATCH_BYTES_PER_PIXEL;
use crate::error::check_available;
use crate::{Error, Result, zeroed};
use sirocco::deflate::{self, Level};
use std::fmt::Display;
use std::io::{self, BufWriter, Write};

/// How much the host is handed at once.
const BUFFER_BYTES: usize = 1 << 16;

/// A format that is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named after its format")]
pub enum Encoding {
    Png,
    Jpeg,
    WebP,
}

/// An image of bytes, wherever it lies.
pub struct Picture<'a> {
    /// The height, the width and the channels.
    pub shape: [usize; 3],
    /// Copies the pixels of a row, by its number.
    pub read_row: &'a dyn Fn(usize, &mut [u8]),
}

/// Writes a picture, or else refuses it before the first byte. Only JPEG has a use for the quality.
pub fn write(picture: &Picture, encoding: Encoding, quality: i32, file: &mut dyn Write) -> Result<()> {
    check(picture.shape, encoding, quality)?;
    let mut buffered = BufWriter::with_capacity(BUFFER_BYTES, file);
    match encoding {
        Encoding::Png => write_png(picture, &mut buffered)?,
        Encoding::Jpeg => write_jpeg(picture, quality as u8, &mut buffered)?,
        Encoding::WebP => write_webp(picture, &mut buffered)?,
    }
    buffered.flush().map_err(failed)
}

fn check([height, width, channels]: [usize; 3], encoding: Encoding, quality: i32) -> Result<()> {
    // JPEG's is libjpeg's limit, a little below the format's.
    let (format, max_side) = match encoding {
        Encoding::Png => (Format::Png, i32::MAX as usize),
        Encoding::Jpeg => (Format::Jpeg, 65500),
        Encoding::WebP => (Format::WebP, 16383),
    };
    let fault = if !(1..=100).contains(&quality) {
        format!("quality is {quality}, but must be from 1 to 100")
    } else if ![1, 3, 4].contains(&channels) {
        format!("the image has shape [{height}, {width}, {channels}], but a file takes 1, 3 or 4 channels")
    } else if channels == 4 && encoding == Encoding::Jpeg {
        "JPEG has no alpha, and the image has 4 channels; save it as PNG or WebP, or save image[.., .., ..3]".to_owned()
    } else if height.min(width) == 0 || height.max(width) > max_side {
        format!("the image has {width} x {height} pixels, but {format} takes sides from 1 to {max_side}")
    } else {
        return Ok(());
    };
    Err(Error::Argument(fault))
}

impl Picture<'_> {
    fn pixels(&self) -> Result<Vec<u8>> {
        let [height, width, channels] = self.shape;
        let mut pixels = zeroed(height * width * channels)?;
        pixels.chunks_mut(width * channels).enumerate().for_each(|(row, bytes)| (self.read_row)(row, bytes));
        Ok(pixels)
    }
}

/// `png` writes the chunks. Its fast deflate has one fixed code, which suits few pictures, and its other is slow.
fn write_png(picture: &Picture, file: &mut dyn Write) -> Result<()> {
    const PAETH: u8 = 4;
    let [height, width, channels] = picture.shape;
    let mut encoder = png::Encoder::new(file, width as u32, height as u32);
    encoder.set_color(match channels {
        1 => png::ColorType::Grayscale,
        3 => png::ColorType::Rgb,
        _ => png::ColorType::Rgba,
    });
    let mut chunks = encoder.write_header().map_err(failed)?;
    let mut deflater = deflate::Writer::new(sirocco::Format::Zlib, Level::FASTEST, DataChunks(&mut chunks));

    // Each of the two rows follows a pixel of zeros.
    let pitch = width * channels;
    let (mut above, mut row) = (zeroed(channels + pitch)?, zeroed(channels + pitch)?);
    let mut filtered = zeroed(1 + pitch)?;
    filtered[0] = PAETH;
    for number in 0..height {
        std::mem::swap(&mut above, &mut row);
        (picture.read_row)(number, &mut row[channels..]);
        let neighbours = row.iter().zip(&above[channels..]).zip(&above);
        for ((to, byte), ((&left, &up), &corner)) in filtered[1..].iter_mut().zip(&row[channels..]).zip(neighbours) {
            *to = byte.wrapping_sub(paeth(left, up, corner));
        }
        deflater.write_all(&filtered).map_err(failed)?;
    }
    deflater.finish().map_err(failed)?;
    chunks.finish().map_err(failed)
}

/// The neighbour that is nearest to `left + up - corner`.
#[inline(always)]
fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let (rise, run) = (i16::from(up) - i16::from(corner), i16::from(left) - i16::from(corner));
    let (to_left, to_up, to_corner) = (rise.abs(), run.abs(), (rise + run).abs());
    let other = if to_up <= to_corner { up } else { corner };
    if to_left <= to_up.min(to_corner) { left } else { other }
}

/// Makes a chunk of pixel data of each write.
struct DataChunks<'a, W: Write>(&'a mut png::Writer<W>);

impl<W: Write> Write for DataChunks<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_chunk(png::chunk::IDAT, bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The encoder halves the colours' resolution below quality 90.
fn write_jpeg(picture: &Picture, quality: u8, file: &mut BufWriter<&mut dyn Write>) -> Result<()> {
    use jpeg_encoder::{ChromaSubsamplingMethod, ColorType, Encoder};
    let [height, width, channels] = picture.shape;
    let color = if channels == 1 { ColorType::Luma } else { ColorType::Rgb };
    let mut encoder = Encoder::new(file, quality);
    encoder.set_chroma_subsampling_method(ChromaSubsamplingMethod::Average);
    encoder.encode(&picture.pixels()?, width as u16, height as u16, color).map_err(failed)
}

fn write_webp(picture: &Picture, file: &mut dyn Write) -> Result<()> {
    use image_webp::{ColorType, WebPEncoder};
    let [height, width, channels] = picture.shape;
    let color = match channels {
        1 => ColorType::L8,
        3 => ColorType::Rgb8,
        _ => ColorType::Rgba8,
    };
    let pixels = picture.pixels()?;
    check_available(height * width * SCRATCH_BYTES_PER_PIXEL)?;
    WebPEncoder::new(file).encode(&pixels, width as u32, height as u32, color).map_err(failed)
}

/// The picture has been checked, so only the file can fail. Its owner knows why.
fn failed(cause: impl Display) -> Error {
    Error::Argument(format!("the image could not be written: {cause}"))
}
