//! The summary and measures tables.

use super::layout::{TextTable, settings};
use super::numbers::{self, Unit};
use crate::base::words;
use crate::figure::Subject;
use crate::rule::Measure;
use crate::stats::{Estimate, Summary};
use crate::sweep::{Results, Sweep};

/// A simulated deviation is known about as well as the mean is.
pub fn deviation(summary: &Summary) -> String {
    let interval = summary
        .deviation
        .zip(summary.mean.margin())
        .map(|(deviation, margin)| (deviation - margin, deviation + margin));
    Unit::Plain.value(&Estimate { value: summary.deviation, interval, exact: None })
}

/// The exact value, where it stands beside a simulated one.
fn exact_beside(estimate: &Estimate, unit: Unit, trials: u64) -> String {
    estimate.exact.filter(|_| trials > 0).map(|exact| unit.exact(exact)).unwrap_or_default()
}

pub fn summaries(results: &Results) -> String {
    let grid = &results.sweep.grid;
    let table =
        TextTable::of_cells(grid).left("output").right("mean").left("").right("exact").right("sd");
    let mut table = ["min", "5%", "25%", "median", "75%", "95%", "max"]
        .into_iter()
        .fold(table, TextTable::right);
    for cell in results.cells() {
        for (output, distribution) in results.recorded().zip(&cell.data.outputs) {
            let Some(summary) = &distribution.summary else { continue };
            let (mean, unit) = (&summary.mean, Unit::Plain);
            let start = [
                output.name.text().to_owned(),
                unit.value(mean),
                unit.margin(mean),
                exact_beside(mean, unit, cell.data.trials),
                deviation(summary),
            ];
            let spread = summary.spread.map(|value| unit.value(&Estimate::solved(value)));
            table.add(settings(grid, cell.index).into_iter().chain(start).chain(spread));
        }
    }
    if table.is_empty() { "No recorded output is a number.\n".into() } else { table.to_string() }
}

pub fn measures(results: &Results) -> String {
    let (grid, measures) = (&results.sweep.grid, &results.sweep.measures);
    let mut table = measures.iter().fold(TextTable::of_cells(grid), |table, measure| {
        table.right(&words::printable(&measure.name)).left("").right("exact")
    });
    for cell in results.cells() {
        let figures = measures.iter().zip(&cell.data.measures).flat_map(|(measure, estimate)| {
            let unit = unit_of(measure);
            let value = measure_value(measure, estimate);
            let margin = if value.starts_with(char::is_alphabetic) {
                String::new()
            } else {
                unit.margin(estimate)
            };
            [value, margin, exact_beside(estimate, unit, cell.data.trials)]
        });
        table.add(settings(grid, cell.index).into_iter().chain(figures));
    }
    table.to_string()
}

pub fn unit_of(measure: &Measure) -> Unit {
    if measure.is_chance() { Unit::PerCent } else { Unit::Plain }
}

pub fn measure_value(measure: &Measure, estimate: &Estimate) -> String {
    if measure.is_chance() && measure.terms.len() == 1 {
        numbers::chance(estimate)
    } else {
        unit_of(measure).value(estimate)
    }
}

pub fn subject_value(sweep: &Sweep, subject: Subject, estimate: &Estimate) -> String {
    match subject {
        Subject::Measure(position) => measure_value(&sweep.measures[position], estimate),
        Subject::Output(_) if subject.is_chance(sweep) => numbers::chance(estimate),
        Subject::Output(_) => Unit::Plain.value(estimate),
    }
}
