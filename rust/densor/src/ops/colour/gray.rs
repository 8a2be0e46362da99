//! Pillow's `convert("L")`.

use crate::cpu::{pool, vectorised_once};
use crate::engine::write_apart;
use crate::memory::{Output, View, zeroed};
use crate::ops::image::{Order, image_shape};
use crate::types::{DType, Result, shape};

/// The weights of BT.601, in sixteen bits.
#[inline(always)]
pub fn luma([red, green, blue]: [u8; 3]) -> u8 {
    ((19_595 * u32::from(red) + 38_470 * u32::from(green) + 7_471 * u32::from(blue) + 0x8000) >> 16) as u8
}

/// The luma of an RGB image, or the first channel of a grey one. Alpha is dropped.
pub fn to_gray(image: &View, output: Output) -> Result<()> {
    let [height, width, channels] = image_shape(image)?;
    shape::check_visits(image.dims())?;
    write_apart([*image], &output.place(DType::U8, &[height, width, 1])?, |destination| {
        pool::split(height, image.len() + destination.len(), |rows| {
            let mut planes = zeroed::<u8>(width * channels)?;
            for row in rows {
                Order::Planar.read(image, row, 0..width, &mut planes)?;
                let (first, others) = planes.split_at_mut(width);
                if channels >= 3 {
                    red_to_luma(first, &others[..width], &others[width..]);
                }
                Order::Planar.write(destination, row, 0..width, first)?;
            }
            Ok(())
        })
    })
}

fn red_to_luma(reds: &mut [u8], greens: &[u8], blues: &[u8]) {
    vectorised_once(
        #[inline(always)]
        move || {
            for ((value, &green), &blue) in reds.iter_mut().zip(greens).zip(blues) {
                *value = luma([*value, green, blue]);
            }
        },
    );
}
