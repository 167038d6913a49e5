//! The settings of a run that bear on its results.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::distribution::View;
use crate::error::{Error, Result};
use crate::literal::Literal;
use crate::number::Number;
use crate::{limits, words};

/// How to find the odds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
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

/// When to give exact results as fractions too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Fractions {
    /// Unless they would take more than a moment
    #[default]
    Auto,
    /// Even if they take some seconds for each cell
    Always,
    /// Give decimals only, which is fastest
    Never,
}

/// How much to simulate in each cell.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Effort {
    /// So many trials.
    Trials(u64),
    /// Until each probability's interval reaches no further than this from it.
    Precision(f64),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct RunSettings {
    pub method: Method,
    pub effort: Effort,
    #[serde(with = "crate::as_text")]
    pub seed: u64,
    /// How distributions are shown, and so which chances a precision applies to.
    pub view: View,
    pub fractions: Fractions,
}

impl Default for RunSettings {
    fn default() -> Self {
        Self {
            method: Method::Simulate,
            effort: Effort::Trials(1_000_000),
            seed: 1,
            view: View::Exactly,
            fractions: Fractions::Auto,
        }
    }
}

/// For the crates of this workspace.
#[doc(hidden)]
impl Effort {
    pub fn of_trials(given: &Literal) -> Result<Self> {
        let trials = match given {
            Literal::Text(text) => Self::parse_trials(text),
            _ => given.number().and_then(Number::to_whole),
        };
        let trials = trials.and_then(|trials| u64::try_from(trials).ok());
        Self::Trials(trials.unwrap_or(0)).checked().map_err(|_| bad_trials(given))
    }

    /// Reads `5000`, `1e7`, `10M`, `2.5k` or `10_000_000`.
    fn parse_trials(text: &str) -> Option<i64> {
        let digits = text.trim().replace('_', "");
        let suffixes = [("k", 3), ("K", 3), ("M", 6), ("G", 9), ("B", 9)];
        let with_suffix = suffixes
            .into_iter()
            .find_map(|(suffix, zeros)| Some((digits.strip_suffix(suffix)?, Some(zeros))));
        let with_exponent =
            digits.split_once(['e', 'E']).map(|(number, zeros)| (number, zeros.parse().ok()));
        let (number, zeros) = with_suffix.or(with_exponent).unwrap_or((&digits, Some(0)));
        let number = Number::parse(number).filter(|_| !number.ends_with('%'))?;
        number.times(Number::whole(10_i64.checked_pow(zeros?)?))?.to_whole()
    }

    pub fn of_precision(given: &Literal) -> Result<Self> {
        Self::Precision(given.to_f64().unwrap_or(0.0)).checked().map_err(|_| bad_precision(given))
    }

    pub fn precision(self) -> Option<f64> {
        if let Self::Precision(precision) = self { Some(precision) } else { None }
    }

    /// The trials that it comes to. For a precision, those that an even chance needs.
    pub fn usual_trials(self) -> u64 {
        self.precision().map_or(self.most_trials(), |precision| precision.powi(-2).ceil() as u64)
    }

    pub fn checked(self) -> Result<Self> {
        match self {
            Self::Trials(trials) if !(1..=limits::TRIALS).contains(&trials) => {
                Err(bad_trials(trials))
            }
            Self::Precision(precision) if !(FINEST_PRECISION..=0.5).contains(&precision) => {
                Err(bad_precision(precision))
            }
            _ => Ok(self),
        }
    }

    /// The most trials that a cell may get. A precision may take four times what an even chance needs.
    pub fn most_trials(self) -> u64 {
        match self {
            Self::Trials(trials) => trials,
            Self::Precision(precision) => {
                ((4.0 / (precision * precision)) as u64).max(1 << 30).next_power_of_two()
            }
        }
    }
}

const FINEST_PRECISION: f64 = 1e-6;

fn bad_trials(text: impl Display) -> Error {
    Error::input(format!("`{text}` is no number of trials")).help(format!(
        "give a whole number from 1 to {}, such as `50000`, `1e7` or `10M`",
        words::thousands(limits::TRIALS)
    ))
}

fn bad_precision(text: impl Display) -> Error {
    Error::input(format!("`{text}` is no precision"))
        .help("give a share from 0.0001% to 50%, such as `0.001` or `0.1%`")
}
