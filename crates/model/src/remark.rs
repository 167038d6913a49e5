//! What was noticed in a rule, sheet or analysis that is read all the same.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::source::Span;
use crate::words;

/// A guess that had to be made, or a part that was passed over, with its place.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Remark {
    pub topic: Topic,
    /// As in `attack.rule:12`, `units.csv, row 3, column B`, or just a file's name.
    pub place: String,
    /// It starts in lower case, and has no full stop.
    pub message: String,
}

/// What a remark is about. Programs get it as the note's code, so none may be renamed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    DiceSpelling,
    IndependentDraws,
    LostTitle,
    GuessedEncoding,
    GuessedHeading,
    UnclearNumber,
    UnclearRow,
    LetterCase,
    ReadAsTruth,
    SkippedColumn,
    SkippedRow,
    UnreadCell,
    SharedAim,
    RolledOptions,
    IdleHabit,
}

impl Remark {
    pub fn at(span: &Span, topic: Topic, message: impl Into<String>) -> Self {
        Self::on_file(&format!("{span:?}"), topic, message)
    }

    pub fn on_file(name: &str, topic: Topic, message: impl Into<String>) -> Self {
        Self { topic, place: words::printable(name), message: words::printable(&message.into()) }
    }

    /// Adds those that are new. A function is checked once for each call, and a sheet may serve twice.
    pub fn add_new(known: &mut Vec<Self>, more: impl IntoIterator<Item = Self>) {
        for remark in more {
            if !known.contains(&remark) {
                known.push(remark);
            }
        }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)
    }
}
