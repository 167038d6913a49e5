//! What a reader must know to read results rightly. Each note has a code, data, and a sentence.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::distribution::View;
use crate::estimate::Estimate;
use crate::parameter::Role;
use crate::remark::Remark;
use crate::words::{counted, keyword, thousands};

/// What stands for the value of a parameter that has several.
pub const SWEPT: &str = "swept";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum Note {
    Remark(Remark),
    Conditional { subject: String, condition: String },
    Cumulative { view: View },
    RestsOn { role: Role, values: Vec<(String, Option<String>)> },
    Skipped { cells: usize, reason: String },
    OnlySimulated { cells: SomeCells },
    Imprecise { trials: u64, cells: SomeCells },
    UnsettledMean { subject: String, cells: SomeCells },
    CostlyFractions { cells: SomeCells },
    EndlessFractions { cells: SomeCells },
    CutOff { output: String, cells: SomeCells },
    Unproved { subject: String },
    RareValues { subject: String },
    RareFault { fault: String },
    EnginesAgree { tests: usize },
    OutputLeftOut { output: String },
    ListLeftOut { output: String },
    NoOtherValue { parameter: String },
    StepRefused { parameter: String, value: String, reason: String },
    IdleKnobs { cells: usize },
    WidestSampled { cells: usize },
    NoExchangeRates { unit: String },
    JumpsSpread { unit: String },
    SobolIncomplete { missing: usize, cells: usize },
    SobolFlat,
    SobolNoisy,
    FreshDice,
    TargetBeyondChance,
    SearchSkipped { cells: usize },
    SearchUndecided { cells: usize },
    TargetSkipped { cells: usize, claim: String },
    NoShares,
    IdleRow { row: String, column: String },
    ShareOf { first: String, second: String, is_reversed: bool },
    NotWritten { settings: String },
    NotLogged { values: Vec<(String, String)> },
    OddsUnknown { output: String, rows: usize },
    RemoteSituations,
}

impl Note {
    /// What must be said of these figures, once for each name.
    pub fn on_figures<'a>(figures: impl Iterator<Item = (&'a str, &'a Estimate)>) -> Vec<Self> {
        let mut notes = Vec::new();
        for (name, estimate) in figures {
            let note = match estimate {
                _ if estimate.is_doubtful() => Self::RareValues { subject: name.into() },
                Estimate { value: None, bounds: Some(_), .. } => {
                    Self::Unproved { subject: name.into() }
                }
                _ => continue,
            };
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
        notes
    }

    /// What programs tell it by.
    pub fn code(&self) -> String {
        match self {
            Self::Remark(remark) => keyword(&remark.topic),
            _ => serde_json::json!(self)["code"].as_str().unwrap_or_default().to_owned(),
        }
    }
}

/// So many of a sweep's cells, and the settings of the first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SomeCells {
    pub count: usize,
    pub of: usize,
    pub first: String,
}

