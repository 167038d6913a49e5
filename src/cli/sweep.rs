//! `oddsmith sweep`, and the part of it that `roll` shares.

use std::sync::Arc;

use clap::{Args, ValueEnum};
use oddsmith_model::{
    Design, Error, LazyTable, Note, Request, Result, SweepResults, SweepTable, View,
};
use oddsmith_present::render::markdown;
use oddsmith_present::sweep::{self as arrange, grids};
use oddsmith_study::Job;

use super::options::{CellFlags, Destination, Format, Rolling};
use super::shell::Shell;
use super::status::Status;
use super::{console, progress};
use crate::disk::Files;
use crate::store;

/// Sweep one rule over parameter values, and print a table
#[derive(Args)]
#[command(
    after_help = "Example:\n  oddsmith sweep dba/intelligence roman_lh=0..8 territory=all --output result"
)]
pub struct Arguments {
    /// A rule file, or a built-in rule such as dba/intelligence
    rule: String,
    #[command(flatten)]
    sweeping: Sweeping,
}

#[derive(Args)]
pub struct Sweeping {
    #[command(flatten)]
    pub cells: CellFlags,
    /// Record only this output; may be repeated
    #[arg(long = "output", value_name = "NAME")]
    outputs: Vec<String>,
    /// Add a measure, such as 'chance(result == "tie")'; may be repeated
    #[arg(long = "measure", value_name = "[NAME=]EXPR", allow_hyphen_values = true)]
    measures: Vec<String>,
    /// Which table to print [default: probabilities, or measures if there are any; a grid for one
    /// measure by two parameters, unless the format is CSV or JSON]
    #[arg(long, value_name = "T")]
    table: Option<Printed>,
    /// Give each number's own chance, or that of reaching it
    #[arg(long, value_enum, default_value_t)]
    view: View,
    /// Show chances as so many out of N, such as 9/36
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    out_of: Option<u64>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    rolling: Rolling,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Printed {
    /// The chance of each value of each output
    Probabilities,
    /// Mean, deviation and quantiles of each numeric output
    Summary,
    /// The value of each measure
    Measures,
    /// Each measure with one parameter down and one across
    Grid,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let mut request = self.sweeping.request()?;
        request.rule = Some(self.rule.clone());
        self.sweeping.run(&request, false)
    }
}

impl Sweeping {
    /// It has no rule yet.
    pub fn request(&self) -> Result<Request> {
        let mut request = self.cells.request(&self.rolling, &self.measures)?;
        if self.table == Some(Printed::Measures) && self.measures.is_empty() {
            return Err(Error::input("there is no measure to show").help(format!(
                "add one, as in `--measure {}`",
                Shell::NATIVE.quoted("mean(total)")
            )));
        }
        // Outputs that nobody will see are not worth recording.
        let shows_outputs = self.measures.is_empty()
            || self.destination.out.is_some()
            || matches!(self.table, Some(Printed::Probabilities | Printed::Summary));
        request.outputs =
            (!self.outputs.is_empty() || !shows_outputs).then(|| self.outputs.clone());
        request.view = Some(self.view);
        Ok(request)
    }

    /// With `bars`, the terminal shows a bar for each value, however few there are.
    pub fn run(&self, request: &Request, bars: bool) -> Result<Status> {
        let job = Job::prepare(request, &Files::default())?;
        let (design, control) = (job.design(), self.rolling.control()?);
        let printed = self.printed(&design)?;
        let folder =
            self.destination.folder(store::SWEEP, |formats| store::forecast(&job, formats))?;
        let (response, seconds) = progress::run_showing(&design.grid.rule.name, &job, &control)?;
        let results = response.sweep.as_ref().expect("the whole request was run");
        let shows_fractions = folder.is_some() || !self.is_for_people();
        let is_of_use =
            |note: &&Note| shows_fractions || !matches!(note, Note::EndlessFractions { .. });
        let mut notes: Vec<_> =
            results.notes().iter().filter(is_of_use).map(Note::to_string).collect();
        let agreement = results.cross_check();
        match folder {
            // Figures that fail the cross-check may be looked at, but must not replace good ones.
            Some(_) if agreement.is_err() => {}
            Some(folder) => {
                let (formats, command) =
                    (self.destination.format.for_folder(), console::this_command());
                notes.extend(store::publish(
                    &response, &folder, &formats, &command, None, &control,
                )?);
                notes.push(format!("Wrote {}", folder.path().display()));
            }
            None => self.print(results, printed, bars, !request.beside.is_empty())?,
        }
        notes.iter().for_each(console::note);
        agreement?.iter().for_each(console::note);
        console::note(console::work_done(
            results.cells.indices().count(),
            results.trials(),
            seconds,
        ));
        Ok(Status::Done)
    }

    fn is_for_people(&self) -> bool {
        matches!(self.destination.format, Format::Table | Format::Markdown)
    }

    fn printed(&self, design: &Design) -> Result<Printed> {
        let is_for_people = self.is_for_people();
        match self.table {
            Some(Printed::Grid) if !is_for_people => Err(Error::input(
                "a grid is rounded for people to read, and is not written as data",
            )
            .help("use `--format table` or `--format markdown`, or else `--table measures`")),
            Some(Printed::Grid) => grids::sides(design, &[]).map(|_| Printed::Grid),
            Some(table) => Ok(table),
            None if is_for_people && grids::is_whole_answer(design) => Ok(Printed::Grid),
            None if self.measures.is_empty() => Ok(Printed::Probabilities),
            None => Ok(Printed::Measures),
        }
    }

    fn print(
        &self,
        results: &Arc<SweepResults>,
        printed: Printed,
        bars: bool,
        is_overlaid: bool,
    ) -> Result<()> {
        let Some(format) = self.destination.format.for_file() else {
            return console::print_document(&match printed {
                Printed::Probabilities
                    if is_overlaid && let Some(all) = arrange::overlay(results, self.out_of) =>
                {
                    all
                }
                Printed::Probabilities => arrange::distributions(results, self.out_of, bars),
                Printed::Summary => arrange::summaries(results),
                Printed::Measures => arrange::measures(results),
                Printed::Grid => grids::document(results, &[])?,
            });
        };
        let table = match printed {
            Printed::Probabilities => SweepTable::Probabilities,
            Printed::Summary => SweepTable::Summary,
            Printed::Measures => SweepTable::Measures,
            Printed::Grid => {
                return console::print(&markdown::document(&grids::document(results, &[])?));
            }
        };
        let table = LazyTable::OfSweep(results.clone(), table);
        console::print_with(|out| (format.write)(&table, out))
    }
}
