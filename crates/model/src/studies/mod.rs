//! Each study's question, its answer, and the tables of that.

mod aim;
mod balance;
mod check;
mod compare;
mod difference;
mod matchups;
mod playtest;
mod policy;
mod sensitivity;
mod tune;

use serde::{Deserialize, Serialize};

use crate::design::Design;
use crate::note::Note;
use crate::settings::RunSettings;
use crate::table::Table;
pub use aim::{Aim, rounding};
pub use balance::*;
pub use check::*;
pub use compare::*;
pub use difference::Difference;
pub use matchups::*;
pub use playtest::*;
pub use policy::*;
pub use sensitivity::*;
pub use tune::*;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Compare(CompareAnswer),
    Sensitivity(SensitivityAnswer),
    Tune(TuneAnswer),
    Check(CheckAnswer),
    Matchups(MatchupsAnswer),
    Balance(BalanceAnswer),
    Playtest(PlaytestAnswer),
    Policy(PolicyAnswer),
}

impl Answer {
    /// The cells and measures behind it. Each target has its own.
    pub fn design(&self) -> Option<&Design> {
        match self {
            Self::Compare(CompareAnswer { design, .. })
            | Self::Sensitivity(SensitivityAnswer { design, .. })
            | Self::Tune(TuneAnswer { design, .. })
            | Self::Matchups(MatchupsAnswer { design, .. })
            | Self::Balance(BalanceAnswer { design, .. })
            | Self::Policy(PolicyAnswer { design, .. })
            | Self::Playtest(PlaytestAnswer { design, .. }) => Some(design),
            Self::Check(_) => None,
        }
    }
}

/// An answer with how it was found.
#[derive(Debug, Serialize, Deserialize)]
pub struct Found<T = Answer> {
    pub answer: T,
    pub settings: RunSettings,
    #[serde(with = "crate::as_text")]
    pub trials: u128,
    /// What was left out.
    pub notes: Vec<Note>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct StudyResults {
    /// The name of its files. It holds only letters, digits, `_` and `-`.
    pub name: String,
    /// Without one, a fitting one is made.
    pub title: Option<String>,
    pub found: Found,
}

impl<T> Found<T> {
    pub fn map(self, wrap: fn(T) -> Answer) -> Found {
        Found {
            answer: wrap(self.answer),
            settings: self.settings,
            trials: self.trials,
            notes: self.notes,
        }
    }
}

impl StudyResults {
    /// Its tables by the names of their files, the main one first.
    pub fn tables(&self) -> Vec<(String, Table)> {
        let name = self.name.clone();
        match &self.found.answer {
            Answer::Compare(answer) => vec![(name, answer.table())],
            Answer::Sensitivity(answer) if answer.indices.is_empty() => {
                vec![(name, answer.steps_table())]
            }
            Answer::Sensitivity(answer) => {
                vec![(name, answer.steps_table()), (sobol_name(&self.name), answer.sobol_table())]
            }
            Answer::Tune(answer) => vec![(name, answer.table())],
            Answer::Check(answer) => vec![(name, targets_table(std::slice::from_ref(answer)))],
            Answer::Matchups(answer) => {
                vec![
                    (name, answer.ranking_table()),
                    (matrix_name(&self.name), answer.matrix_table()),
                ]
            }
            Answer::Balance(answer) => vec![(name, answer.table())],
            Answer::Policy(answer) => vec![(name, answer.table())],
            Answer::Playtest(answer) => vec![(name, answer.table())],
        }
    }

    /// The name and the text of a file that it has made besides its tables.
    pub fn file(&self) -> Option<(String, &str)> {
        let Answer::Balance(BalanceAnswer { revised, .. }) = &self.found.answer else {
            return None;
        };
        Some((file_name(&self.name, &revised.ending), &revised.text))
    }
}

/// The name of a sensitivity study's second table.
pub fn sobol_name(study: &str) -> String {
    format!("{study}-sobol")
}
