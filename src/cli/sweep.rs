//! `oddsmith sweep`, and the part of it that `roll` shares.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueEnum};

use super::options::{Format, Rolling};
use super::{Status, console, progress};
use crate::analysis::{self, Analysis};
use crate::base::{Error, Result};
use crate::rule::Rule;
use crate::stats::View;
use crate::store::Folder;
use crate::sweep::{Method, Options, Results, Sweep};
use crate::table::{self, TableKind};
use crate::terminal::{self, Grids};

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
    /// Values to try: bonus=3, bonus=0..8, morale=1..3:0.5, land=border,enemy, land=all, a=@b
    #[arg(value_name = "NAME=VALUES")]
    pub settings: Vec<String>,
    /// A CSV file of named rows of values, such as army lists, to cross with the rest
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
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
    /// How to write the table
    #[arg(long, value_name = "F", value_enum, default_value_t)]
    format: Format,
    /// Write all tables, fitting charts and a report into this folder, instead of printing
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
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
        self.sweeping.run(Rule::load(&self.rule)?, Method::Simulate, false)
    }
}

impl Sweeping {
    /// With `bars`, the terminal shows a bar for each value, however few there are.
    pub fn run(&self, rule: Arc<Rule>, method: Method, bars: bool) -> Result<Status> {
        let options = Options { view: self.view, ..self.rolling.with_default(method)? };
        let kind = match self.table {
            Some(Printed::Probabilities) => TableKind::Probabilities,
            Some(Printed::Summary) => TableKind::Summary,
            Some(Printed::Grid) | None if self.measures.is_empty() => TableKind::Probabilities,
            Some(Printed::Measures | Printed::Grid) | None => TableKind::Measures,
        };
        let sweep = self.sweep(rule, kind)?;
        let as_grid = self.prints_grid(&sweep)?;
        let folder = self.out.as_deref().map(Folder::prepare).transpose()?;
        let results =
            progress::showing(sweep.rule().name(), &options, |options| sweep.run(options))?;
        let agreement = results.cross_check();
        let mut notes = results.notes();
        match folder {
            // Figures that fail the cross-check may be looked at, but must not replace good ones.
            Some(_) if agreement.is_err() => {}
            Some(folder) => {
                notes.extend(analysis::publish(
                    &Analysis::of_sweep(sweep, options),
                    &results,
                    &folder,
                    &self.format.for_folder(),
                    console::this_command(),
                )?);
                notes.push(format!("Wrote {}", folder.path().display()));
            }
            None if as_grid => self.print_grids(&Grids::of(&results)?)?,
            None => self.print(&results, kind, bars)?,
        }
        notes.iter().for_each(console::note);
        agreement?.iter().for_each(console::note);
        console::note(console::work_done(
            results.cells().count(),
            results.trials(),
            results.seconds,
        ));
        Ok(Status::Done)
    }

    fn sweep(&self, rule: Arc<Rule>, kind: TableKind) -> Result<Sweep> {
        self.format.check_printable(self.out.as_deref())?;
        if kind == TableKind::Measures && self.measures.is_empty() {
            return Err(Error::input("there is no measure to show")
                .help("add one, as in `--measure 'mean(total)'`"));
        }
        let sweep = self.cases.iter().try_fold(Sweep::new(rule), Sweep::cases)?;
        let sweep = self.settings.iter().try_fold(sweep, |sweep, setting| sweep.vary(setting))?;
        let sweep = self.outputs.iter().try_fold(sweep, |sweep, output| sweep.output(output))?;
        let mut sweep =
            self.measures.iter().try_fold(sweep, |sweep, measure| sweep.measure(measure))?;
        if kind == TableKind::Measures && self.out.is_none() {
            sweep.chosen_outputs.get_or_insert_default();
        }
        Ok(sweep)
    }

    fn prints_grid(&self, sweep: &Sweep) -> Result<bool> {
        let is_for_people = matches!(self.format, Format::Table | Format::Markdown);
        match self.table {
            Some(Printed::Grid) if !is_for_people => Err(Error::input(
                "a grid is rounded for people to read, and is not written as data",
            )
            .help("use `--format table` or `--format markdown`, or else `--table measures`")),
            Some(Printed::Grid) => Grids::sides(sweep).map(|_| true),
            Some(_) => Ok(false),
            None => Ok(is_for_people && Grids::is_whole_answer(sweep)),
        }
    }

    fn print_grids(&self, grids: &Grids<'_>) -> Result<()> {
        console::print(&if self.format == Format::Markdown {
            grids.as_markdown()
        } else {
            grids.for_terminal()
        })
    }

    fn print(&self, results: &Results, kind: TableKind, bars: bool) -> Result<()> {
        match (self.format.for_file(), kind) {
            (Some(format), _) => {
                console::print_with(|out| table::tidy(results, kind).write(format, out))
            }
            (None, TableKind::Probabilities) => {
                console::print(&terminal::distributions(results, self.out_of, bars))
            }
            (None, TableKind::Summary) => console::print(&terminal::summaries(results)),
            (None, TableKind::Measures) => console::print(&terminal::measures(results)),
        }
    }
}
