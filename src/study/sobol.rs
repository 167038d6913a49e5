//! Sobol indices, from a measure's value in every cell of a grid, each cell weighing the same.

use super::sensitivity::{Influence, Sensitivity};
use super::setup;
use crate::base::{Result, words};
use crate::sweep::engines::Run;
use crate::sweep::{Grid, for_each_cell};

/// How much of a measure's variance over a sweep's cells is due to one parameter.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SobolIndex {
    /// The parameter's name.
    pub parameter: String,
    /// The share that it accounts for alone.
    pub first_order: f64,
    /// The share that it has any part in, alone or with others.
    pub total: f64,
}

impl Sensitivity {
    pub(super) fn add_indices(&self, influence: &mut Influence, run: &Run<'_>) -> Result<()> {
        let grid = &self.sweep.grid;
        let cells = for_each_cell(grid, run, |values| setup::measure(&self.sweep, values, run))?;
        let found = || cells.found.iter().flatten();
        influence.trials += found().map(|(_, trials)| u128::from(*trials)).sum::<u128>();
        let values: Vec<f64> = found().filter_map(|(estimates, _)| estimates[0].best()).collect();
        if values.len() < grid.len() {
            influence.notes.push(format!(
                "No Sobol indices: they need a value in every cell, and {} of {} are skipped or have none",
                words::thousands(grid.len() - values.len()),
                words::thousands(grid.len())
            ));
            return Ok(());
        }
        let spread = variance(&values).sqrt();
        if spread <= setup::rounding(values[0]) {
            influence.notes.push("No Sobol indices: the measure is the same in every cell".into());
            return Ok(());
        }
        let unsolved =
            found().map(|(estimates, _)| estimates[0]).filter(|cell| cell.exact.is_none());
        let noise = unsolved.filter_map(|cell| cell.margin()).sum::<f64>() / values.len() as f64;
        if noise > spread / 5.0 {
            influence.notes.push(
                "The Sobol indices are partly noise, as the cells differ little: roll more trials"
                    .into(),
            );
        }
        influence.indices = indices(grid, &values);
        Ok(())
    }
}

fn variance(values: &[f64]) -> f64 {
    // Measured from the first, equal values give exactly 0.
    let offsets = || values.iter().map(|value| value - values[0]);
    let mean = offsets().sum::<f64>() / values.len() as f64;
    offsets().map(|offset| (offset - mean).powi(2)).sum::<f64>() / values.len() as f64
}

/// For each dimension with several values, the largest total first. The values must vary.
fn indices(grid: &Grid, values: &[f64]) -> Vec<SobolIndex> {
    let (whole, mut stride) = (variance(values), values.len());
    let mut indices = Vec::new();
    for dimension in &grid.dimensions {
        let size = dimension.values.len();
        stride /= size;
        if size == 1 {
            continue;
        }
        let lines = (values.len() / size) as f64;
        let (mut means, mut within_lines) = (vec![0.0; size], 0.0);
        for start in (0..values.len()).filter(|cell| (cell / stride).is_multiple_of(size)) {
            let line: Vec<f64> = (0..size).map(|place| values[start + place * stride]).collect();
            means.iter_mut().zip(&line).for_each(|(mean, value)| *mean += value / lines);
            within_lines += variance(&line) / lines;
        }
        let share = |part: f64| if part < 1e-20 * whole { 0.0 } else { (part / whole).min(1.0) };
        indices.push(SobolIndex {
            parameter: dimension.name.clone(),
            first_order: share(variance(&means).min(within_lines)),
            total: share(within_lines),
        });
    }
    indices.sort_by(|a, b| b.total.total_cmp(&a.total));
    indices
}
