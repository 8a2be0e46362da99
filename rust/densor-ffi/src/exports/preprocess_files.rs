//! From image files to a model's input, with no photograph in managed memory.

use super::image_files::{MAX_PIXELS, reader};
use super::vision::{Plan, read_plan};
use crate::codec_error::from_codec;
use crate::lent_files::{FileList, LentFiles};
use crate::listing::listing;
use crate::read::{self, Output, give};
use crate::status::{Status, guard};
use densor::raw::ops::image::{self, preprocess_slot};
use densor::raw::{self, Buffer, DType, Layout, View, ViewMut, advise_huge_pages, try_with_capacity};
use densor::{Error, Result};
use densor_codecs::image::{ColorMode, Header, Target, read_header};
use densor_codecs::{File, zeroed};
use interoptopus::ffi;
use std::sync::Mutex;

listing!(densor_preprocess_files);

const COLOURS: usize = 3;
/// The pool weighs work in bytes copied. Decoding a pixel takes as long as copying so many (`batch-to-input`).
const BYTES_PER_PIXEL: usize = 64;

/// An error, and the number of the file that it is about, if it is about one.
type Failure = (Option<usize>, Error);

/// Decodes and preprocesses a batch of image files. If one of them is the cause of an error, this stores its number.
#[ffi]
pub unsafe fn densor_preprocess_files(
    plan: *const Plan,
    files: *const FileList,
    at_fault: *mut usize,
    result: *const Output,
) -> Status {
    guard(|| unsafe {
        preprocess_files(&read_plan(plan)?, &LentFiles::read(files)?, read::output(result)?).or_else(
            |(number, error)| {
                give(at_fault, number.as_slice())?;
                Err(error)
            },
        )
    })
}

fn preprocess_files(plan: &image::Plan, files: &LentFiles, output: raw::Output) -> std::result::Result<(), Failure> {
    let of_batch = |error| (None, error);
    let mut headers = try_with_capacity(files.count).map_err(of_batch)?;
    for number in 0..files.count {
        let header = read_header(&files.open(number)).and_then(|header| header.within(MAX_PIXELS));
        headers.push(header.map_err(|error| (Some(number), from_codec(error)))?);
    }
    let mut last = None;
    let sizes = headers.iter().enumerate().map(|(number, header)| {
        last = Some(number);
        header.size()
    });
    let size = plan.batch_size(sizes);
    let [height, width] = size.map_err(|error| (last, error))?;
    let batch = output.place(DType::F32, &[files.count, COLOURS, height, width]).map_err(of_batch)?;

    // The files before a bad one are still read, so that the error is the first's at any number of threads.
    let first_failure: Mutex<Option<Failure>> = Mutex::new(None);
    let lock = || first_failure.lock().expect("nothing panics while it is locked");
    let is_first = |failure: &Option<Failure>, number| failure.as_ref().is_none_or(|&(other, _)| Some(number) < other);
    let pixels = headers.iter().fold(0, |sum: usize, header| sum.saturating_add(header.pixels() as usize));
    raw::split(files.count, pixels.saturating_mul(BYTES_PER_PIXEL), |numbers| {
        for number in numbers.take_while(|&number| is_first(&lock(), number)) {
            if let Err(error) = preprocess_file(plan, &files.open(number), headers[number], &batch, number) {
                let mut failure = lock();
                if is_first(&failure, number) {
                    *failure = Some((Some(number), error));
                }
            }
        }
        Ok(())
    })
    .map_err(of_batch)?;
    lock().take().map_or(Ok(()), Err)
}

/// Holds one photograph, as it is stored. The turn that makes it upright is a view.
fn preprocess_file(plan: &image::Plan, file: &dyn File, header: Header, batch: &ViewMut, slot: usize) -> Result<()> {
    let reader = reader(file, header.unturned(), Target::Colors(ColorMode::Rgb))?;
    let mut pixels: Vec<u8> = zeroed(header.pixels() as usize * COLOURS).map_err(from_codec)?;
    advise_huge_pages(pixels.as_ptr_range().start.addr()..pixels.as_ptr_range().end.addr());
    reader.read(&mut pixels).map_err(from_codec)?;

    let [height, width] = header.size();
    let (first_pixel, pixel_strides) = header.upright_view();
    let [row_stride, column_stride] = pixel_strides.map(|stride| stride * COLOURS as isize);
    let (dims, strides) = ([height, width, COLOURS], [row_stride, column_stride, 1]);
    let buffer = Buffer { data: pixels.as_mut_ptr(), len: pixels.len(), item: DType::U8.into() };
    // The pixels outlive the view, which checks that it lies within them.
    let upright = unsafe { View::new(buffer, first_pixel * COLOURS as isize, Layout::new(&dims, &strides)?) }?;
    preprocess_slot(plan, &upright, batch, slot)
}
