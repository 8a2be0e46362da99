//! symphonia's decoders, and its errors in our terms.

use super::blocks::{Spec, cut_short, invalid, unsupported};
use super::he_aac::has_upper_band;
use crate::{Error, Result};
use std::io::ErrorKind;
use symphonia::core::codecs::audio::well_known::{
    CODEC_ID_AAC, CODEC_ID_AC3, CODEC_ID_EAC3, CODEC_ID_MP2, CODEC_ID_OPUS,
};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error as Failure;
use symphonia::core::packet::PacketRef;

pub struct Decoder {
    inner: Box<dyn AudioDecoder>,
    pub spec: Spec,
    /// Whether it is AAC, of which no packet has been seen. As in ffmpeg, the first says whether it is HE-AAC.
    may_be_he_aac: bool,
}

impl Decoder {
    pub fn new(parameters: &AudioCodecParameters) -> Result<Self> {
        let made = symphonia::default::get_codecs().make_audio_decoder(parameters, &AudioDecoderOptions::default());
        let inner = made.map_err(|failure| match (parameters.codec, failure) {
            (CODEC_ID_OPUS, _) => unsupported("Opus"),
            (CODEC_ID_AC3 | CODEC_ID_EAC3, _) => unsupported("Dolby Digital (AC-3)"),
            (CODEC_ID_MP2, _) => unsupported("MP2"),
            (CODEC_ID_AAC, Failure::Unsupported(_)) => {
                invalid("its AAC is HE-AAC, or has over two channels, or is damaged; convert it to FLAC or WAV first")
            }
            (_, failure) => refusal(failure),
        })?;
        let known = inner.codec_params();
        let channels = known.channels.as_ref().map_or(0, |channels| channels.count());
        let spec = Spec::new(known.sample_rate.unwrap_or(0).into(), channels as u64)?;
        Ok(Self { inner, spec, may_be_he_aac: parameters.codec == CODEC_ID_AAC })
    }

    /// Replaces each channel's samples with the packet's.
    pub fn decode(&mut self, packet: &PacketRef, channels: &mut [Vec<f32>]) -> Result<()> {
        if std::mem::take(&mut self.may_be_he_aac) && has_upper_band(packet.data, |data| self.decodes(packet, data)) {
            return Err(invalid("its AAC is HE-AAC; convert it to FLAC or WAV first"));
        }
        let decoded = self.inner.decode_ref(packet).map_err(refusal)?;
        if decoded.spec().rate() != self.spec.rate || decoded.num_planes() != channels.len() {
            return Err(changing());
        }
        channels.iter_mut().for_each(|samples| samples.resize(decoded.frames(), 0.0));
        decoded.copy_to_slice_planar::<f32, _>(channels);
        Ok(())
    }

    /// Whether a new decoder would take `data` in place of the packet's.
    fn decodes(&self, packet: &PacketRef, data: &[u8]) -> bool {
        let mut trial = *packet;
        trial.data = data;
        Self::new(self.inner.codec_params()).is_ok_and(|mut new| new.inner.decode_ref(&trial).is_ok())
    }
}

pub fn changing() -> Error {
    invalid("its rate or its channels change along the way")
}

pub fn is_end_of_file(failure: &Failure) -> bool {
    matches!(failure, Failure::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof)
}

/// Damage can look like an unknown feature, so that is invalid data too.
pub fn refusal(failure: Failure) -> Error {
    if is_end_of_file(&failure) { cut_short() } else { invalid(format!("it is damaged ({failure})")) }
}
