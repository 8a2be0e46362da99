//! From the 4:2:0 planes of a camera or a video decoder to RGB.

use crate::cpu::{pool, vectorised_once};
use crate::engine::{Matrix, MatrixMut, write_apart};
use crate::memory::{Output, View, zeroed};
use crate::types::{DType, MAX_SIDE, Result, argument, shape};

/// The bits below the point in a sum. With more, blue would overflow 16 bits.
const FRACTION_BITS: u32 = 5;

/// What the bytes of Y, U and V mean.
#[derive(Clone, Copy, Debug)]
pub struct YuvEncoding {
    /// The share of red in luma.
    red: f64,
    /// That of blue.
    blue: f64,
    /// Whether luma goes from 0 to 255, and not from 16 to 235.
    full_range: bool,
}

impl YuvEncoding {
    /// Standard-definition video.
    pub const BT601: Self = Self { red: 0.299, blue: 0.114, full_range: false };
    /// High-definition video.
    pub const BT709: Self = Self { red: 0.2126, blue: 0.0722, full_range: false };
    /// JPEG's.
    pub const BT601_FULL: Self = Self { full_range: true, ..Self::BT601 };
}

/// Each sample of `u` and `v` covers 2 by 2 of `y`, or what an odd side leaves of them.
pub fn yuv_to_rgb(y: &View, u: &View, v: &View, encoding: YuvEncoding, output: Output) -> Result<()> {
    let &[height @ 1..=MAX_SIDE, width @ 1..=MAX_SIDE] = y.dims() else {
        let dims = y.dims();
        return Err(argument(format!(
            "y has shape {dims:?}, but must be [height, width] with sides from 1 to {MAX_SIDE}"
        )));
    };
    shape::check_visits(y.dims())?;
    let halves @ [half_height, half_width] = [height.div_ceil(2), width.div_ceil(2)];
    if let Some((name, plane)) = [("u", u), ("v", v)].into_iter().find(|(_, plane)| plane.dims() != halves) {
        let (dims, luma) = (plane.dims(), y.dims());
        return Err(argument(format!("{name} has shape {dims:?}, but in 4:2:0 a y of {luma:?} needs {halves:?}")));
    }
    let gains = Gains::of(encoding);

    write_apart([*y, *u, *v], &output.place(DType::U8, &[height, width, 3])?, |destination| {
        pool::split(half_height, y.len() + 2 * u.len() + destination.len(), |half_rows| {
            let (mut chroma, mut pairs) = (zeroed::<u8>(2 * half_width)?, zeroed::<[u8; 2]>(4 * half_width)?);
            let (us, vs) = chroma.split_at_mut(half_width);
            let (ys, planes) = pairs.split_at_mut(half_width);
            for half_row in half_rows {
                Matrix::of(u, None, Some(1), half_row)?.read(us, half_width);
                Matrix::of(v, None, Some(1), half_row)?.read(vs, half_width);
                for row in 2 * half_row..height.min(2 * half_row + 2) {
                    Matrix::of(y, None, Some(1), row)?.read(ys.as_flattened_mut(), width);
                    gains.convert(ys, us, vs, planes);
                    MatrixMut::of(destination, Some(2), Some(1), row)?.write(planes.as_flattened(), 2 * half_width);
                }
            }
            Ok(())
        })
    })
}

/// Factors for a [centred] byte, of whose product only the high half is kept.
#[derive(Clone, Copy)]
struct Gains {
    /// The luma of black, centred.
    black: i16,
    /// The term for a luma of 128, and what rounds the sum.
    middle: i16,
    luma: i16,
    red_by_v: i16,
    green_by_u: i16,
    green_by_v: i16,
    blue_by_u: i16,
}

impl Gains {
    fn of(YuvEncoding { red, blue, full_range }: YuvEncoding) -> Self {
        let (black, luma_levels, chroma_levels) = if full_range { (0, 255.0, 255.0) } else { (16, 219.0, 224.0) };
        let fixed = |gain: f64| (gain * f64::from(256 << FRACTION_BITS)).round() as i16;
        let red_by_v = 2.0 * (1.0 - red) * 255.0 / chroma_levels;
        let blue_by_u = 2.0 * (1.0 - blue) * 255.0 / chroma_levels;
        let green = 1.0 - red - blue;
        Self {
            black: centred(black),
            middle: fixed((f64::from(128 - black) * 255.0 / luma_levels + 0.5) / 256.0) + 1,
            luma: fixed(255.0 / luma_levels),
            red_by_v: fixed(red_by_v),
            green_by_u: fixed(-blue_by_u * blue / green),
            green_by_v: fixed(-red_by_v * red / green),
            blue_by_u: fixed(blue_by_u),
        }
    }

    /// Makes a row of each colour. Two neighbours share their chroma, and here a 16-bit lane.
    fn convert(self, ys: &[[u8; 2]], us: &[u8], vs: &[u8], planes: &mut [[u8; 2]]) {
        let (reds, others) = planes.split_at_mut(ys.len());
        let (greens, blues) = others.split_at_mut(ys.len());
        vectorised_once(
            #[inline(always)]
            move || {
                let gains = self;
                let colours = reds.iter_mut().zip(greens).zip(blues);
                for (((red, green), blue), ((&pair, &u), &v)) in colours.zip(ys.iter().zip(us).zip(vs)) {
                    let pair = u16::from_le_bytes(pair);
                    let lumas = [gains.luma_term(pair as u8), gains.luma_term((pair >> 8) as u8)];
                    let (u, v) = (centred(u), centred(v));
                    *red = finish(lumas, term(v, gains.red_by_v));
                    *green = finish(lumas, term(u, gains.green_by_u) + term(v, gains.green_by_v));
                    *blue = finish(lumas, term(u, gains.blue_by_u));
                }
            },
        );
    }

    /// As in OpenCV, a luma below black is black.
    #[inline(always)]
    fn luma_term(self, y: u8) -> i16 {
        term(centred(y).max(self.black), self.luma) + self.middle
    }
}

/// A byte less 128, in the high half of 16 bits.
#[inline(always)]
fn centred(byte: u8) -> i16 {
    (i16::from(byte) - 128) << 8
}

#[inline(always)]
fn term(centred: i16, gain: i16) -> i16 {
    ((i32::from(centred) * i32::from(gain)) >> 16) as i16
}

#[inline(always)]
fn finish([even, odd]: [i16; 2], chroma: i16) -> [u8; 2] {
    let even = ((even + chroma) >> FRACTION_BITS).clamp(0, 255) as u16;
    let odd = ((odd + chroma) >> FRACTION_BITS).clamp(0, 255) as u16;
    (even | odd << 8).to_le_bytes()
}
