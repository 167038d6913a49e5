//! What the studies' charts share.

use oddsmith_chart::{DifferenceBars, Gauge, Plot, Quantity};
use oddsmith_model::studies::{Aim, Difference};
use oddsmith_model::{Estimate, Grid, MeasureInfo};

use super::wording;
use crate::captions;

pub fn quantity(measure: &MeasureInfo) -> Quantity {
    Quantity { name: captions::measure_title(measure), unit: measure.unit }
}

pub fn change_in(measure: &MeasureInfo) -> Quantity {
    Quantity {
        name: format!("{}: the change", captions::measure_title(measure)),
        unit: measure.unit,
    }
}

/// A bar for each label.
pub fn differences<'a>(
    measure: Quantity,
    rows: impl Iterator<Item = (String, &'a Difference)>,
) -> Plot {
    let rows = rows.map(|(label, found)| (label, found.difference)).collect();
    Plot::Difference(DifferenceBars { measure, rows })
}

/// A measure in a few cells, beside the bounds that it should keep.
pub fn against_bounds(
    measure: &MeasureInfo,
    aim: Aim,
    grid: &Grid,
    cells: impl Iterator<Item = (usize, Estimate)>,
) -> Plot {
    let rows = cells.map(|(cell, estimate)| (wording::cell_label(grid, cell), estimate));
    Plot::Gauge(Gauge { measure: quantity(measure), aim: aim.bounds(), rows: rows.collect() })
}
