//! Sound files, with soundfile's samples and lengths.
//!
//! symphonia decodes them. The rest is what it leaves undone, in a file for each container: false sizes, an encoder's
//! delay and padding, and damage that it would skip without a word.

mod aiff;
mod blocks;
mod bytes;
mod chunks;
mod container;
mod decoder;
mod flac;
mod he_aac;
mod mp3;
mod mp4;
mod ogg;
mod packets;
mod reader;
mod stored;
mod tags;
mod wav;

pub use reader::Reader;
pub use wav::wav_header;
