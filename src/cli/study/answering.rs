//! What the study commands share: their cells, and how they answer.

use clap::Args;
use oddsmith_model::studies::Answer;
use oddsmith_model::{Error, Part, Request, Result};
use oddsmith_present::Voice;
use oddsmith_present::render::html::study_report_file;
use oddsmith_present::{Block, Document, Section, studies};
use oddsmith_study::Job;

use crate::cli::options::{CellFlags, Destination, Rolling};
use crate::cli::status::Status;
use crate::cli::{console, progress};
use crate::disk::Files;
use crate::store;

#[derive(Args)]
pub struct Answering {
    /// A rule file, or a built-in rule such as dba/intelligence
    rule: String,
    #[command(flatten)]
    pub cells: CellFlags,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    rolling: Rolling,
}

impl Answering {
    /// It has no study yet.
    pub fn request(&self, measures: &[String]) -> Result<Request> {
        let mut request = self.cells.request(&self.rolling, measures)?;
        (request.rule, request.only) = (Some(self.rule.clone()), Some(Part::Studies));
        Ok(request)
    }

    /// Runs a request with one study. `table` says which of its tables a script gets.
    pub fn run(&self, command: &'static str, request: &Request, table: usize) -> Result<Status> {
        let (job, control) = (Job::prepare(request, &Files::default())?, self.rolling.control()?);
        let folder = self.destination.folder(command, |formats| store::forecast(&job, formats))?;
        folder.iter().try_for_each(|folder| folder.check_spares(&job.sources()))?;
        let format = self.destination.format;
        let (response, _) = progress::run_showing(command, &job, &control)?;
        let (study, mut document) =
            (&response.studies[0], studies::arrange(&response.studies[0], Voice::Typed));
        let (findings, notes): (Vec<_>, Vec<_>) =
            (document.findings().cloned().collect(), document.footnotes().collect());
        match (folder, format.for_file()) {
            (None, None) if opens_with_answer(&study.found.answer) => {
                let answer = findings.into_iter().map(Block::Prose).chain([Block::Gap]);
                let blocks = answer.chain(document.sections.swap_remove(table).blocks);
                console::print_document(&Document::of(blocks.collect()))?;
            }
            (None, None) => {
                let blocks = [Block::Gap].into_iter().chain(findings.into_iter().map(Block::Prose));
                document.sections.push(Section { blocks: blocks.collect(), ..Section::default() });
                console::print_document(&document)?;
            }
            (None, Some(format)) => {
                let (_, table) = study.tables().into_iter().nth(table).ok_or_else(|| {
                    let error = Error::input("there is no such table to print").help(
                        "Sobol indices need parameters with several values, as in `bonus=0..8`",
                    );
                    notes.iter().fold(error, Error::note)
                })?;
                console::print_with(|out| (format.write)(&table.into(), out))?;
                findings.iter().for_each(console::note);
            }
            (Some(folder), _) => {
                let design = match &study.found.answer {
                    Answer::Compare(_) => &job.design(),
                    answer => answer.design().expect("targets have a command of their own"),
                };
                let command = console::this_command();
                let start = store::bare_manifest(&document.sections[0].title, &command);
                let manifest =
                    store::manifest(start, design, study.found.settings, &response.sources, &notes);
                let bundle =
                    store::bundle_of(&response, &format.for_folder(), &command, false, &control)?;
                let warnings = folder.replace(bundle, manifest)?;
                findings.iter().chain(&warnings).for_each(console::note);
                console::note(format!("Wrote {}", folder.path().display()));
                let others = study
                    .file()
                    .map(|(name, _)| name)
                    .into_iter()
                    .chain([study_report_file(&study.name)]);
                others.for_each(|name| {
                    console::note(format!("See {}", folder.path().join(name).display()))
                });
            }
        }
        notes.iter().for_each(console::note);
        Ok(Status::Done)
    }
}

/// The tables of the others can be so long that an answer above them would scroll away.
fn opens_with_answer(answer: &Answer) -> bool {
    matches!(answer, Answer::Matchups(_) | Answer::Balance(_) | Answer::Playtest(_))
}
