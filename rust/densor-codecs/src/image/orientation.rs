//! How a stored image is turned upright, and the metadata that says so: EXIF's tag, or else XMP's copy of it.

use super::directory::Directory;
use crate::File;
use crate::file::Part;

pub const ORIENTATION_TAG: u16 = 274;
/// What precedes EXIF data in a JPEG file. Some writers leave it there in other formats too.
pub const EXIF_PREFIX: &[u8; 6] = b"Exif\0\0";
/// The most of a piece of metadata that is read or inflated, as in Pillow's PNG reader.
pub const MAX_METADATA_BYTES: usize = 1 << 20;

pub fn orientation_in_exif(file: &dyn File) -> Option<u64> {
    let start = if file.array(0).as_ref() == Some(EXIF_PREFIX) { EXIF_PREFIX.len() as u64 } else { 0 };
    Directory::read(&Part { file, start, length: u64::MAX })?.number(ORIENTATION_TAG)
}

pub fn orientation_in_xmp(xml: &[u8]) -> Option<u64> {
    String::from_utf8_lossy(xml).split("tiff:Orientation").skip(1).find_map(|rest| {
        let value = rest.strip_prefix("=\"").or(rest.strip_prefix('>'))?;
        value.chars().next()?.to_digit(10).map(u64::from)
    })
}

/// The stored axes are reversed first, and then exchanged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    reverses_rows: bool,
    reverses_columns: bool,
    transposes: bool,
}

impl Orientation {
    pub fn from_exif(number: u64) -> Self {
        Self {
            reverses_rows: matches!(number, 3 | 4 | 6 | 7),
            reverses_columns: matches!(number, 2 | 3 | 7 | 8),
            transposes: matches!(number, 5..=8),
        }
    }

    /// What the stored axes have, in the order of the upright ones; or the other way round.
    pub fn turned<T>(self, [rows, columns]: [T; 2]) -> [T; 2] {
        if self.transposes { [columns, rows] } else { [rows, columns] }
    }

    /// The offset and strides of the upright image within a stored one of this size.
    pub fn view(self, size: [usize; 2]) -> (isize, [isize; 2]) {
        let (offset, strides) = self.reversed(size, [size[1] as isize, 1]);
        (offset, self.turned(strides))
    }

    /// Copies stored rows, from `first_row` on, to their places in the upright image.
    pub fn place(self, size: [usize; 2], first_row: usize, rows: &[u8], upright: &mut [u8]) {
        // With a constant size, a pixel is moved without a call.
        match upright.len() / (size[0] * size[1]) {
            1 => self.place_pixels(1, size, first_row, rows, upright),
            3 => self.place_pixels(3, size, first_row, rows, upright),
            4 => self.place_pixels(4, size, first_row, rows, upright),
            pixel_bytes => self.place_pixels(pixel_bytes, size, first_row, rows, upright),
        }
    }

    #[inline(always)]
    fn place_pixels(self, pixel_bytes: usize, size: [usize; 2], first_row: usize, rows: &[u8], upright: &mut [u8]) {
        let [_, upright_width] = self.turned(size);
        let (offset, [row_stride, column_stride]) = self.reversed(size, self.turned([upright_width as isize, 1]));
        let offset = offset + first_row as isize * row_stride;
        let (height, width) = (rows.len() / (size[1] * pixel_bytes), size[1]);
        // The inner loop runs along a row of the upright image.
        let [outer, inner] = self.turned([(height, width, row_stride), (width, 1, column_stride)]);
        let ((lines, from_line, to_line), (length, from_step, to_step)) = (outer, inner);
        for line in 0..lines {
            for along in 0..length {
                let from = line * from_line + along * from_step;
                let to = (offset + line as isize * to_line + along as isize * to_step) as usize;
                upright[to * pixel_bytes..][..pixel_bytes].copy_from_slice(&rows[from * pixel_bytes..][..pixel_bytes]);
            }
        }
    }

    /// The offset and strides that walk the reversed axes backwards.
    fn reversed(self, size: [usize; 2], mut strides: [isize; 2]) -> (isize, [isize; 2]) {
        let mut offset = 0;
        for (axis, reverses) in [self.reverses_rows, self.reverses_columns].into_iter().enumerate() {
            if reverses {
                offset += (size[axis] as isize - 1) * strides[axis];
                strides[axis] = -strides[axis];
            }
        }
        (offset, strides)
    }
}