impl fmt::Display for SomeCells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, all) = (thousands(self.count), counted(self.of, "cell"));
        match self.of {
            1 => f.write_str("the one cell"),
            _ => write!(f, "{count} of {all}, the first being {}", self.first),
        }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells_of = |count: &usize| counted(*count, "cell");
        f.write_str(&match self {
            Self::Remark(remark) => remark.to_string(),
            Self::Conditional { subject, condition } => format!("`{subject}` covers the trials in which {condition}"),
            Self::Cumulative { view } => {
                let bound = if *view == View::AtMost { "most" } else { "least" };
                format!("Each number's probability is that of at {bound} that number")
            }
            Self::RestsOn { role, values } => {
                let heading = if *role == Role::Reading { "Readings" } else { "Assumed, not given by the game's text" };
                let values = values.iter().map(|(name, value)| format!("{name}={}", value.as_deref().unwrap_or(SWEPT)));
                format!("{heading}: {}", values.collect::<Vec<_>>().join(", "))
            }
            Self::Skipped { cells, reason } => format!("Skipped {}: {reason}", cells_of(cells)),
            Self::OnlySimulated { cells } => format!("Too large to solve exactly, and only simulated: {cells}"),
            Self::Imprecise { trials, cells } => format!("The precision was not reached within {} trials, as a conditional value is too rare: {cells}", thousands(*trials)),
            Self::UnsettledMean { subject, cells } => format!("The exact mean of `{subject}` is left empty, as it had not settled when the solver stopped, which an infinite mean never does: {cells}"),
            Self::CostlyFractions { cells } => format!("Some exact results are given as decimals only, as their fractions would take too long: {cells}"),
            Self::EndlessFractions { cells } => format!("Some exact chances or means have no fraction, as they are endless sums for which the solver found none: {cells}"),
            Self::CutOff { output, cells } => format!("Warning: `{output}` has too many values to list. Only the first have exact chances, so these add up to less than 100%: {cells}"),
            Self::Unproved { subject } => format!("`{subject}` is left empty in places, as the solver could only bound it: see `exact_low` and `exact_high`, or simulate it"),
            Self::RareValues { subject } => format!("Warning: the interval of `{subject}` may be too narrow, as values that were seldom or never rolled could move it further. Solve it exactly, or roll more trials"),
            Self::RareFault { fault } => format!("Warning: no simulated trial went wrong, but the solver found a rare one that does: {fault}"),
            Self::EnginesAgree { tests } => format!("Simulated and exact odds agree ({} tested)", counted(*tests, "distribution")),
            Self::OutputLeftOut { output } => format!("Left out `{output}`, which the two rules do not record alike"),
            Self::ListLeftOut { output } => format!("Left out `{output}`, which is a list: compare a measure of it, such as `mean(len({output}))`"),
            Self::NoOtherValue { parameter } => format!("Left out `{parameter}`, which has no other value to try"),
            Self::StepRefused { parameter, value, reason } => format!("Left out {parameter}={value}: {reason}"),
            Self::IdleKnobs { cells } => format!("Left out {} of the table, which the rule does not read at the baseline", counted(*cells, "number")),
            Self::WidestSampled { cells } => format!("The widest effects were sought in a sample of {cells} cells"),
            Self::NoExchangeRates { unit } => format!("No exchange rates: `{unit}` does not move the measure"),
            Self::JumpsSpread { unit } => format!("`{unit}` moves the measure in jumps. The exchange rates spread each jump over the values that lead up to it"),
            Self::SobolIncomplete { missing, cells } => format!("No Sobol indices: they need a value in every cell, and {} of {} are skipped or have none", thousands(*missing), thousands(*cells)),
            Self::SobolFlat => "No Sobol indices: the measure is the same in every cell".into(),
            Self::SobolNoisy => "The Sobol indices are partly noise, as the cells differ little: roll more trials".into(),
            Self::FreshDice => "The order is the search's; the figures are from fresh dice, so close ones may look out of order".into(),
            Self::TargetBeyondChance => "A chance runs from 0 to 1: for per cent, write the target as in `50%`".into(),
            Self::SearchSkipped { cells } => format!("Skipped {} that the rule does not allow, or where a measure has no value", cells_of(cells)),
            Self::SearchUndecided { cells } => format!("Warning: the search gave up {} that could not yet be told from the best, and may be better. Solve the rule exactly, or allow the search more cells, which buys it more trials too", cells_of(cells)),
            Self::NoShares => "No shares: what perfect players field can be found only if every pairing has a score".into(),
            Self::IdleRow { row, column } => format!("{row} is left as it is, as its `{column}` changes no score"),
            Self::ShareOf { first, second, is_reversed: false } => format!("The measure is taken to be the share of `{first}`, against `{second}`"),
            Self::ShareOf { first, second, .. } => format!("Warning: the measure is taken to be the share of `{first}`, as that was named first, though the rule declares `{second}` first. If it is that of `{second}`, all this is upside down: name `{second}` first"),
            Self::NotWritten { settings } => format!("These values hold only with {settings}, which the new table does not have"),
            Self::NotLogged { values } => {
                let values = values.iter().map(|(name, value)| format!("{name}={value}"));
                format!("Not in the log, and taken to be: {}", values.collect::<Vec<_>>().join(", "))
            }
            Self::OddsUnknown { output, rows } => format!("Left out `{output}` in {}, where the rule's own odds of it are not known well enough. Simulate more trials", counted(*rows, "row")),
            Self::RemoteSituations => "The game has more situations than are listed, but no play gets to them often enough to matter".into(),
            Self::TargetSkipped { cells, claim } => format!("Skipped {} that the rule does not allow: {claim}", cells_of(cells)),
        })
    }
}
