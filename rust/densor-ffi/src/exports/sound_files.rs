//! Reading and writing sound files.

use crate::codec_error::from_codec;
use crate::lent_files::{FileList, LentFiles};
use crate::listing::listing;
use crate::read::{self, Descriptor, Output, give};
use crate::status::{Status, guard};
use densor::Result;
use densor::raw::ops::signal::{self, Downmix, Recording};
use densor::raw::{Fault, argument};
use densor_codecs::sound::{self, Reader};
use interoptopus::ffi;

listing!(densor_sound_load, densor_sound_load_channels, densor_wav_header; ; WAV_HEADER_BYTES);

/// The bytes before the samples of a saved WAV file.
#[ffi]
pub const WAV_HEADER_BYTES: usize = 44;

/// The most results for each of a file's samples. A false rate would make gigabytes of a small file.
const MAX_STRETCH: i64 = 256;

/// Decodes a sound file to the mean of its channels, at this rate.
#[ffi]
pub unsafe fn densor_sound_load(file: *const FileList, sample_rate: i64, result: *const Output) -> Status {
    guard(|| unsafe {
        let files = LentFiles::read(file)?;
        let file = files.open(0);
        let reader = Reader::open(&file).map_err(from_codec)?;
        let rate = i64::from(reader.rate());
        let mut downmix = Downmix::new(rate, sample_rate)?;
        if sample_rate > MAX_STRETCH * rate {
            return Err(Fault::InvalidData(format!(
                "the file's rate of {rate} Hz is under 1/{MAX_STRETCH} of the {sample_rate} Hz asked for; if it is \
                 right, call LoadChannels and Resample"
            ))
            .into());
        }
        decode(reader, |block| downmix.push(block))?;
        downmix.finish(read::output(result)?)
    })
}

/// Decodes a sound file as it is stored.
#[ffi]
pub unsafe fn densor_sound_load_channels(
    file: *const FileList,
    sample_rate: *mut i32,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        let files = LentFiles::read(file)?;
        let file = files.open(0);
        let reader = Reader::open(&file).map_err(from_codec)?;
        give(sample_rate, &[reader.rate() as i32])?;
        let mut recording = Recording::new(reader.channel_count());
        decode(reader, |block| recording.push(block))?;
        recording.finish(read::output(result)?)
    })
}

fn decode(mut reader: Reader, mut take: impl FnMut(&[Vec<f32>]) -> Result<()>) -> Result<()> {
    while let Some(block) = reader.next_block().map_err(from_codec)? {
        take(block)?;
    }
    Ok(())
}

/// Checks that a 16-bit WAV file can hold these waves, and gives its header.
#[ffi]
pub unsafe fn densor_wav_header(waves: *const Descriptor, sample_rate: i64, header: *mut u8) -> Status {
    guard(|| unsafe {
        let waves = read::view(waves)?;
        signal::check_channels_first(&waves)?;
        let (channels, samples) = match *waves.dims() {
            [samples] => (1, samples),
            [channels, samples] => (channels, samples),
            ref dims => {
                return Err(argument(format!("the waves have shape {dims:?}, not [samples] or [channels, samples]")));
            }
        };
        let bytes: [u8; WAV_HEADER_BYTES] = sound::wav_header(sample_rate, channels, samples).map_err(from_codec)?;
        give(header, &bytes)
    })
}
