//! `oddsmith matchups` and `oddsmith balance`.

use clap::{Args, ValueEnum};
use oddsmith_model::studies::{BalanceRequest, MatchupsRequest};
use oddsmith_model::{Literal, Result};

use super::answering::Answering;
use crate::cli::status::Status;

/// Rank a roster: every choice against every other
#[derive(Args)]
#[command(
    after_help = "Example:\n  oddsmith matchups cookbook/skirmish ours=all theirs=all \\\n    --measure 'chance(result == \"win\") + chance(result == \"draw\") / 2'"
)]
pub struct Matchups {
    /// The first side's share, from 0 to 1, such as 'chance(result == "win")'
    #[arg(long, value_name = "[NAME=]EXPR", allow_hyphen_values = true)]
    measure: String,
    /// Which table to print
    #[arg(long, value_name = "T", value_enum, default_value = "ranking")]
    table: Printed,
    #[command(flatten)]
    answering: Answering,
}

/// In the order of the study's tables.
#[derive(Clone, Copy, ValueEnum)]
enum Printed {
    /// Each choice's score, best first
    Ranking,
    /// Each pairing
    Matrix,
}

impl Matchups {
    pub fn run(&self) -> Result<Status> {
        let (mut request, mut study) = (self.answering.request(&[])?, MatchupsRequest::default());
        study.measure = Some(self.measure.clone());
        request.matchups.push(study);
        self.answering.run("matchups", &request, self.table as usize)
    }
}

/// Find fair costs: the values of a table's column that bring every score nearest to 50%
#[derive(Args)]
#[command(
    after_help = "Example:\n  oddsmith balance cookbook/skirmish ours=all theirs=all --adjust units.Cost --keep Spearman \\\n    --measure 'chance(result == \"win\") + chance(result == \"draw\") / 2'"
)]
pub struct Balance {
    /// The first side's share, from 0 to 1, such as 'chance(result == "win")'
    #[arg(long, value_name = "[NAME=]EXPR", allow_hyphen_values = true)]
    measure: String,
    /// The column to change, such as units.Cost
    #[arg(long, value_name = "TABLE.COLUMN")]
    adjust: String,
    /// A row that keeps its value, and so sets the scale; may be repeated
    #[arg(long, value_name = "ROW")]
    keep: Vec<String>,
    /// Make the new values multiples of this [default: no more decimals than they have now]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    step: Option<String>,
    /// The values to try [default: up to four times the highest now]
    #[arg(long, value_name = "LOW..HIGH", allow_hyphen_values = true)]
    range: Option<String>,
    /// How near to 50% counts as fair [default: 5%]
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    within: Option<String>,
    #[command(flatten)]
    answering: Answering,
}

impl Balance {
    pub fn run(&self) -> Result<Status> {
        let (mut request, mut study) = (self.answering.request(&[])?, BalanceRequest::default());
        (study.measure, study.adjust) = (Some(self.measure.clone()), Some(self.adjust.clone()));
        study.keep = self.keep.iter().cloned().map(Literal::Text).collect();
        study.range.clone_from(&self.range);
        [study.step, study.within] =
            [&self.step, &self.within].map(|it| it.clone().map(Literal::Text));
        request.balance.push(study);
        self.answering.run("balance", &request, 0)
    }
}
