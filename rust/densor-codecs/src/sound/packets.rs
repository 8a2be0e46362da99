//! Sounds that one of symphonia's readers cuts into packets.

use super::blocks::{Blocks, Spec, invalid};
use super::decoder::{Decoder, changing, is_end_of_file, refusal};
use crate::Result;
use std::io::Read;
use std::ops::Range;
use symphonia::core::errors::Error as Failure;
use symphonia::core::formats::{FormatReader, Track, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;
use symphonia::core::units::Duration;

/// A source that cannot seek. From one that can, symphonia guesses an MP3's length, and drops what lies past it.
pub fn stream<'a>(bytes: impl Read + Send + Sync + 'a) -> MediaSourceStream<'a> {
    MediaSourceStream::new(Box::new(ReadOnlySource::new(bytes)), Default::default())
}

/// Who cuts off an encoder's delay and padding.
pub enum Trim {
    /// The reader marks them on each packet.
    AsMarked,
    /// Only these of the decoded samples are kept.
    To(Range<u64>),
}

/// The packets of the first sound track.
pub struct Packets<'a> {
    reader: Box<dyn FormatReader + 'a>,
    decoder: Decoder,
    pub track: Track,
    pub trim: Trim,
    /// Whether the file states where its packets are, so that one past its end is missing.
    pub is_indexed: bool,
    /// The samples of each channel so far.
    pub decoded: u64,
    /// The bytes in the packets so far, of which an empty one counts for 1.
    pub packet_bytes: u64,
    file_bytes: u64,
}

impl<'a> Packets<'a> {
    pub fn new(reader: std::result::Result<impl FormatReader + 'a, Failure>, file_bytes: u64) -> Result<Self> {
        let reader = Box::new(reader.map_err(refusal)?);
        let (track, decoder) = sound_track(&*reader)?;
        Ok(Self {
            reader,
            decoder,
            track,
            trim: Trim::AsMarked,
            is_indexed: false,
            decoded: 0,
            packet_bytes: 0,
            file_bytes,
        })
    }

    fn next_packet(&mut self) -> Result<Option<Packet>> {
        loop {
            match self.reader.next_packet() {
                Ok(Some(packet)) => {
                    self.packet_bytes += packet.data.len().max(1) as u64;
                    if self.packet_bytes > self.file_bytes {
                        return Err(invalid("it lists more packets than it has bytes for"));
                    }
                    if packet.track_id == self.track.id {
                        return Ok(Some(packet));
                    }
                }
                Ok(None) => return Ok(None),
                // Ogg files may be joined end to end.
                Err(Failure::ResetRequired) => {
                    let spec = self.spec();
                    (self.track, self.decoder) = sound_track(&*self.reader)?;
                    if self.spec() != spec {
                        return Err(changing());
                    }
                }
                Err(failure) if is_end_of_file(&failure) && !self.is_indexed => return Ok(None),
                Err(failure) => return Err(refusal(failure)),
            }
        }
    }
}

fn sound_track(reader: &dyn FormatReader) -> Result<(Track, Decoder)> {
    let track = reader.default_track(TrackType::Audio);
    match track.and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?))) {
        Some((track, parameters)) => Ok((track.clone(), Decoder::new(parameters)?)),
        None => Err(invalid("it has no sound track in a known encoding")),
    }
}

impl Blocks for Packets<'_> {
    fn spec(&self) -> Spec {
        self.decoder.spec
    }

    fn read(&mut self, channels: &mut [Vec<f32>]) -> Result<bool> {
        let Some(mut packet) = self.next_packet()? else { return Ok(false) };
        let kept = match &self.trim {
            // Samples before time 0 go too.
            Trim::AsMarked => {
                let early = packet.pts.get().saturating_add_unsigned(packet.trim_start.get()).min(0);
                early.unsigned_abs()..u64::MAX
            }
            Trim::To(kept) => {
                (packet.trim_start, packet.trim_end) = (Duration::ZERO, Duration::ZERO);
                kept.start.saturating_sub(self.decoded)..kept.end.saturating_sub(self.decoded)
            }
        };
        self.decoder.decode(&packet.as_packet_ref(), channels)?;
        self.decoded += channels[0].len() as u64;
        for samples in channels {
            samples.truncate(kept.end as usize);
            samples.drain(..samples.len().min(kept.start as usize));
        }
        Ok(true)
    }
}
