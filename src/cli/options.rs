//! The options that several commands share.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueEnum};
use oddsmith_language::rule::{Measure, Rule};
use oddsmith_model::{
    Chooser, Error, Fractions, Literal, Method, Play, Request, Result, RunSettings, words,
};
use oddsmith_study::{Control, Sweep, run_settings, split_setting};

use super::console;
use crate::store::{FileFormat, Folder, Formats};

#[derive(Args)]
pub struct CellFlags {
    /// Values to try: bonus=3, bonus=0..8, morale=1..3:0.5, land=border,enemy, land=all, a=@b
    #[arg(value_name = "NAME=VALUES")]
    settings: Vec<String>,
    /// A CSV file or workbook of named rows of values, such as army lists, to cross with the rest
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
    #[command(flatten)]
    playing: Playing,
}

#[derive(Args)]
pub struct Playing {
    /// How the player of a rule with choices makes them; to try each way, write play=all [default: best]
    #[arg(long, value_name = "HOW")]
    play: Option<Play>,
    /// How the opponent does [default: best]
    #[arg(long, value_name = "HOW", hide_possible_values = true)]
    opponent: Option<Play>,
}

impl Playing {
    pub fn apply(&self, sweep: &mut Sweep) -> Result<()> {
        let mut sides = Chooser::BOTH.into_iter().zip([self.play, self.opponent]);
        sides.try_for_each(|(side, play)| play.map_or(Ok(()), |play| sweep.set_play(side, play)))
    }
}

impl CellFlags {
    /// Removes the words that a command takes for something other than settings.
    pub fn take_others(&mut self, is_other: impl Fn(&str) -> bool) -> Vec<String> {
        self.settings.extract_if(.., |word| is_other(word)).collect()
    }

    /// The request for these cells and the measures, each written `[NAME=]EXPR`. It has no rule yet.
    pub fn request(&self, rolling: &Rolling, measures: &[String]) -> Result<Request> {
        let mut request = rolling.request();
        request.cases.clone_from(&self.cases);
        (request.play, request.opponent) = (self.playing.play, self.playing.opponent);
        let mut settings = self.settings.iter().map(|setting| split_setting(setting));
        let request = settings.try_fold(request, |request, setting| {
            setting.map(|(name, values)| request.vary(name, values))
        })?;
        let measures = measures.iter().map(|text| Measure::name_and_formula(text));
        Ok(measures.fold(request, |request, (name, formula)| request.measure(name, formula)))
    }
}

/// The sweep of one cell, for `what` cannot take several.
pub fn one_cell(rule: Arc<Rule>, settings: &[String], what: &str) -> Result<Sweep> {
    let mut sweep = Sweep::new(rule);
    for setting in settings {
        let (name, values) = split_setting(setting)?;
        sweep.vary(name, &values.into())?;
    }
    match sweep.grid.dimensions.iter().find(|dimension| dimension.values.len() > 1) {
        Some(swept) => Err(Error::input(format!("{what} needs one value of `{}`", swept.name))
            .help(format!("write `{}={}`", swept.name, swept.values[0]))),
        None => Ok(sweep),
    }
}

#[derive(Args)]
pub struct Destination {
    /// How to write the table
    #[arg(long, value_name = "F", value_enum, default_value_t)]
    pub format: Format,
    /// Write all tables and charts into this folder, with a report, instead of printing
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

impl Destination {
    /// The folder, if there is one, once it is known that the results can go where they should.
    /// `forecast` gives the names of the files, for the formats of the tables.
    pub fn folder(
        &self,
        kind: &'static str,
        forecast: impl Fn(&Formats) -> Vec<String>,
    ) -> Result<Option<Folder>> {
        if self.out.is_none() {
            self.format.check_printable("write it to a folder with `--out DIR`")?;
        }
        let prepare = |path| {
            let files = forecast(&self.format.for_folder());
            Folder::prepare(path, kind, &files, |text| console::note(text))
        };
        self.out.as_deref().map(prepare).transpose()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Rolling")]
pub struct Rolling {
    /// Trials in each cell, such as 50000, 1e7 or 10M [default: 1M]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    trials: Option<String>,
    /// Instead of --trials: roll until each probability is within ±P, such as 0.001 or 0.1%
    #[arg(long, value_name = "P", conflicts_with = "trials", allow_negative_numbers = true)]
    precision: Option<String>,
    /// The seed of the dice [default: 1]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Threads to use, which changes no result [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// How to find the odds [default: simulate for sweep and run, else auto]
    #[arg(long, value_name = "M")]
    method: Option<Method>,
    /// When to give exact results as fractions too [default: auto]
    #[arg(long, value_name = "WHEN")]
    fractions: Option<Fractions>,
}

impl Rolling {
    fn request(&self) -> Request {
        let mut request = Request::default();
        request.trials = self.trials.as_deref().map(Literal::from);
        request.precision = self.precision.as_deref().map(Literal::from);
        (request.seed, request.method) = (self.seed, self.method);
        request.fractions = self.fractions;
        request
    }

    /// An analysis's settings, with those that were given here put in.
    pub fn over(&self, settings: RunSettings) -> Result<RunSettings> {
        let has_effort = self.trials.is_some() || self.precision.is_some();
        Ok(RunSettings {
            effort: if has_effort {
                run_settings(&self.request())?.effort
            } else {
                settings.effort
            },
            seed: self.seed.unwrap_or(settings.seed),
            method: self.method.unwrap_or(settings.method),
            fractions: self.fractions.unwrap_or(settings.fractions),
            ..settings
        })
    }

    /// The threads. A wrong option is reported here, once, and not for each analysis.
    pub fn control(&self) -> Result<Control> {
        run_settings(&self.request())?;
        Control::new(self.threads, None)
    }

    /// The options that bear on results, as they were typed.
    pub fn words(&self) -> Vec<String> {
        let given = [
            ("--trials", self.trials.clone()),
            ("--precision", self.precision.clone()),
            ("--seed", self.seed.map(|seed| seed.to_string())),
            ("--method", self.method.as_ref().map(words::keyword)),
            ("--fractions", self.fractions.as_ref().map(words::keyword)),
        ];
        given
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?]))
            .flatten()
            .collect()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Table,
    Csv,
    /// An array of rows
    Json,
    Markdown,
    /// Only with --out
    Parquet,
    /// An Excel workbook with a sheet for each table; only with --out
    Xlsx,
}

impl Format {
    /// Refuses a format that is no text. `help` says how to get a file of it.
    pub fn check_printable(self, help: &str) -> Result<()> {
        let name = match self {
            Self::Parquet => "Parquet",
            Self::Xlsx => "a workbook",
            _ => return Ok(()),
        };
        Err(Error::input(format!("{name} cannot be printed")).help(help))
    }

    /// `None` unless each table is a file of its own.
    pub fn for_file(self) -> Option<FileFormat> {
        match self {
            Self::Table | Self::Xlsx => None,
            Self::Csv => Some(FileFormat::CSV),
            Self::Json => Some(FileFormat::JSON),
            Self::Markdown => Some(FileFormat::MARKDOWN),
            Self::Parquet => Some(FileFormat::PARQUET),
        }
    }

    /// What a folder gets: CSV and Parquet, unless one format is asked for.
    pub fn for_folder(self) -> Formats {
        match self.for_file() {
            Some(format) => Formats::Files(vec![format]),
            None if self == Self::Xlsx => Formats::Workbook,
            None => Formats::Files(vec![FileFormat::CSV, FileFormat::PARQUET]),
        }
    }
}
