//! The class whose resized map is greatest at each pixel of a photograph, without ever holding those maps.
//!
//! A cell is the square between four neighbouring logits, and each result inside it is a weighted mean of the four.
//! So a class whose greatest corner is below another's least cannot win there, and is not resized at all.

use super::shapes::check_channels_first_for;
use super::taps::{Axis, Columns, PictureAxis, Tap};
use crate::cpu::{pool, vectorised_once};
use crate::engine::{Matrix, MatrixMut, write_apart};
use crate::memory::{Output, View, try_with_capacity, zeroed};
use crate::tuning::{LABEL_COLUMNS, LABEL_ROWS, LABEL_SOURCE_COLUMNS};
use crate::types::{DType, Result, argument, shape};
use std::array::from_fn;
use std::hint::select_unpredictable;
use std::ops::Range;

/// Cells that are compared at a time.
const LANES: usize = 8;
/// Rounding moves a weighted mean by under 2^-21 of its size. A class must lose by more than two such errors.
const MARGIN: f32 = 1.0 / (1 << 19) as f32;
const MOST_CLASSES: usize = i32::MAX as usize;

/// [`super::maps_to_source`] of `[..., classes, height, width]`, and then the position of the greatest along the classes.
pub fn labels_to_source(logits: &View, picture: [PictureAxis; 2], output: Output) -> Result<()> {
    let dims = logits.dims();
    let [ref batch @ .., classes @ 1..=MOST_CLASSES, old_height @ (1..), old_width @ (1..)] = *dims else {
        return Err(argument(format!(
            "logits has shape {dims:?}, but must be [..., classes, height, width], and none of those may be empty"
        )));
    };
    check_channels_first_for(logits, picture)?;
    let height = Axis::unpadded(old_height, picture[0])?;
    let width = Axis::unpadded(old_width, picture[1])?;
    let destination =
        output.place(DType::I32, &shape::collect(batch.iter().copied().chain([height.new, width.new]))?)?;

    let strips = width.new.div_ceil(LABEL_COLUMNS).max(width.source.len().div_ceil(LABEL_SOURCE_COLUMNS));
    let strip_columns = width.new.div_ceil(strips);
    let (strips, bands) = (width.new.div_ceil(strip_columns), height.new.div_ceil(LABEL_ROWS));
    let images = destination.len() / (height.new * width.new);
    let bytes = destination.len().saturating_mul(classes).saturating_mul(size_of::<f32>());
    write_apart([*logits], &destination, |destination| {
        pool::split(images * bands * strips, bytes, |tiles| {
            for tile in tiles {
                let (image, band, strip) = (tile / strips / bands, tile / strips % bands, tile % strips);
                let rows = band * LABEL_ROWS..height.new.min((band + 1) * LABEL_ROWS);
                let columns = strip * strip_columns..width.new.min((strip + 1) * strip_columns);
                let to = MatrixMut::of(destination, Some(batch.len()), Some(batch.len() + 1), image)?;
                let source_row =
                    |row| Matrix::of(logits, Some(batch.len()), Some(batch.len() + 2), image * old_height + row);
                let taps: Vec<_> = rows.clone().map(|row| height.tap(row)).collect();
                Strip::new(classes, &width, columns.clone())?.label(&taps, &source_row, to.part(rows, columns))?;
            }
            Ok(())
        })
    })
}

/// One row of every class's map, within a strip.
struct SourceRow {
    /// Which row it is, once one has been read.
    number: Option<usize>,
    /// The strip's source columns of each class, [`Strip::pitch`] apart.
    logits: Vec<f32>,
    /// Whether they are all so small that no weighted mean can overflow or be NaN.
    moderate: bool,
    /// The row of each class at the result's width, where `is_resized` says so.
    resized: Vec<f32>,
    is_resized: Vec<bool>,
}

/// Some columns of the result, and the scratch that makes them.
struct Strip {
    columns: Columns<f32, 2>,
    /// The cells in a row. A single source column makes one, with zeros for its other corners.
    cells: usize,
    /// Room for the corners of whole groups of cells.
    pitch: usize,
    /// A row's place is its number modulo 2.
    ring: [SourceRow; 2],
    /// The classes that may win between the present two rows, in rising order.
    contenders: Vec<usize>,
    /// The same, as a flag for each class.
    contends: Vec<bool>,
}

impl Strip {
    fn new(classes: usize, width: &Axis, columns: Range<usize>) -> Result<Self> {
        let columns = Columns::new(width, columns)?;
        let cells = (columns.source.len() - 1).max(1);
        let pitch = cells.next_multiple_of(LANES) + 1;
        let row = || -> Result<SourceRow> {
            let (logits, resized) = (zeroed(classes * pitch)?, zeroed(classes * columns.width())?);
            Ok(SourceRow { number: None, logits, moderate: true, resized, is_resized: zeroed(classes)? })
        };
        let ring = [row()?, row()?];
        Ok(Self { columns, cells, pitch, ring, contenders: try_with_capacity(classes)?, contends: zeroed(classes)? })
    }

