//! Whether a log of real play fits the rule: the question and the answer.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::design::Design;
use crate::literal::Literal;
use crate::table::{Column, Table};

/// An honest log gets any alarm at most so often: a misfit, or another reading.
pub const FALSE_PLAYTEST_ALARMS: f64 = 0.05;

/// A test of what was rolled at the table against what the rule gives.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[cfg_attr(feature = "schemars", schemars(extend("required" = ["log"])))]
pub struct PlaytestRequest {
    /// The name of its table and charts.
    pub name: Option<String>,
    /// Its heading in the report.
    pub title: Option<String>,
    /// Values in place of the sweep's, or beside them. They hold where the log has no column.
    #[serde(with = "crate::entries")]
    #[cfg_attr(feature = "schemars", schemars(with = "crate::entries::Schema<Literal>"))]
    pub at: Vec<(String, Literal)>,
    /// A spreadsheet with a row for each roll or game, and columns named like parameters and outputs.
    pub log: Option<PathBuf>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct PlaytestAnswer {
    /// Its outputs are those that were logged.
    pub design: Design,
    pub log: String,
    /// Those with a result that could be judged.
    pub rows: usize,
    pub outputs: Vec<OutputFit>,
    /// In the order of the log.
    pub oddities: Vec<Oddity>,
    /// `None` if no reading bears on what was logged.
    pub readings: Option<Readings>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct OutputFit {
    pub name: String,
    pub tallies: Vec<Tally>,
    /// Of all its rows. It is 0 if the rule cannot give one of them.
    pub p_value: f64,
    /// Of the rows that the rule can give, with their p-value.
    pub fit: Fit,
    pub rest_p_value: f64,
    pub largest_gap: Option<Gap>,
    /// A value, and by how much its chance must be raised for four logs in five to show it.
    pub detectable: Option<(String, f64)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fit {
    Fits,
    TooClose,
    Misfit,
}

/// How often a value came up, or one of a run of values.
#[derive(Debug, Serialize, Deserialize)]
pub struct Tally {
    pub value: String,
    pub seen: u64,
    pub expected: f64,
    /// At least 95% of honest logs have a count between these.
    pub usual: (u64, u64),
}

/// Where a log is furthest from the rule.
#[derive(Debug, Serialize, Deserialize)]
pub struct Gap {
    pub value: String,
    /// As in `territory=enemy`, unless it is over all rows.
    pub circumstance: Option<String>,
    pub seen: u64,
    pub expected: f64,
}

/// A row whose result the rule cannot give, or was never seen to.
#[derive(Debug, Serialize, Deserialize)]
pub struct Oddity {
    /// As the spreadsheet numbers it.
    pub row: usize,
    /// As in `total=13`. Several are each possible, but not together.
    pub results: Vec<String>,
    /// The row's own settings.
    pub circumstances: String,
    pub is_impossible: bool,
    /// An honest log would hardly ever hold it.
    pub is_damning: bool,
    /// The label that it may be a misspelling of.
    pub meant: Option<String>,
}

/// Each is given as in `doubling=more_than`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Readings {
    /// The changes that together fit clearly better.
    pub better: Vec<String>,
    /// Changes that fit about as well as those, or without any, as the rule as it was given.
    pub rivals: Vec<String>,
}

impl PlaytestAnswer {
    pub fn table(&self) -> Table {
        let outputs = self.outputs.iter();
        let rows = outputs.flat_map(|output| output.tallies.iter().map(move |it| (output, it)));
        let tallies = || rows.clone().map(|(_, tally)| tally);
        Table::new(vec![
            ("output", Column::texts(rows.clone().map(|(output, _)| &*output.name))),
            ("value", Column::texts(tallies().map(|it| &*it.value))),
            ("seen", Column::wholes(tallies().map(|it| Some(it.seen)))),
            ("expected", Column::floats(tallies().map(|it| Some(it.expected)))),
            ("low", Column::wholes(tallies().map(|it| Some(it.usual.0)))),
            ("high", Column::wholes(tallies().map(|it| Some(it.usual.1)))),
            ("p_value", Column::floats(rows.clone().map(|(output, _)| Some(output.p_value)))),
        ])
    }
}
