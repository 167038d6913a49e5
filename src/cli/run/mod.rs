//! `oddsmith run`.

mod server;
mod watch;

use std::fs;
use std::path::PathBuf;

use clap::Args;
use oddsmith_model::{Result, words};
use oddsmith_present::render::html::{INDEX_FILE, REPORT_FILE};
use oddsmith_study::{Control, Job};

use super::analyses::{self, Located};
use super::options::{Format, Rolling};
use super::status::Status;
use super::{browser, console, progress};
use crate::disk::io_error;
use crate::store::{self, Folder};

/// Run analyses, and write their tables, charts and reports
#[derive(Args)]
#[command(
    after_help = "Examples:\n  oddsmith run dba/intelligence --trials 10M\n  oddsmith run --watch --open"
)]
pub struct Arguments {
    /// Files, folders or built-in names [default: those under ./analyses, or else those of the two built-in games]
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

/// What the analyses that were written took, without the writing.
#[derive(Default)]
struct Work {
    cells: usize,
    trials: u128,
    seconds: f64,
}

impl Arguments {
    /// One broken analysis does not stop the others.
    pub fn run(&self) -> Result<Status> {
        let control = self.rolling.control()?;
        let analyses = analyses::find(&self.analyses)?;
        Folder::check_writable(&self.out)?;
        if self.watch {
            return watch::forever(self, analyses, &control);
        }
        let (mut status, mut written, mut work) = (Status::Done, 0, Work::default());
        for located in &analyses {
            match located
                .prepare(|_| ())
                .and_then(|job| self.run_one(located, job, &control, &mut work))
            {
                Ok(()) => written += 1,
                Err(error) => {
                    status = status.max(Status::reporting(&located.failure(error, "written")))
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
                console::work_done(work.cells, work.trials, work.seconds)
            ));
            let index = self.write_index()?.map(|_| self.out.join(INDEX_FILE));
            let page = index.filter(|_| analyses.len() > 1).unwrap_or_else(|| {
                self.out.join(analyses[0].folder_in(&self.out)).join(REPORT_FILE)
            });
            console::note(format!("See {}", page.display()));
            if self.open {
                browser::open(std::path::absolute(&page).unwrap_or(page).as_os_str());
            }
        }
        Ok(status)
    }

    /// The names of the reports that it lists, unless a file of the user's is in its place.
    fn write_index(&self) -> Result<Option<Vec<String>>> {
        let listed = store::write_index(&self.out, |text| console::note(text))?;
        if listed.is_none() {
            console::note(format!(
                "There is no index, as oddsmith did not write `{}`; move that file to get one",
                self.out.join(INDEX_FILE).display()
            ));
        }
        Ok(listed)
    }

    fn run_one(
        &self,
        located: &Located,
        mut job: Job,
        control: &Control,
        work: &mut Work,
    ) -> Result<()> {
        job.settings = self.rolling.over(job.settings)?;
        let formats = self.format.unwrap_or_default().for_folder();
        let (path, files) =
            (self.out.join(located.folder_in(&self.out)), store::forecast(&job, &formats));
        let folder = Folder::prepare(&path, store::SWEEP, &files, |text| console::note(text))?;
        folder.check_spares(&job.sources())?;
        let (response, seconds) = progress::run_showing(&located.name, &job, control)?;
        let agreement = response.cross_check()?;
        let command = console::command_line(
            ["run".to_owned(), located.argument()].into_iter().chain(self.rolling.words()),
        );
        fs::create_dir_all(&self.out).map_err(|error| io_error("create", &self.out, &error))?;
        let origin = Some(located.origin(&self.out));
        let left_out =
            store::publish(&response, &folder, &formats, &command, origin.as_ref(), control)?;
        let results = response.sweep.as_ref().expect("the whole request was run");
        let cells = results.cells.indices().count();
        console::note(format!(
            "{}: {} ({})",
            folder.path().display(),
            response.title,
            words::counted(cells, "cell")
        ));
        let answer = words::one_line(&oddsmith_present::answer(&response).unwrap_or_default());
        console::note(format!("  {answer}"));
        let notes = results
            .warnings()
            .into_iter()
            .map(|note| note.to_string())
            .chain(left_out)
            .chain(oddsmith_present::gaps_in_answer(&response));
        notes
            .chain(agreement.map(|note| note.to_string()))
            .for_each(|note| console::note(format!("  {note}")));
        work.cells += cells;
        work.trials += results.trials()
            + response.studies.iter().map(|study| study.found.trials).sum::<u128>();
        work.seconds += seconds;
        Ok(())
    }
}
