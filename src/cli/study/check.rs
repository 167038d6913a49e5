//! `oddsmith check`.

use std::path::PathBuf;

use clap::Args;

use crate::analysis::{self, Analysis};
use crate::answer;
use crate::base::words::{counted, printable};
use crate::base::{Error, Result};
use crate::cli::options::{Format, Rolling};
use crate::cli::{Status, console, progress};
use crate::study::{Judgement, Verdict};
use crate::sweep::engines::Run;
use crate::sweep::{Method, Options};

/// Test the balance targets of analyses, and fail if one is missed
#[derive(Args)]
#[command(after_help = "Example:\n  oddsmith check dba/intelligence")]
pub struct Arguments {
    /// Files, folders or built-in names [default: those under ./analyses, or else the built-in ones]
    #[arg(value_name = "ANALYSIS")]
    analyses: Vec<PathBuf>,
    /// How to write the verdicts
    #[arg(long, value_name = "F", value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    rolling: Rolling,
}

impl Arguments {
    /// One broken analysis does not stop the others.
    pub fn run(&self) -> Result<Status> {
        if self.format == Format::Parquet {
            return Err(Error::input("Parquet cannot be printed")
                .help("`oddsmith run` writes the verdicts as `targets.parquet`"));
        }
        Run::new(&self.rolling.over(Options::default())?)?;
        let mut status = Status::Done;
        let mut report = |error: Error, name: &str| {
            status = status.max(Status::reporting(
                &error.note(format!("the analysis `{name}` was not checked")),
            ));
        };
        let mut analyses = Vec::new();
        for located in analysis::find(&self.analyses)? {
            match located.read() {
                Ok(read) if read.studies.check.targets.is_empty() => {
                    console::note(format!("{}: no targets", read.name))
                }
                Ok(read) => analyses.push(read),
                Err(error) => report(error, &located.name),
            }
        }
        let cells = analyses.iter().map(|analysis| analysis.studies.check.cells()).sum();
        let mut checked = Vec::new();
        for analysis in &analyses {
            match self.check_one(analysis, cells) {
                Ok(found) => checked.push((&*analysis.name, &analysis.studies.check, found)),
                Err(error) => report(error, &analysis.name),
            }
        }
        if checked.is_empty() {
            let nothing = Error::input("there is no target to check").help(
                "add a `[[target]]` with a `measure` and `between = [0.4, 0.6]` to an analysis",
            );
            return if status == Status::Done { Err(nothing) } else { Ok(status) };
        }
        if let Some(format) = self.format.for_file() {
            let rows: Vec<_> =
                checked.iter().map(|(name, check, found)| (*name, *check, &found[..])).collect();
            console::print_with(|out| answer::check_table(&rows).write(format, out))?;
        }
        let targets =
            checked.iter().flat_map(|(.., found)| found.chunk_by(|a, b| a.target == b.target));
        let verdicts: Vec<Verdict> =
            targets.filter_map(|cells| cells.iter().map(|cell| cell.verdict).max()).collect();
        console::note(summary(&verdicts));
        Ok(status.max(if verdicts.contains(&Verdict::Missed) {
            Status::TargetMissed
        } else {
            Status::Done
        }))
    }

    fn check_one(&self, analysis: &Analysis, all_cells: usize) -> Result<Vec<Judgement>> {
        let (studies, mut options) = (&analysis.studies, analysis::for_studies(&analysis.options));
        if !studies.has_method {
            options.method = Method::Auto;
        }
        let options = self.rolling.over(options)?;
        let found = progress::showing(&analysis.name, &options, |options| {
            studies.check.run_among(all_cells, options)
        })?;
        let answer = studies.verdicts(&found, &options, &analysis.name);
        if self.format == Format::Table {
            console::print(&format!("{}\n{}", printable(&analysis.name), answer.text))?;
        }
        answer.notes.iter().for_each(console::note);
        Ok(found)
    }
}

fn summary(verdicts: &[Verdict]) -> String {
    let kinds = [
        (Verdict::Met, "met"),
        (Verdict::Missed, "missed"),
        (Verdict::TooClose, "too close to call (warning: try more `--trials`)"),
        (Verdict::NoValue, "without a value (warning)"),
    ];
    let counts = kinds.into_iter().filter_map(|(kind, name)| {
        let count = verdicts.iter().filter(|verdict| **verdict == kind).count();
        (count > 0).then(|| format!("{count} {name}"))
    });
    format!("{}: {}", counted(verdicts.len(), "target"), counts.collect::<Vec<_>>().join(", "))
}
