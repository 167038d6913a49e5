//! How a sweep is run.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use crate::base::{Error, Number, Result, limits, words};
use crate::kernel::InstructionSet;
use crate::stats::View;

/// How to find the odds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Method {
    /// Roll every trial
    #[default]
    Simulate,
    /// Solve exactly, and stop at a cell that is too large for that
    Exact,
    /// Simulate, solve where that is affordable, and test one against the other
    Both,
    /// Solve where that is affordable, and else simulate
    Auto,
}

/// How much to simulate in each cell.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Effort {
    /// So many trials.
    Trials(u64),
    /// Until each probability's interval reaches no further than this from it.
    Precision(f64),
}

/// How a sweep is run. Start from [`Options::default`], and set the fields that should differ.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// By default, [`Method::Simulate`].
    pub method: Method,
    /// By default, a million trials.
    pub effort: Effort,
    /// By default, 1.
    pub seed: u64,
    /// By default, one for each core. It never changes a result.
    pub threads: Option<usize>,
    /// By default, [`InstructionSet::from_environment`]. It never changes a result.
    pub instruction_set: Option<InstructionSet>,
    /// By default, [`View::Exactly`].
    pub view: View,
    pub(crate) progress: Option<Arc<Progress>>,
}

/// How far a run has come, for another thread to show. The unit is a trial, or a cell's worth of them.
#[derive(Debug, Default)]
pub struct Progress {
    pub done: AtomicU64,
    pub total: AtomicU64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::Simulate,
            effort: Effort::Trials(1_000_000),
            seed: 1,
            threads: None,
            instruction_set: None,
            view: View::Exactly,
            progress: None,
        }
    }
}

impl Effort {
    /// Reads a number of trials: `5000`, `1e7`, `10M`, `2.5k` or `10_000_000`.
    pub(crate) fn parse_trials(text: &str) -> Result<Self> {
        let digits = text.trim().replace('_', "");
        let suffixes = [("k", 3), ("K", 3), ("M", 6), ("G", 9), ("B", 9)];
        let with_suffix = suffixes
            .into_iter()
            .find_map(|(suffix, zeros)| Some((digits.strip_suffix(suffix)?, Some(zeros))));
        let with_exponent =
            digits.split_once(['e', 'E']).map(|(number, zeros)| (number, zeros.parse().ok()));
        let (number, zeros) = with_suffix.or(with_exponent).unwrap_or((&digits, Some(0)));
        let trials = || {
            Number::parse(number)
                .filter(|_| !number.ends_with('%'))?
                .times(Number::whole(10_i64.checked_pow(zeros?)?))?
                .to_whole()
        };
        let trials = trials().and_then(|trials| u64::try_from(trials).ok());
        Self::Trials(trials.unwrap_or(0)).checked().map_err(|_| bad_trials(text))
    }

    /// Reads a precision: `0.001` or `0.1%`.
    pub(crate) fn parse_precision(text: &str) -> Result<Self> {
        let precision =
            Number::parse(text.trim()).map(Number::to_f64).or_else(|| text.trim().parse().ok());
        Self::Precision(precision.unwrap_or(0.0)).checked().map_err(|_| bad_precision(text))
    }

    pub(super) fn checked(self) -> Result<Self> {
        match self {
            Self::Trials(trials) if !(1..=limits::TRIALS).contains(&trials) => {
                Err(bad_trials(&trials.to_string()))
            }
            Self::Precision(precision) if !(FINEST_PRECISION..=0.5).contains(&precision) => {
                Err(bad_precision(&precision.to_string()))
            }
            _ => Ok(self),
        }
    }

    /// The most trials that a cell may get. A precision may take four times what an even chance needs.
    pub(crate) fn most_trials(self) -> u64 {
        match self {
            Self::Trials(trials) => trials,
            Self::Precision(precision) => {
                ((4.0 / (precision * precision)) as u64).max(1 << 30).next_power_of_two()
            }
        }
    }
}

const FINEST_PRECISION: f64 = 1e-6;

fn bad_trials(text: &str) -> Error {
    Error::input(format!("`{text}` is no number of trials")).help(format!(
        "give a whole number from 1 to {}, such as `50000`, `1e7` or `10M`",
        words::thousands(limits::TRIALS)
    ))
}

fn bad_precision(text: &str) -> Error {
    Error::input(format!("`{text}` is no precision"))
        .help("give a share from 0.0001% to 50%, such as `0.001` or `0.1%`")
}
