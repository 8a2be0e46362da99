//! MP3 files. A first frame may state their length, with the encoder's delay and padding.

use super::blocks::Opened;
use super::bytes::Bytes;
use super::packets::{Packets, Trim, stream};
use symphonia::core::formats::FormatReader;
use symphonia::default::formats::MpaReader;

/// The bytes at a file's start in which frames are looked for.
const SEARCHED_BYTES: u64 = 16 << 10;

pub fn open(file: Bytes<'_>) -> Opened<'_> {
    let mut packets = Packets::new(MpaReader::try_new(stream(file), Default::default()), file.len())?;
    let delay = u64::from(packets.track.delay.unwrap_or(0));
    let padding = u64::from(packets.track.padding.unwrap_or(0));
    // More frames than stated mean that the file was piped, or that another was appended. None of them is dropped.
    let end = packets.track.num_frames.map(|len| delay + len).filter(|end| Census::of(file).samples <= end + padding);
    packets.trim = Trim::To(delay..end.unwrap_or(u64::MAX));
    Ok(Box::new(packets))
}

/// Whether frames fill most of a file's start. A recording of a broadcast begins in the middle of one.
pub fn has_frames(file: Bytes) -> bool {
    let start = file.first(SEARCHED_BYTES);
    let census = Census::of(start);
    census.frames >= 3 && 2 * census.bytes >= start.len()
}

/// What the frames' headers add up to.
#[derive(Default)]
struct Census {
    frames: usize,
    samples: u64,
    bytes: u64,
}

impl Census {
    fn of(file: Bytes) -> Self {
        let mut census = Self::default();
        let Ok(mut reader) = MpaReader::try_new(stream(file), Default::default()) else { return census };
        if reader.format_info().short_name != "mp3" {
            return census;
        }
        let rate = reader.tracks()[0].time_base.map_or(0, |base| base.denom.get());
        while let Ok(Some(packet)) = reader.next_packet() {
            census.frames += 1;
            // The lower rates belong to MPEG-2, whose frames are half as long.
            census.samples += if rate >= 32_000 { 1152 } else { 576 };
            census.bytes += packet.data.len() as u64;
        }
        census
    }
}
