//! Variance and standard deviation, in two passes and in f64.

use super::call::AxisCall;
use super::sum::Sum;
use crate::engine::lines::{PerLine, each};
use crate::types::Result;

/// Gives the variance, or its square root.
pub fn variance<const ROOT: bool>(call: &AxisCall) -> Result<()> {
    let size = call.size as f64;
    let divisor = if call.size == 0 { 0.0 } else { (size - call.parameters.correction as f64).max(0.0) };
    call.lines()?.for_each::<f64>(4, &|x| {
        // Measuring from the first element keeps a large mean out of the sums, and makes that of equal elements exact.
        let (panel, lines) = (x.panel(), x.panel().lines());
        let mut firsts = PerLine::from_fn(lines, |_| 0.0);
        panel.input().part(0..lines, 0..call.size.min(1)).transposed().read(&mut firsts, lines);
        let (mut means, mut results) = (PerLine::empty(), PerLine::empty());
        let means = x.through(&each([&firsts], distance)).fold::<Sum<f64>, _>(&mut means, |sum| sum / size)?;
        let finish = |sum: f64| if ROOT { (sum / divisor).sqrt() } else { sum / divisor };
        let results =
            x.through(&each([&firsts, means], squared_deviation)).fold::<Sum<f64>, _>(&mut results, finish)?;
        panel.store(0, results);
        Ok(())
    })
}

#[inline(always)]
fn distance(x: f64, [first]: [f64; 1]) -> f64 {
    x - first
}

#[inline(always)]
fn squared_deviation(x: f64, [first, mean]: [f64; 2]) -> f64 {
    let deviation = x - first - mean;
    deviation * deviation
}
