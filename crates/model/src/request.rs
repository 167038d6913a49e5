//! What is asked: the one form that flags, analyses and JSON all take.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::chart_spec::ChartRequest;
use crate::distribution::View;
use crate::literal::Literal;
use crate::outline::RequestText;
use crate::play::Play;
use crate::settings::{Fractions, Method};
use crate::studies::{
    BalanceRequest, CompareRequest, MatchupsRequest, PlaytestRequest, PolicyRequest,
    SensitivityRequest, TargetRequest, TuneRequest,
};

/// A rule, the values to try, and the questions to put to it. Its fields are the keys of an analysis.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Request {
    /// The heading of the report.
    pub title: Option<String>,
    /// Text to stand under the heading.
    pub description: Option<String>,
    /// What the sweep shows, with figures in braces, as in `"Rome wins {wins at bonus=2} of battles."`.
    pub answer: Option<String>,
    /// A rule file, or a built-in rule such as `dba/intelligence`.
    pub rule: Option<String>,
    /// The trials in each cell, such as `50000` or `"10M"`. A million by default.
    pub trials: Option<Literal>,
    /// In place of `trials`: roll until each probability is within so much, such as `"0.1%"`.
    pub precision: Option<Literal>,
    /// The seed of the dice. 1 by default.
    pub seed: Option<u64>,
    /// How to find the odds: by default `simulate`, or `auto` if the sweep itself is not run.
    pub method: Option<Method>,
    /// Whether the tables give each number's own chance, or that of reaching it.
    pub view: Option<View>,
    /// When to give exact results as fractions too. By default, unless that takes long.
    pub fractions: Option<Fractions>,
    /// How the player of a rule with choices makes them. By default, `best`.
    pub play: Option<Play>,
    /// The same for the opponent.
    pub opponent: Option<Play>,
    /// The outputs to record. All by default.
    pub outputs: Option<Vec<String>>,
    /// A spreadsheet of named rows of parameter values, such as `armies.csv` or `stats.xlsx#Armies`.
    pub cases: Option<PathBuf>,
    /// Parameters, each with a value, a list of values, or a spelling such as `"0..8"` or `"all"`.
    #[serde(with = "crate::entries")]
    #[cfg_attr(feature = "schemars", schemars(with = "crate::entries::Schema<Literal>"))]
    pub sweep: Vec<(String, Literal)>,
    /// Names, each with a formula such as `chance(hit)`.
    #[serde(with = "crate::entries")]
    #[cfg_attr(feature = "schemars", schemars(with = "crate::entries::Schema<String>"))]
    pub measures: Vec<(String, String)>,
    /// The charts of the sweep. Without any, fitting ones are chosen.
    pub chart: Vec<ChartRequest>,
    /// Studies of what a change does.
    pub compare: Vec<CompareRequest>,
    /// Studies of which parameters move a measure.
    pub sensitivity: Vec<SensitivityRequest>,
    /// Searches for the settings that come nearest to a target.
    pub tune: Vec<TuneRequest>,
    /// Rankings of the choices of two sides.
    pub matchups: Vec<MatchupsRequest>,
    /// Searches for the fair values of a table's column, such as costs.
    pub balance: Vec<BalanceRequest>,
    /// Tests of logs of real play against the rule.
    pub playtest: Vec<PlaytestRequest>,
    /// Listings of the best option in each situation.
    pub policy: Vec<PolicyRequest>,
    /// Bounds that a measure should keep in every cell.
    pub target: Vec<TargetRequest>,
    /// Paths, each with the text of a rule or CSV sheet, or a workbook in Base64. They are looked in before the disk.
    #[serde(with = "crate::entries")]
    #[cfg_attr(feature = "schemars", schemars(with = "crate::entries::Schema<String>"))]
    pub files: Vec<(String, String)>,
    /// In place of `rule`: one expression, such as `4d6kh3 + bonus`, recorded as the output `result`.
    pub roll: Option<String>,
    /// More expressions to set beside `roll`. They become the values of a parameter `roll`.
    pub beside: Vec<String>,
    /// The table top in whose notation `roll` is written. By default, it is in the rule language.
    pub dialect: Option<Dialect>,
    /// Run just this part. By default, everything.
    pub only: Option<Part>,
    /// What the table of targets calls the request. By default, its rule's name.
    pub name: Option<String>,
    /// The text that it was read from, if any, in which errors are marked.
    #[doc(hidden)]
    #[serde(skip)]
    pub text: Option<Arc<RequestText>>,
}

/// One part of a [`Request`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Part {
    /// Every cell's distributions and measures
    Sweep,
    /// The entries under `compare`, `sensitivity`, `tune`, `matchups`, `balance`, `playtest` and `policy`
    Studies,
    /// The entries under `target`
    Targets,
}

/// A virtual table top's dice notation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Dialect {
    /// Roll20, as in 5d6>4f1
    Roll20,
    /// Foundry Virtual Tabletop, as in 6d10x>=9cs>=8
    Foundry,
}

impl fmt::Display for Dialect {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Roll20 => "Roll20",
            Self::Foundry => "Foundry",
        })
    }
}

impl Request {
    /// One cell of a rule, at its defaults.
    pub fn new(rule: &str) -> Self {
        Self { rule: Some(rule.to_owned()), ..Self::default() }
    }

    /// Adds a parameter's values to `sweep`.
    #[must_use]
    pub fn vary(mut self, parameter: &str, values: impl Into<Literal>) -> Self {
        self.sweep.push((parameter.to_owned(), values.into()));
        self
    }

    /// Adds to `measures`.
    #[must_use]
    pub fn measure(mut self, name: &str, formula: &str) -> Self {
        self.measures.push((name.to_owned(), formula.to_owned()));
        self
    }

    /// Adds to `files`.
    #[must_use]
    pub fn file(mut self, path: &str, text: &str) -> Self {
        self.files.push((path.to_owned(), text.to_owned()));
        self
    }

    /// Adds the bytes of an `.xlsx` or `.ods` file to `files`.
    #[must_use]
    pub fn workbook(self, path: &str, bytes: &[u8]) -> Self {
        self.file(path, &BASE64_STANDARD.encode(bytes))
    }
}

/// The workbook that a text among a request's `files` stands for, if it does.
pub fn workbook_bytes(text: &str) -> Option<Vec<u8>> {
    // This is how every ZIP archive starts. Tools break Base64 into lines.
    let letters = text.starts_with("UEsDB").then(|| text.split_whitespace().collect::<String>())?;
    BASE64_STANDARD.decode(letters).ok()
}
