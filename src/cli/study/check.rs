//! `oddsmith check`.

use std::path::PathBuf;

use clap::Args;
use oddsmith_model::studies::{Answer, CheckAnswer, JudgedTarget, Verdict, targets_table};
use oddsmith_model::words::{counted, printable};
use oddsmith_model::{Error, Method, Part, Request, Result};
use oddsmith_present::Voice;
use oddsmith_present::studies;
use oddsmith_study::{Control, Job};

use crate::cli::analyses;
use crate::cli::options::{Format, Rolling};
use crate::cli::status::Status;
use crate::cli::{console, progress};

/// Test the balance targets of analyses, and fail if one is missed
#[derive(Args)]
#[command(after_help = "Example:\n  oddsmith check dba/intelligence")]
pub struct Arguments {
    /// Files, folders or built-in names [default: those under ./analyses, or else those of the two built-in games]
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
        self.format.check_printable("`oddsmith run` writes the verdicts as the table `targets`")?;
        let (control, mut status) = (self.rolling.control()?, Status::Done);
        let mut report = |error| status = status.max(Status::reporting(&error));
        let only_targets = |request: &mut Request| {
            request.only = Some(Part::Targets);
            // An analysis asks for `both` to cross-check its sweep, which is not run here.
            request.method = request.method.filter(|method| *method != Method::Both);
        };
        let mut jobs = Vec::new();
        for located in analyses::find(&self.analyses)? {
            match located.prepare(only_targets) {
                Ok(job) if job.target_cells == 0 => {
                    console::note(format!("{}: no targets", located.name))
                }
                Ok(job) => jobs.push((located, job)),
                Err(error) => report(located.failure(error, "checked")),
            }
        }
        let (all_cells, mut checked) =
            (jobs.iter().map(|(_, job)| job.target_cells).sum(), Vec::new());
        for (located, mut job) in jobs {
            job.target_cells = all_cells;
            match self.check_one(&located.name, job, &control) {
                Ok(answer) => checked.push(answer),
                Err(error) => report(located.failure(error, "checked")),
            }
        }
        if checked.is_empty() {
            let nothing = Error::input("there is no target to check").help(
                "add a `[[target]]` with a `measure` and `between = [0.4, 0.6]` to an analysis",
            );
            return if status == Status::Done { Err(nothing) } else { Ok(status) };
        }
        if let Some(format) = self.format.for_file() {
            console::print_with(|out| (format.write)(&targets_table(&checked).into(), out))?;
        }
        let targets = checked.iter().flat_map(|answer| &answer.targets);
        let verdicts: Vec<Verdict> = targets.map(JudgedTarget::verdict).collect();
        console::note(summary(&verdicts));
        Ok(status.max(if verdicts.contains(&Verdict::Missed) {
            Status::TargetMissed
        } else {
            Status::Done
        }))
    }

    fn check_one(&self, name: &str, mut job: Job, control: &Control) -> Result<CheckAnswer> {
        job.settings = self.rolling.over(job.settings)?;
        let study = progress::run_showing(name, &job, control)?.0.studies.remove(0);
        let document = studies::arrange(&study, Voice::Typed);
        if self.format == Format::Table {
            console::print(&(printable(name) + "\n"))?;
            console::print_document(&document)?;
        }
        document.footnotes().for_each(console::note);
        let Answer::Check(answer) = study.found.answer else {
            unreachable!("only targets were run")
        };
        Ok(answer)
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
