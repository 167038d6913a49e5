//! `oddsmith playtest`.

use clap::Args;
use oddsmith_model::studies::PlaytestRequest;
use oddsmith_model::{Error, Result};

use super::answering::Answering;
use crate::cli::status::Status;

/// Check a log of real rolls or games against the rule
#[derive(Args)]
#[command(
    override_usage = "oddsmith playtest [OPTIONS] <RULE> <LOG> [NAME=VALUE]...",
    mut_arg("settings", |it| it.value_names(["LOG] [NAME=VALUE"]).help(
        "The log: a CSV file or workbook with a row for each roll, and columns named like the rule's \
         parameters and outputs. Then the values that were played where it has no column, as in bonus=2"
    )),
    after_help = "Example:\n  oddsmith playtest dba/intelligence log.csv territory=border"
)]
pub struct Arguments {
    #[command(flatten)]
    answering: Answering,
}

impl Arguments {
    pub fn run(mut self) -> Result<Status> {
        let mut study = PlaytestRequest::default();
        let log = self
            .answering
            .cells
            .take_others(|word| !word.contains('=') || std::path::Path::new(word).is_file());
        let [log] = &log[..] else {
            let message = if log.is_empty() {
                "no log is named".into()
            } else {
                format!("`{}` sets no value", log[1])
            };
            return Err(Error::input(message).help(
                "name one log after the rule, as in `oddsmith playtest dba/intelligence log.csv`",
            ));
        };
        study.log = Some(log.into());
        let mut request = self.answering.request(&[])?;
        request.playtest.push(study);
        self.answering.run("playtest", &request, 0)
    }
}
