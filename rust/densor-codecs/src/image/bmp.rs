//! BMP, by `image`.

use super::decoder::Decoder;
use super::format::Format::Bmp;
use super::header::Header;
use super::samples::{Model, Samples};
use crate::file::{Cursor, Patched};
use crate::{File, Result};
use image::ImageDecoder;
use image::codecs::bmp::BmpDecoder;

/// A run gives 255 pixels for two bytes, and a row may end early.
const MOST_RLE_PIXELS_PER_BYTE: u64 = 1024;

const FILE_HEADER_BYTES: u64 = 14;
/// OS/2's header, which has narrower fields and no compression.
const CORE_HEADER_BYTES: u64 = 12;
const RLE_8: u64 = 1;
const RLE_4: u64 = 2;
const BIT_FIELDS: u64 = 3;

pub fn header(file: &dyn File) -> Result<Header> {
    let (width, height) = open(file)?.dimensions();
    Header::new(Bmp, height.into(), width.into(), None)
}

pub fn decoder(file: &dyn File, header: Header) -> Result<Decoder<'_>> {
    let field = |offset| u64::from(file.array(offset).map_or(0, u32::from_le_bytes));
    let header_bytes = field(FILE_HEADER_BYTES);
    let (bits, compression) = match header_bytes {
        CORE_HEADER_BYTES => (field(22) >> 16, 0),
        _ => (field(26) >> 16, field(30)),
    };
    let run_coded = matches!(compression, RLE_8 | RLE_4);
    let least_bytes = if run_coded { header.pixels() / MOST_RLE_PIXELS_PER_BYTE } else { header.pixels() / 8 * bits };
    header.check_length(file, least_bytes)?;

    let plain = open(file)?;
    header.check_size(plain.dimensions())?;
    let mut samples = Samples::bytes(Model::Rgb, plain.color_type().has_alpha());
    let mut patch = Vec::new();
    if let Some(colors) = plain.get_palette().filter(|_| run_coded) {
        // Pixels that the runs skip are black to the decoder, and the first colour to Pillow. So have it give indices.
        samples.model = Model::palette(colors.iter().copied(), &[]);
        let count = if field(46) == 0 { 1 << bits } else { field(46) };
        patch.extend((0..=255).take(count as usize).flat_map(|index| [index; 4]));
    }
    let field_bits = match (bits, compression, field(58)) {
        (16, BIT_FIELDS, 0x07E0) => Some([5, 6, 5]),
        (16, BIT_FIELDS, 0x03E0) | (16, 0, _) => Some([5, 5, 5]),
        _ => None,
    };

    let channels = samples.channels;
    let read = move |rows: &mut [u8]| {
        let decoder = open(Patched { file, start: FILE_HEADER_BYTES + header_bytes, patch: patch.clone() })?;
        decoder.read_image(rows).map_err(|error| Bmp.damaged(error))?;
        if let Some(field_bits) = field_bits {
            rows.chunks_mut(channels).for_each(|pixel| round_down(pixel, field_bits));
        }
        Ok(())
    };
    Ok(Decoder { samples, band_rows: header.height, read: Box::new(read) })
}

fn open<'a>(file: impl File + 'a) -> Result<BmpDecoder<Cursor<'a>>> {
    BmpDecoder::new(Cursor::new(file)).map_err(|error| Bmp.damaged(error))
}

/// The decoder stretches a field of 5 or 6 bits to the nearest byte, and Pillow to the one below.
fn round_down(pixel: &mut [u8], field_bits: [u32; 3]) {
    for (level, bits) in pixel.iter_mut().zip(field_bits) {
        let greatest = (1u32 << bits) - 1;
        let stored = (u32::from(*level) * greatest + 127) / 255;
        *level = (stored * 255 / greatest) as u8;
    }
}
