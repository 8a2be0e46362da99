//! Numbers the connected regions of a mask.
//!
//! The work is on runs of true pixels. Each is joined to the runs of the row above that it touches, by union-find.

use crate::cpu::{Isa, Vectorised, pool, vectorised};
use crate::engine::{Matrix, MatrixMut};
use crate::layout::parts;
use crate::memory::{Output, SharedSlice, View, ViewMut, try_with_capacity, zeroed};
use crate::tuning::REGION_BAND_PIXELS;
use crate::types::{Bool, DType, Fault, Result, argument, shape};

/// Gives each pixel's region, from 1 in the order of first pixels, and each region's xyxy box and area.
pub fn regions(mask: &View, labels: Output, boxes: Output, areas: Output) -> Result<()> {
    let &[height, width] = mask.dims() else {
        return Err(argument(format!("mask has shape {:?}, but must be [height, width]", mask.dims())));
    };
    shape::count(mask.dims(), i32::MAX as usize)?;
    let mut runs = Runs::of(Matrix::of(mask, Some(0), Some(1), 0)?)?;
    runs.join();
    let count = runs.number();
    let (own_boxes, own_areas) = runs.measure(count)?;

    let labels = labels.place(DType::I32, &[height, width])?;
    let boxes = boxes.place(DType::I32, &[count, 4])?;
    let areas = areas.place(DType::I32, &[count])?;
    if count > 0 {
        MatrixMut::of(&boxes, Some(0), Some(1), 0)?.write(own_boxes.as_flattened(), 4);
        MatrixMut::of(&areas, None, Some(0), 0)?.write(&own_areas, count);
    }
    if labels.len() == 0 { Ok(()) } else { runs.paint(&labels) }
}

/// The true pixels of a row from `start` to before `end`.
#[derive(Clone, Copy)]
struct Run {
    start: u32,
    end: u32,
    /// At first an earlier run of the same region, or this one. After [`Runs::number`], the region's place.
    link: u32,
}

struct Runs {
    /// In row-major order.
    all: Vec<Run>,
    /// Each row's first run, and then the number of runs.
    firsts: Vec<usize>,
}

impl Runs {
    fn of(mask: Matrix) -> Result<Self> {
        let (height, width) = (mask.extent().rows, mask.extent().cols);
        if height == 0 || width == 0 {
            return Ok(Self { all: Vec::new(), firsts: vec![0] });
        }
        let mut runs = Self { all: Vec::new(), firsts: try_with_capacity(height + 1)? };
        let band_rows = REGION_BAND_PIXELS.div_ceil(width).min(height);
        let mut band = zeroed::<Bool>(band_rows * width)?;
        runs.firsts.push(0);
        for rows in parts(0..height, band_rows) {
            let most = rows.len() * width.div_ceil(2);
            runs.all.try_reserve(most).map_err(|_| Fault::OutOfMemory((runs.all.len() + most) * size_of::<Run>()))?;
            mask.part(rows.clone(), 0..width).read(&mut band, width);
            vectorised(Scan { band: &band[..rows.len() * width], width, runs: &mut runs });
        }
        Ok(runs)
    }

    fn row(&self, row: usize) -> &[Run] {
        &self.all[self.firsts[row]..self.firsts[row + 1]]
    }

    /// Links the runs that touch, if only at a corner.
    fn join(&mut self) {
        for &[mut upper, first, end] in self.firsts.array_windows() {
            let mut lower = first;
            while upper < first && lower < end {
                let (above, below) = (self.all[upper], self.all[lower]);
                if above.start <= below.end && below.start <= above.end {
                    let roots = [root(&mut self.all, upper), root(&mut self.all, lower)];
                    self.all[roots[0].max(roots[1])].link = roots[0].min(roots[1]) as u32;
                }
                if above.end < below.end { upper += 1 } else { lower += 1 }
            }
        }
    }

    /// Replaces each link by its region's place, and counts the regions. A root is its region's first run.
    fn number(&mut self) -> usize {
        let mut count = 0;
        for run in 0..self.all.len() {
            let link = self.all[run].link as usize;
            self.all[run].link = if link == run { count } else { self.all[link].link };
            count += u32::from(link == run);
        }
        count as usize
    }

    fn measure(&self, count: usize) -> Result<(Vec<[i32; 4]>, Vec<i32>)> {
        let (mut boxes, mut areas) = (zeroed(count)?, zeroed(count)?);
        boxes.fill([i32::MAX, i32::MAX, 0, 0]);
        for row in 0..self.firsts.len() - 1 {
            for run in self.row(row) {
                let (region, start, end, y) = (run.link as usize, run.start as i32, run.end as i32, row as i32);
                let [left, top, right, _] = boxes[region];
                boxes[region] = [left.min(start), top.min(y), right.max(end), y + 1];
                areas[region] += end - start;
            }
        }
        Ok((boxes, areas))
    }

    fn paint(&self, labels: &ViewMut) -> Result<()> {
        let (height, width) = (labels.dims()[0], labels.dims()[1]);
        let whole = MatrixMut::of(labels, Some(0), Some(1), 0)?;
        pool::split(height, labels.len() * size_of::<i32>(), |rows| {
            let mut line = zeroed::<i32>(width)?;
            for row in rows {
                line.fill(0);
                for run in self.row(row) {
                    line[run.start as usize..run.end as usize].fill(run.link as i32 + 1);
                }
                whole.part(row..row + 1, 0..width).write(&line, width);
            }
            Ok(())
        })
    }
}

/// The end of a run's links. It halves the way there for the next search.
fn root(runs: &mut [Run], mut run: usize) -> usize {
    while runs[run].link as usize != run {
        runs[run].link = runs[runs[run].link as usize].link;
        run = runs[run].link as usize;
    }
    run
}

/// Appends the runs of some rows, for which there is room.
struct Scan<'a> {
    band: &'a [Bool],
    width: usize,
    runs: &'a mut Runs,
}

impl Vectorised for Scan<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) {
        let Runs { all, firsts } = self.runs;
        for row in self.band.chunks_exact(self.width) {
            let mut open = None;
            // The last word has a false bit past the row, which ends any run.
            for first in (0..=self.width).step_by(64) {
                let truths = SharedSlice::from(row).truths(isa, first);
                let mut changes = truths ^ (truths << 1 | u64::from(open.is_some()));
                while changes != 0 {
                    let column = first as u32 + changes.trailing_zeros();
                    match open.take() {
                        Some(start) => all.push(Run { start, end: column, link: all.len() as u32 }),
                        None => open = Some(column),
                    }
                    changes &= changes - 1;
                }
            }
            firsts.push(all.len());
        }
    }
}
