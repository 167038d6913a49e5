//! `oddsmith run`.

use std::path::PathBuf;

use clap::Args;

use super::options::{Format, Rolling};
use super::{Status, console, progress};
use crate::analysis::{self, Located};
use crate::base::{Result, words};
use crate::store::Folder;
use crate::sweep::engines::Run;
use crate::sweep::{Options, Results};

/// Run analyses, and write their tables and charts
#[derive(Args)]
#[command(after_help = "Example:\n  oddsmith run dba/intelligence --trials 10M")]
pub struct Arguments {
    /// Files, folders or built-in names [default: those under ./analyses, or else the built-in ones]
    #[arg(value_name = "ANALYSIS")]
    analyses: Vec<PathBuf>,
    /// Where each analysis gets its folder
    #[arg(long, value_name = "DIR", default_value = "output")]
    out: PathBuf,
    /// Write the tables in this format, instead of as CSV and Parquet
    #[arg(long, value_name = "F")]
    format: Option<Format>,
    #[command(flatten)]
    rolling: Rolling,
}

impl Arguments {
    /// One broken analysis does not stop the others.
    pub fn run(&self) -> Result<Status> {
        // A wrong option is reported once, not for each analysis.
        Run::new(&self.rolling.over(Options::default())?)?;
        let analyses = analysis::find(&self.analyses)?;
        Folder::check_writable(&self.out)?;
        let (mut status, mut written, mut cells, mut trials, mut seconds) =
            (Status::Done, 0, 0, 0, 0.0);
        for located in &analyses {
            match self.run_one(located) {
                Ok(results) => {
                    (written, cells, trials, seconds) = (
                        written + 1,
                        cells + results.cells().count(),
                        trials + results.trials(),
                        seconds + results.seconds,
                    )
                }
                Err(error) => {
                    status = status.max(Status::reporting(
                        &error.note(format!("the analysis `{}` was not written", located.name)),
                    ))
                }
            }
        }
        if written > 0 {
            let count = if written < analyses.len() {
                format!("{written} of {}", analyses.len())
            } else {
                written.to_string()
            };
            console::note(format!(
                "{count} written to {}. {}",
                self.out.display(),
                console::work_done(cells, trials, seconds)
            ));
        }
        Ok(status)
    }

    fn run_one(&self, located: &Located) -> Result<Results> {
        let analysis = located.read()?;
        let options = self.rolling.over(analysis.options.clone())?;
        let folder = Folder::prepare(&self.out.join(&located.name))?;
        let results =
            progress::showing(&located.name, &options, |options| analysis.sweep.run(options))?;
        let agreement = results.cross_check()?;
        let command = console::command_line(
            ["run".to_owned(), located.argument()].into_iter().chain(self.rolling.words()),
        );
        let left_out = analysis::publish(
            &analysis,
            &results,
            &folder,
            &self.format.unwrap_or_default().for_folder(),
            command,
        )?;
        console::note(format!(
            "{}: {} ({})",
            folder.path().display(),
            analysis.title,
            words::counted(results.cells().count(), "cell")
        ));
        results
            .warnings()
            .into_iter()
            .chain(left_out)
            .chain(agreement)
            .for_each(|note| console::note(format!("  {note}")));
        Ok(results)
    }
}
