//! `oddsmith run`.

mod server;
mod watch;

use std::ffi::OsStr;
use std::path::PathBuf;

use clap::Args;

use super::options::{Format, Rolling};
use super::{Status, console, progress};
use crate::analysis::{self, Analysis, Located};
use crate::base::{Error, Result, words};
use crate::report::{INDEX_FILE, REPORT_FILE};
use crate::store::{self, Folder};
use crate::sweep::engines::Run;
use crate::sweep::{Options, Results};

/// Run analyses, and write their tables, charts and reports
#[derive(Args)]
#[command(
    after_help = "Examples:\n  oddsmith run dba/intelligence --trials 10M\n  oddsmith run --watch --open"
)]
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
    /// Run again whenever an analysis, a rule or a table is saved, and refresh the report
    #[arg(long)]
    watch: bool,
    /// Show the report in the web browser
    #[arg(long)]
    open: bool,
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
        if self.watch {
            return watch::forever(self, analyses);
        }
        let (mut status, mut written, mut cells, mut trials, mut seconds) =
            (Status::Done, 0, 0, 0, 0.0);
        for located in &analyses {
            match located.read().and_then(|analysis| self.run_one(located, &analysis)) {
                Ok(results) => {
                    (written, cells, trials, seconds) = (
                        written + 1,
                        cells + results.cells().count(),
                        trials + results.trials(),
                        seconds + results.seconds,
                    )
                }
                Err(error) => status = status.max(Status::reporting(&not_written(error, located))),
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
            let index = self.write_index()?.map(|_| self.out.join(INDEX_FILE));
            let page = index
                .filter(|_| analyses.len() > 1)
                .unwrap_or_else(|| self.out.join(&analyses[0].name).join(REPORT_FILE));
            console::note(format!("See {}", page.display()));
            if self.open {
                open(std::path::absolute(&page).unwrap_or(page).as_os_str());
            }
        }
        Ok(status)
    }

    /// The names of the reports that it lists, unless a file of the user's is in its place.
    fn write_index(&self) -> Result<Option<Vec<String>>> {
        let listed = store::write_index(&self.out)?;
        if listed.is_none() {
            console::note(format!(
                "There is no index, as oddsmith did not write `{}`; move that file to get one",
                self.out.join(INDEX_FILE).display()
            ));
        }
        Ok(listed)
    }

    fn run_one(&self, located: &Located, analysis: &Analysis) -> Result<Results> {
        let options = self.rolling.over(analysis.options.clone())?;
        let folder = Folder::prepare(&self.out.join(&located.name))?;
        let results =
            progress::showing(&located.name, &options, |options| analysis.sweep.run(options))?;
        let agreement = results.cross_check()?;
        let command = console::command_line(
            ["run".to_owned(), located.argument()].into_iter().chain(self.rolling.words()),
        );
        let left_out = analysis::publish(
            analysis,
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

fn not_written(error: Error, located: &Located) -> Error {
    error.note(format!("the analysis `{}` was not written", located.name))
}

/// The results are there with or without a browser, so lacking one is no failure.
fn open(page: &OsStr) {
    if let Err(error) = opener::open_browser(page) {
        console::note(format!(
            "No browser could be started ({error}); open {} yourself",
            page.display()
        ));
    }
}
