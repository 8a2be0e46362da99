//! Samples that lie in blocks of one size, as in WAV and AIFF files.

use super::blocks::{Blocks, Opened, Spec, invalid};
use super::bytes::{ByteOrder, Bytes};
use super::decoder::Decoder;
use crate::Result;
use std::io::{BufReader, Read};
use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::well_known::*;
use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters};
use symphonia::core::packet::PacketRef;
use symphonia::core::units::{Duration, Timestamp};

/// The bytes of plain samples that are converted at a time. It holds a sample of every channel.
const BLOCK_BYTES: usize = 64 << 10;

/// How a plain sample is stored.
#[derive(Clone, Copy, Debug)]
pub enum Encoding {
    Signed,
    Unsigned,
    Float,
    ALaw,
    MuLaw,
}

/// Interleaved samples of `width` bytes. A narrower integer fills their high bits.
pub fn plain(data: Bytes<'_>, spec: Spec, encoding: Encoding, width: u64, order: ByteOrder) -> Opened<'_> {
    let [little, big] = match (encoding, width) {
        (Encoding::Unsigned, 1) => [CODEC_ID_PCM_U8; 2],
        (Encoding::Signed, 1) => [CODEC_ID_PCM_S8; 2],
        (Encoding::Signed, 2) => [CODEC_ID_PCM_S16LE, CODEC_ID_PCM_S16BE],
        (Encoding::Signed, 3) => [CODEC_ID_PCM_S24LE, CODEC_ID_PCM_S24BE],
        (Encoding::Signed, 4) => [CODEC_ID_PCM_S32LE, CODEC_ID_PCM_S32BE],
        (Encoding::Float, 4) => [CODEC_ID_PCM_F32LE, CODEC_ID_PCM_F32BE],
        (Encoding::Float, 8) => [CODEC_ID_PCM_F64LE, CODEC_ID_PCM_F64BE],
        (Encoding::ALaw, 1) => [CODEC_ID_PCM_ALAW; 2],
        (Encoding::MuLaw, 1) => [CODEC_ID_PCM_MULAW; 2],
        _ => return Err(invalid(format!("its samples, of the kind {encoding:?}, claim to have {} bits", 8 * width))),
    };
    let decoder = Decoder::new(&parameters(if order == ByteOrder::Little { little } else { big }, spec))?;
    let frame_bytes = width as usize * spec.channels;
    Ok(Box::new(Plain { data, block_bytes: BLOCK_BYTES / frame_bytes * frame_bytes, block: Vec::new(), decoder }))
}

fn parameters(codec: AudioCodecId, spec: Spec) -> AudioCodecParameters {
    let mut parameters = AudioCodecParameters::new();
    parameters.for_codec(codec).with_sample_rate(spec.rate).with_channels(Channels::Discrete(spec.channels as u16));
    parameters
}

struct Plain<'a> {
    data: Bytes<'a>,
    block_bytes: usize,
    block: Vec<u8>,
    decoder: Decoder,
}

impl Blocks for Plain<'_> {
    fn spec(&self) -> Spec {
        self.decoder.spec
    }

    fn read(&mut self, channels: &mut [Vec<f32>]) -> Result<bool> {
        self.data.next_into(self.block_bytes, &mut self.block);
        self.decoder.decode(&PacketRef::new(0, Timestamp::ZERO, Duration::ZERO, &self.block), channels)?;
        Ok(!self.block.is_empty())
    }
}

/// The two kinds of ADPCM. A block has a header for each channel, and then four bits for each sample.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Adpcm {
    Microsoft,
    Ima,
}

impl Adpcm {
    pub fn open(self, data: Bytes<'_>, spec: Spec, block_bytes: usize) -> Opened<'_> {
        let frames = self.frames(block_bytes, spec.channels);
        if spec.channels > 2 || frames == 0 {
            return Err(invalid(format!("its ADPCM has {} channels in blocks of {block_bytes} bytes", spec.channels)));
        }
        let mut parameters = parameters(CODEC_ID_ADPCM_MS, spec);
        parameters.with_frames_per_block(frames as u64).with_max_frames_per_packet(frames as u64);
        let microsoft = (self == Self::Microsoft).then(|| Decoder::new(&parameters)).transpose()?;
        Ok(Box::new(Packed {
            kind: self,
            spec,
            data: BufReader::with_capacity(BLOCK_BYTES, data),
            block_bytes,
            microsoft,
        }))
    }

    /// The samples of each channel in so many bytes of a block.
    fn frames(self, bytes: usize, channels: usize) -> usize {
        match self {
            Self::Microsoft => bytes.checked_sub(7 * channels).map_or(0, |nibbles| 2 + 2 * nibbles / channels),
            Self::Ima if channels == 1 => bytes.checked_sub(4).map_or(0, |nibbles| 1 + 2 * nibbles),
            // Two channels take turns of four bytes.
            Self::Ima => bytes.checked_sub(8).map_or(0, |nibbles| 1 + nibbles / 8 * 8),
        }
    }
}

struct Packed<'a> {
    kind: Adpcm,
    spec: Spec,
    data: BufReader<Bytes<'a>>,
    block_bytes: usize,
    microsoft: Option<Decoder>,
}

impl Blocks for Packed<'_> {
    fn spec(&self) -> Spec {
        self.spec
    }

    fn read(&mut self, channels: &mut [Vec<f32>]) -> Result<bool> {
        let mut whole = Vec::with_capacity(self.block_bytes);
        let Ok(len @ 1..) = self.data.by_ref().take(self.block_bytes as u64).read_to_end(&mut whole) else {
            return Ok(false);
        };
        // The last block may be short.
        whole.resize(self.block_bytes, 0);
        let frames = self.kind.frames(whole.len(), channels.len());
        match &mut self.microsoft {
            Some(decoder) => {
                decoder.decode(&PacketRef::new(0, Timestamp::ZERO, Duration::new(frames as u64), &whole), channels)?;
            }
            None => decode_ima(&whole, frames, channels)?,
        }
        let present = self.kind.frames(len, channels.len());
        channels.iter_mut().for_each(|samples| samples.truncate(present));
        Ok(true)
    }
}

/// symphonia rounds each step otherwise than the IMA does, and the errors add up along a block.
fn decode_ima(block: &[u8], frames: usize, channels: &mut [Vec<f32>]) -> Result<()> {
    let count = channels.len();
    let mut interleaved = vec![0; frames * count];
    audio_codec_algorithms::decode_adpcm_ima_ms(block, count == 2, &mut interleaved)
        .map_err(|_| invalid(format!("its ADPCM has {count} channels in blocks of {} bytes", block.len())))?;
    for (channel, samples) in channels.iter_mut().enumerate() {
        samples.clear();
        samples.extend(interleaved[channel..].iter().step_by(count).map(|&sample| f32::from(sample) / 32768.0));
    }
    Ok(())
}
