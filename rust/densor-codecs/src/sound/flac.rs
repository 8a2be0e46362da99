//! FLAC files. symphonia drops a frame whose checksum fails, so every byte must turn up in a packet.

use super::blocks::{Blocks, MOST_HEADERS, Opened, Spec, cut_short, invalid};
use super::bytes::ByteOrder::Big;
use super::bytes::Bytes;
use super::packets::{Packets, stream};
use super::stored::{Encoding, plain};
use crate::Result;
use std::io::{Cursor, Read};
use symphonia::default::formats::FlacReader;

/// The marker, and the block that describes the stream.
const HEADER_BYTES: usize = 42;
/// The bit of a block's first byte that says that frames follow it.
const LAST_BLOCK: u8 = 0x80;

pub fn open(file: Bytes<'_>) -> Opened<'_> {
    let mut header = file.array::<HEADER_BYTES>(0)?;
    let frames = after_blocks(file)?;

    // These bits are the rate (20), the channels less one (3), the depth (5) and the length (36).
    let fields = Big.number::<8>(file, 18)?;
    let stated_len = fields & ((1 << 36) - 1);
    if frames.is_empty() {
        let spec = Spec::new(fields >> 44, (fields >> 41 & 7) + 1)?;
        return if stated_len == 0 { plain(frames, spec, Encoding::Signed, 2, Big) } else { Err(cut_short()) };
    }
    // The reader sees neither that length, which a piped file may have wrong, nor the tags and pictures.
    header[18..26].copy_from_slice(&(fields - stated_len).to_be_bytes());
    header[4] |= LAST_BLOCK;
    let reader = FlacReader::try_new(stream(Cursor::new(header).chain(frames)), Default::default());
    let packets = Packets::new(reader, file.len())?;
    Ok(Box::new(Flac { packets, frame_bytes: frames.len(), stated_len }))
}

fn after_blocks(file: Bytes<'_>) -> Result<Bytes<'_>> {
    let mut rest = file.skip(4);
    for _ in 0..MOST_HEADERS {
        let [kind] = rest.array(0)?;
        rest = rest.after(4 + Big.number::<3>(rest, 1)?)?;
        if kind & LAST_BLOCK != 0 {
            return Ok(rest);
        }
    }
    Err(invalid(format!("it has over {MOST_HEADERS} blocks before its first frame")))
}

struct Flac<'a> {
    packets: Packets<'a>,
    frame_bytes: u64,
    /// 0 if it is unknown.
    stated_len: u64,
}

impl Blocks for Flac<'_> {
    fn spec(&self) -> Spec {
        self.packets.spec()
    }

    fn read(&mut self, channels: &mut [Vec<f32>]) -> Result<bool> {
        if self.packets.read(channels)? {
            return Ok(true);
        }
        let has_stated_len = self.stated_len > 0 && self.packets.decoded == self.stated_len;
        match self.frame_bytes.saturating_sub(self.packets.packet_bytes) {
            lost if lost == 0 || has_stated_len => Ok(false),
            lost => Err(invalid(format!("it is cut short or damaged: {lost} bytes belong to no intact frame"))),
        }
    }
}
