//! The three tables of a sweep.

use std::sync::Arc;

use super::{Column, Table, spelt};
use crate::stats::Estimate;
use crate::sweep::Results;

const SPREAD: [&str; 7] = ["min", "p05", "p25", "median", "p75", "p95", "max"];

/// The fixed columns of all tables. A parameter's column has the same name in each of them.
pub const FIXED_COLUMNS: [&str; 23] = [
    "output",
    "value",
    "probability",
    "ci_low",
    "ci_high",
    "count",
    "trials",
    "exact",
    "fraction",
    "mean",
    "sd",
    "min",
    "p05",
    "p25",
    "median",
    "p75",
    "p95",
    "max",
    "measure",
    "estimate",
    "before",
    "after",
    "difference",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum TableKind {
    /// The chance of each value of each output
    Probabilities,
    /// Mean, deviation and quantiles of each numeric output
    Summary,
    /// The value of each measure
    Measures,
}

impl TableKind {
    pub const ALL: [(Self, &str); 3] = [
        (Self::Probabilities, "probabilities"),
        (Self::Summary, "summary"),
        (Self::Measures, "measures"),
    ];
}

pub fn tidy(results: &Results, kind: TableKind) -> Table {
    let (cells, columns) = match kind {
        TableKind::Probabilities => probabilities(results),
        TableKind::Summary => summary(results),
        TableKind::Measures => measures(results),
    };
    Table::of_cells(&results.sweep.grid, &cells, columns)
}

/// Each row's cell, and the fixed columns.
type Rows = (Vec<usize>, Vec<(&'static str, Column)>);

fn estimate_columns(name: &'static str, estimates: &[Estimate]) -> [(&'static str, Column); 4] {
    let column = |part: fn(&Estimate) -> Option<f64>| Column::floats(estimates.iter().map(part));
    [
        (name, column(|estimate| estimate.value)),
        ("ci_low", column(|estimate| Some(estimate.interval?.0))),
        ("ci_high", column(|estimate| Some(estimate.interval?.1))),
        ("exact", column(|estimate| estimate.exact)),
    ]
}

fn output_names(results: &Results) -> Vec<Arc<str>> {
    results.recorded().map(|output| output.name.text().into()).collect()
}

fn probabilities(results: &Results) -> Rows {
    let names = output_names(results);
    let outputs = results.cells().flat_map(|cell| {
        cell.data.outputs.iter().zip(&names).map(move |(output, name)| (cell.index, name, output))
    });
    let rows: Vec<_> = outputs
        .flat_map(|(cell, name, output)| {
            output.outcomes.iter().map(move |outcome| (cell, name, output, outcome))
        })
        .collect();
    let chances: Vec<Estimate> =
        rows.iter().map(|(_, _, output, outcome)| output.chance(outcome)).collect();
    let [probability, low, high, exact] = estimate_columns("probability", &chances);
    let fraction = |(top, bottom)| {
        if bottom == 1 { format!("{top}").into() } else { format!("{top}/{bottom}").into() }
    };
    let columns = vec![
        ("output", Column::Text(rows.iter().map(|(_, name, ..)| Some(Arc::clone(name))).collect())),
        (
            "value",
            Column::Text(rows.iter().map(|(.., outcome)| Some(spelt(&outcome.value))).collect()),
        ),
        probability,
        low,
        high,
        (
            "count",
            Column::Whole(
                rows.iter()
                    .map(|(_, _, output, outcome)| output.trials.map(|_| outcome.count as i64))
                    .collect(),
            ),
        ),
        (
            "trials",
            Column::Whole(
                rows.iter()
                    .map(|(_, _, output, _)| output.trials.map(|trials| trials as i64))
                    .collect(),
            ),
        ),
        exact,
        (
            "fraction",
            Column::Text(
                rows.iter()
                    .map(|(_, _, output, outcome)| output.fraction(outcome).map(fraction))
                    .collect(),
            ),
        ),
    ];
    (rows.iter().map(|(cell, ..)| *cell).collect(), columns)
}

fn summary(results: &Results) -> Rows {
    let names = output_names(results);
    let rows =
        results.cells().flat_map(|cell| {
            cell.data.outputs.iter().zip(&names).filter_map(move |(output, name)| {
                Some((cell.index, name, output.summary.as_ref()?))
            })
        });
    let rows: Vec<_> = rows.collect();
    let mut columns = vec![(
        "output",
        Column::Text(rows.iter().map(|(_, name, _)| Some(Arc::clone(name))).collect()),
    )];
    columns.extend(estimate_columns(
        "mean",
        &rows.iter().map(|(.., summary)| summary.mean).collect::<Vec<_>>(),
    ));
    columns.push(("sd", Column::floats(rows.iter().map(|(.., summary)| summary.deviation))));
    columns.extend(SPREAD.into_iter().enumerate().map(|(index, name)| {
        (name, Column::floats(rows.iter().map(|(.., summary)| summary.spread[index])))
    }));
    (rows.iter().map(|(cell, ..)| *cell).collect(), columns)
}

fn measures(results: &Results) -> Rows {
    let names: Vec<Arc<str>> =
        results.sweep.measures.iter().map(|measure| measure.name.as_str().into()).collect();
    let cells = results.cells().flat_map(|cell| names.iter().map(move |_| cell.index)).collect();
    let mut columns = vec![(
        "measure",
        Column::Text(results.cells().flat_map(|_| names.iter().cloned().map(Some)).collect()),
    )];
    columns.extend(estimate_columns(
        "estimate",
        &results.cells().flat_map(|cell| cell.data.measures.iter().copied()).collect::<Vec<_>>(),
    ));
    (cells, columns)
}
