//! The codecs' errors, as those that an export reports.

use densor::raw::Fault;
use densor_codecs::Error;

#[cold]
pub fn from_codec(error: Error) -> densor::Error {
    match error {
        Error::InvalidData(message) => Fault::InvalidData(message),
        Error::Unsupported(message) => Fault::Unsupported(message),
        Error::Argument(message) => Fault::Argument(message),
        Error::OutOfMemory(bytes) => Fault::OutOfMemory(bytes),
    }
    .into()
}
