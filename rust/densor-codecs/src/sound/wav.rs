//! The header of a WAV file, RF64 and RIFX too. symphonia's own reader refuses the false sizes of a piped one.

use super::blocks::{MAX_CHANNELS, MAX_RATE, Opened, Spec, invalid, unsupported};
use super::bytes::{ByteOrder, Bytes};
use super::chunks::{Chunk, NO_SIZE};
use super::mp3;
use super::stored::{Adpcm, Encoding, plain};
use crate::{Error, Result};

const INTEGER: u64 = 0x01;
const MICROSOFT_ADPCM: u64 = 0x02;
const FLOAT: u64 = 0x03;
const A_LAW: u64 = 0x06;
const MU_LAW: u64 = 0x07;
const IMA_ADPCM: u64 = 0x11;
const GSM: u64 = 0x31;
const MP3: u64 = 0x55;
/// The real tag then starts a GUID.
const EXTENSIBLE: u64 = 0xFFFE;

pub fn open(file: Bytes<'_>) -> Opened<'_> {
    let order = if file.has(0, b"RIFX") { ByteOrder::Big } else { ByteOrder::Little };
    let find = |id| Chunk::find(file, order, id);
    let format = find(b"fmt ").ok_or_else(|| invalid("its WAV header has no fmt chunk"))?.body();
    let mut data = find(b"data").ok_or_else(|| invalid("it ends before its data chunk"))?;
    if data.size == NO_SIZE
        && let Some(long_sizes) = find(b"ds64")
    {
        data.size = order.number::<8>(long_sizes.body(), 8)?;
    }
    let data = data.samples(0);

    let short = |at| order.number::<2>(format, at);
    let spec = Spec::new(order.number::<4>(format, 4)?, short(2)?)?;
    let tag = if short(0)? == EXTENSIBLE { order.number::<4>(format, 24)? } else { short(0)? };
    let (block_bytes, bits) = (short(12)? as usize, short(14)?);
    let encoding = match tag {
        INTEGER if bits <= 8 => Encoding::Unsigned,
        INTEGER => Encoding::Signed,
        FLOAT => Encoding::Float,
        A_LAW => Encoding::ALaw,
        MU_LAW => Encoding::MuLaw,
        MICROSOFT_ADPCM if bits == 4 => return Adpcm::Microsoft.open(data, spec, block_bytes),
        IMA_ADPCM if bits == 4 => return Adpcm::Ima.open(data, spec, block_bytes),
        MP3 => return mp3::open(data),
        GSM if block_bytes == 65 => return Err(unsupported("GSM 6.10")),
        _ => return Err(invalid(format!("its samples have the unknown encoding {tag:#06X}, with {bits} bits"))),
    };
    let width = bits.div_ceil(8);
    // ALSA's S24_LE, for one, keeps its bits at the low end of wider samples, and others at the high end.
    if block_bytes > width as usize * spec.channels {
        let channels = spec.channels;
        return Err(invalid(format!(
            "{channels} channels of {bits} bits do not fill its frames of {block_bytes} bytes"
        )));
    }
    plain(data, spec, encoding, width, order)
}

/// What comes before so many 16-bit samples of each channel.
pub fn wav_header(rate: i64, channels: usize, samples: usize) -> Result<[u8; 44]> {
    let refuse = |cause: String| Err(Error::Argument(cause));
    if !(1..=MAX_RATE as i64).contains(&rate) {
        return refuse(format!("sampleRate is {rate}, but must be from 1 to {MAX_RATE}"));
    }
    if !(1..=MAX_CHANNELS as usize).contains(&channels) {
        return refuse(format!("the waves have {channels} channels, but a file takes from 1 to {MAX_CHANNELS}"));
    }
    let frame_bytes = 2 * channels as u32;
    let Ok(riff_bytes) = u32::try_from(36 + samples * frame_bytes as usize) else {
        return refuse(format!("{channels} channels of {samples} samples pass the 4 GiB of a WAV file"));
    };
    let fields: [&[u8]; 12] = [
        b"RIFF",
        &riff_bytes.to_le_bytes(),
        b"WAVEfmt ",
        &16u32.to_le_bytes(),
        &(INTEGER as u16).to_le_bytes(),
        &(channels as u16).to_le_bytes(),
        &(rate as u32).to_le_bytes(),
        &(rate as u32 * frame_bytes).to_le_bytes(),
        &(frame_bytes as u16).to_le_bytes(),
        &16u16.to_le_bytes(),
        b"data",
        &(riff_bytes - 36).to_le_bytes(),
    ];
    Ok(fields.concat().try_into().expect("the fields have 44 bytes"))
}
