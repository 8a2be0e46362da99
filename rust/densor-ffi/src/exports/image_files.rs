//! Reading and writing image files.

use crate::choice::choice;
use crate::codec_error::from_codec;
use crate::lent_files::{FileList, LentFiles};
use crate::listing::listing;
use crate::read::{self, Descriptor, Output, give, items_mut, malformed};
use crate::status::{Status, guard};
use densor::Result;
use densor::raw::ops::image::ImageRows;
use densor::raw::{self, DType};
use densor_codecs::File;
use densor_codecs::image::{self, Encoding, Header, Picture, Reader, Simd, Target};
use interoptopus::ffi;

listing!(densor_image_size, densor_image_load, densor_image_load_raw, densor_image_save; ColorMode, ImageFileFormat; MAX_PIXELS);

/// The most pixels of an image file, where the caller sets no other limit.
#[ffi]
pub const MAX_PIXELS: u64 = 1 << 28;

choice! {
    /// The channels of a loaded image.
    enum ColorMode in "Densor.Vision" => image::ColorMode {
        /// Red, green and blue. Transparency is laid on white.
        Rgb => image::ColorMode::Rgb,
        /// Red, green, blue and straight alpha, which is 255 where the file has none.
        Rgba => image::ColorMode::Rgba,
        /// One channel: Pillow's <c>convert("L")</c> of the <see cref="Rgb"/> result.
        Gray => image::ColorMode::Gray,
    }
}

choice! {
    /// A format that an image can be saved in.
    enum ImageFileFormat in "Densor.Vision" => Encoding {
        /// PNG, which is lossless.
        Png => Encoding::Png,
        /// JPEG, which is lossy and has no alpha.
        Jpeg => Encoding::Jpeg,
        /// Lossless WebP.
        WebP => Encoding::WebP,
    }
}

/// The height and width of an image file, once it is upright.
#[ffi]
pub unsafe fn densor_image_size(file: *const FileList, size: *mut i32) -> Status {
    guard(|| unsafe {
        let header = image::read_header(&LentFiles::read(file)?.open(0)).map_err(from_codec)?;
        give(size, &header.size().map(|side| side as i32))
    })
}

/// Decodes an image file to bytes.
#[ffi]
pub unsafe fn densor_image_load(
    file: *const FileList,
    color_mode: u32,
    max_pixels: u64,
    result: *const Output,
) -> Status {
    guard(|| unsafe { load(file, Target::Colors(ColorMode::decode(color_mode)?), max_pixels, result) })
}

/// Decodes an image file to the numbers that it stores.
#[ffi]
pub unsafe fn densor_image_load_raw(file: *const FileList, result: *const Output) -> Status {
    guard(|| unsafe { load(file, Target::Numbers, MAX_PIXELS, result) })
}

unsafe fn load(file: *const FileList, target: Target, max_pixels: u64, result: *const Output) -> Result<()> {
    let (files, output) = unsafe { (LentFiles::read(file)?, read::output(result)?) };
    let file = files.open(0);
    let header = image::read_header(&file).and_then(|header| header.within(max_pixels)).map_err(from_codec)?;
    let reader = reader(&file, header, target)?;

    let raw::Output::New(..) = output else { return Err(malformed("a destination for a file's pixels")) };
    let dtype = if target == Target::Numbers { DType::U16 } else { DType::U8 };
    let bytes = output.place(dtype, &reader.shape())?.addresses();
    // A new tensor is row-major, and nobody else can reach it yet, so the decoder may have it as a slice.
    let pixels = unsafe { items_mut(std::ptr::with_exposed_provenance_mut(bytes.start), bytes.len()) }?;
    reader.read(pixels).map_err(from_codec)
}

/// Prepares to decode a file, at the kernels' SIMD level.
pub fn reader(file: &dyn File, header: Header, target: Target) -> Result<Reader<'_>> {
    let simd = if matches!(densor::simd_level()?, "scalar" | "sse2") { Simd::Forbidden } else { Simd::Allowed };
    Reader::new(file, header, target, simd).map_err(from_codec)
}

/// Encodes an image.
#[ffi]
pub unsafe fn densor_image_save(
    image: *const Descriptor,
    image_file_format: u32,
    quality: i32,
    file: *const FileList,
) -> Status {
    guard(|| unsafe {
        let (rows, files) = (ImageRows::of(read::view(image)?)?, LentFiles::read(file)?);
        let picture = Picture { shape: rows.shape(), read_row: &|row, bytes| rows.read(row, bytes) };
        image::write(&picture, ImageFileFormat::decode(image_file_format)?, quality, &mut files.open(0))
            .map_err(from_codec)
    })
}
