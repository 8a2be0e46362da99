//! The first frame of a GIF, by `gif`.

use super::decoder::Decoder;
use super::format::Format::Gif;
use super::header::Header;
use super::samples::{Model, Samples};
use crate::file::Cursor;
use crate::{File, Result, zeroed};
use gif::{DecodeOptions, Frame};

/// A code of LZW takes more than a byte once it can stand for so many.
pub const MOST_LZW_EXPANSION: u64 = 4096;

pub fn header(file: &dyn File) -> Result<Header> {
    let (decoder, frame) = open(file)?;
    let (width, height) = canvas(&decoder, &frame);
    Header::new(Gif, height.into(), width.into(), None)
}

pub fn decoder(file: &dyn File, header: Header) -> Result<Decoder<'_>> {
    header.check_length(file, header.pixels() / MOST_LZW_EXPANSION)?;
    let (mut decoder, frame) = open(file)?;
    header.check_size(canvas(&decoder, &frame))?;
    let mut alphas = [255; 256];
    if let Some(index) = frame.transparent {
        alphas[usize::from(index)] = 0;
    }
    let colors = decoder.palette().map_err(|error| Gif.damaged(error))?;
    let samples = Samples::bytes(Model::palette(colors.as_chunks().0.iter().copied(), &alphas), false);

    let [left, top, width, height] = [frame.left, frame.top, frame.width, frame.height].map(usize::from);
    let read = move |rows: &mut [u8]| {
        let mut indices = zeroed(width * height)?;
        decoder.read_into_buffer(&mut indices).map_err(|error| Gif.damaged(error))?;
        rows.fill(frame.transparent.unwrap_or(0));
        for (row, indices) in rows.chunks_mut(header.width).skip(top).zip(indices.chunks(width)) {
            row[left..][..width].copy_from_slice(indices);
        }
        Ok(())
    };
    Ok(Decoder { samples, band_rows: header.height, read: Box::new(read) })
}

fn open(file: &dyn File) -> Result<(gif::Decoder<Cursor<'_>>, Frame<'static>)> {
    let mut options = DecodeOptions::new();
    options.allow_unknown_blocks(true);
    let mut decoder = options.read_info(Cursor::new(file)).map_err(|error| Gif.damaged(error))?;
    match decoder.next_frame_info().map_err(|error| Gif.damaged(error))?.cloned() {
        Some(frame) if frame.width > 0 && frame.height > 0 => Ok((decoder, frame)),
        _ => Err(Gif.damaged("it has no first frame")),
    }
}

/// The screen's width and height. As in Pillow, it grows to hold the frame.
fn canvas(decoder: &gif::Decoder<Cursor>, frame: &Frame) -> (u32, u32) {
    let side = |screen: u16, start: u16, length: u16| u32::from(screen).max(u32::from(start) + u32::from(length));
    (side(decoder.width(), frame.left, frame.width), side(decoder.height(), frame.top, frame.height))
}
