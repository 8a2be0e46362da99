//! What each operation along an axis makes of one line.

use super::model::Value::{self, *};
use crate::ops::axis::Parameters;
use crate::ops::table::AxisOp::{self, *};
use crate::types::DType;
use std::cmp::Ordering;

pub enum Answer {
    Exact(Vec<Value>),
    /// Computed in f64. A result may differ by its own rounding, and by that of steps as large as the scale.
    Near(Vec<f64>, f64),
    /// The positions of the elements to give.
    Picked(Vec<usize>),
}

use Answer::*;

/// The match has no wildcard, so a row without a model does not compile.
pub fn answer(op: AxisOp, line: &[Value], asked: DType, parameters: Parameters) -> Answer {
    let Parameters { correction, k, greatest_first, .. } = parameters;
    let cast = |dtype| line.iter().map(move |x| x.cast(dtype));
    let (floats, len) = (|| line.iter().map(|x| x.float()), line.len() as f64);
    let norm = || floats().fold(0.0, |sum, x| sum + x * x).sqrt();
    let shifted = || {
        let greatest = floats().fold(f64::NEG_INFINITY, f64::max);
        (floats().map(move |x| x - greatest), floats().map(|x| (x - greatest).exp()).sum::<f64>())
    };
    let variance = || {
        let mean = floats().sum::<f64>() / len;
        let divisor = if line.is_empty() { 0.0 } else { (len - correction as f64).max(0.0) };
        floats().fold(0.0, |sum, x| sum + (x - mean).powi(2)) / divisor
    };
    match op {
        Sum | SumAs | SumAll | SumAllAs if asked.is_float() => Exact(vec![Float(sum(cast(asked), asked.compute()))]),
        Sum | SumAs | SumAll | SumAllAs => Exact(vec![cast(asked).fold(Int(0), Value::plus)]),
        Mean | MeanAs | MeanAll | MeanAllAs => Exact(vec![Float(sum(cast(asked.compute()), asked.compute()) / len)]),
        Max | MaxAll => Picked(vec![first_extreme(line, Ordering::Greater)]),
        Min | MinAll => Picked(vec![first_extreme(line, Ordering::Less)]),
        ArgMax | ArgMaxAll => Exact(vec![Int(first_extreme(line, Ordering::Greater) as i128)]),
        ArgMin | ArgMinAll => Exact(vec![Int(first_extreme(line, Ordering::Less) as i128)]),
        Any | AnyTrue => Exact(vec![Int(floats().any(|x| x != 0.0).into())]),
        All | AllTrue => Exact(vec![Int(floats().all(|x| x != 0.0).into())]),
        CumSum | CumSumAs => {
            let mut total = Int(0).cast(asked);
            let rounded = |total: Value| if asked.is_half() { total.cast(DType::F32) } else { total };
            let mut add = |x| {
                total = rounded(total.plus(x));
                total
            };
            Exact(cast(asked).map(&mut add).collect())
        }
        TopK => Picked(sorted(line, greatest_first)[..k as usize].to_vec()),
        Sort => Picked(sorted(line, greatest_first)),
        Softmax => {
            let (shifted, sum) = shifted();
            Near(shifted.map(|x| x.exp() / sum).collect(), 0.0)
        }
        LogSoftmax => {
            let (shifted, sum) = shifted();
            Near(shifted.map(|x| x - sum.ln()).collect(), 1.0)
        }
        L2Normalize => {
            let length = Some(norm()).filter(|length| length.is_nan() || *length > 1e-12).unwrap_or(1e-12);
            Near(floats().map(|x| x / length).collect(), 0.0)
        }
        Norm => Near(vec![norm()], 0.0),
        Variance => Near(vec![variance()], 1.0),
        Std => Near(vec![variance().sqrt()], 1.0),
    }
}

/// The order that every release has summed floats in.
fn sum(line: impl Iterator<Item = Value>, dtype: DType) -> f64 {
    let add = |a: f64, b: f64| if dtype == DType::F32 { f64::from(a as f32 + b as f32) } else { a + b };
    let of_block = |block: &[f64]| {
        let mut lanes = [0.0; 8];
        for group in block.chunks(32) {
            for (lane, sum) in lanes.iter_mut().enumerate() {
                let at = |i: usize| group.get(lane + 8 * i).copied().unwrap_or(0.0);
                *sum = add(*sum, add(add(at(0), at(1)), add(at(2), at(3))));
            }
        }
        let pair = |lane: usize| add(lanes[lane], lanes[lane + 4]);
        add(add(pair(0), pair(2)), add(pair(1), pair(3)))
    };
    let line: Vec<f64> = line.map(Value::float).collect();
    let segments = line.chunks(line.len().div_ceil(64).max(1).next_multiple_of(2048));
    segments.fold(0.0, |all, segment| all + segment.chunks(1024).fold(0.0, |sum, block| sum + of_block(block)))
}

fn first_extreme(line: &[Value], better: Ordering) -> usize {
    let best =
        (0..line.len()).fold(0, |best, i| if line[i].partial_cmp(&line[best]) == Some(better) { i } else { best });
    line.iter().position(|x| x.is_nan()).unwrap_or(best)
}

/// A stable sort, in which NaN is greatest.
fn sorted(line: &[Value], descending: bool) -> Vec<usize> {
    let order = |a: Value, b: Value| a.partial_cmp(&b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()));
    let mut all: Vec<_> = (0..line.len()).collect();
    all.sort_by(|&a, &b| if descending { order(line[b], line[a]) } else { order(line[a], line[b]) });
    all
}