    /// Makes a row of labels for each of `down`. `source_row` gives a row of the maps, as a row for each class.
    fn label<'a>(
        &mut self,
        down: &[Tap<f32, 2>],
        source_row: &dyn Fn(usize) -> Result<Matrix<'a>>,
        to: MatrixMut,
    ) -> Result<()> {
        let width = self.columns.width();
        let mut labels = [0; LABEL_COLUMNS];
        let mut row = 0;
        for taps in down.chunk_by(|a, b| a.at == b.at) {
            let between = taps[0].at;
            for number in between {
                if self.ring[number % 2].number != Some(number) {
                    self.read(number, source_row(number)?);
                }
            }
            self.find_contenders(between);
            let contested = self.contenders.len() > 1;
            if contested {
                between.into_iter().for_each(|number| self.resize_contenders(number));
            }
            for &tap in taps {
                labels.fill(self.contenders[0] as i32);
                if contested {
                    let rows = between.map(|number| &self.ring[number % 2].resized[..]);
                    find_winners(tap, rows, &self.contenders, &mut labels[..width]);
                }
                to.part(row..row + 1, 0..width).write(&labels, width);
                row += 1;
            }
        }
        Ok(())
    }

    fn read(&mut self, number: usize, from: Matrix) {
        let row = &mut self.ring[number % 2];
        from.part(0..from.extent().rows, self.columns.source.clone()).read(&mut row.logits, self.pitch);
        row.number = Some(number);
        row.is_resized.fill(false);
        let logits = &row.logits[..];
        row.moderate = vectorised_once(
            #[inline(always)]
            move || logits.iter().fold(true, |all, logit| all & (logit.abs() < f32::MAX / 2.0)),
        );
    }

    fn find_contenders(&mut self, between: [usize; 2]) {
        let [upper, lower] = between.map(|number| &self.ring[number % 2]);
        // A NaN wins wherever it is read, so beside one, or what may become one, no class is ruled out.
        let bounded = upper.moderate && lower.moderate;
        self.contends.fill(!bounded);
        if bounded {
            mark_contenders([&upper.logits, &lower.logits], self.pitch, self.cells, &mut self.contends);
        }
        self.contenders.clear();
        self.contenders.extend((0..self.contends.len()).filter(|&class| self.contends[class]));
    }

    fn resize_contenders(&mut self, number: usize) {
        let (row, width) = (&mut self.ring[number % 2], self.columns.width());
        for &class in &self.contenders {
            if !row.is_resized[class] {
                self.columns.resize(&row.logits[class * self.pitch..], &mut row.resized[class * width..]);
                row.is_resized[class] = true;
            }
        }
    }
}

#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn greatest(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The least or the greatest corner of each cell in a group, whose first corners are at `first` in the two rows.
#[inline(always)]
fn of_corners(rows: [&[f32]; 2], first: usize, choose: impl Fn(f32, f32) -> f32) -> [f32; LANES] {
    let (upper, lower) = (&rows[0][first..][..=LANES], &rows[1][first..][..=LANES]);
    let mut chosen = [0.0; LANES];
    for cell in 0..LANES {
        chosen[cell] = choose(choose(upper[cell], lower[cell]), choose(upper[cell + 1], lower[cell + 1]));
    }
    chosen
}

/// Flags each class that, in some cell, has a corner as high as every class's least one.
fn mark_contenders(rows: [&[f32]; 2], pitch: usize, cells: usize, contends: &mut [bool]) {
    vectorised_once(
        #[inline(always)]
        move || {
            for first in (0..cells).step_by(LANES) {
                // Nothing reaches the bar of a cell past the last.
                let mut bars: [f32; LANES] = from_fn(|cell| if first + cell < cells { f32::MIN } else { f32::MAX });
                for class in 0..contends.len() {
                    let lows = of_corners(rows, class * pitch + first, least);
                    for cell in 0..LANES {
                        bars[cell] = greatest(bars[cell], lows[cell]);
                    }
                }
                for bar in &mut bars {
                    *bar -= bar.abs() * MARGIN + f32::MIN_POSITIVE;
                }
                for (class, contends) in contends.iter_mut().enumerate() {
                    let highs = of_corners(rows, class * pitch + first, greatest);
                    let mut reaches = false;
                    for cell in 0..LANES {
                        reaches |= highs[cell] >= bars[cell];
                    }
                    *contends |= reaches;
                }
            }
        },
    );
}

/// Changes `labels`, which start as the first contender, to the winners. As in `ArgMax`, the first NaN beats everything.
fn find_winners(tap: Tap<f32, 2>, rows: [&[f32]; 2], contenders: &[usize], labels: &mut [i32]) {
    vectorised_once(
        #[inline(always)]
        move || {
            let (tap, width) = (tap, labels.len());
            let best = &mut [f32::NEG_INFINITY; LABEL_COLUMNS][..width];
            for &class in contenders {
                let rows = [&rows[0][class * width..][..width], &rows[1][class * width..][..width]];
                for column in 0..width {
                    let logit = tap.blend(|k| rows[k][column]);
                    let loses = (logit <= best[column]) | best[column].is_nan();
                    best[column] = select_unpredictable(loses, best[column], logit);
                    labels[column] = select_unpredictable(loses, labels[column], class as i32);
                }
            }
        },
    );
}
