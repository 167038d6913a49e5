//! The options that several commands share.

use std::path::Path;

use clap::{Args, ValueEnum};

use crate::base::{Error, Result};
use crate::sweep::{Effort, Method, Options};
use crate::table::FileFormat;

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
}

impl Rolling {
    /// The options, with those that were given put in.
    pub fn over(&self, options: Options) -> Result<Options> {
        let effort = self
            .trials
            .as_deref()
            .map(Effort::parse_trials)
            .or(self.precision.as_deref().map(Effort::parse_precision));
        Ok(Options {
            effort: effort.transpose()?.unwrap_or(options.effort),
            seed: self.seed.unwrap_or(options.seed),
            threads: self.threads.or(options.threads),
            method: self.method.unwrap_or(options.method),
            ..options
        })
    }

    pub fn with_default(&self, method: Method) -> Result<Options> {
        self.over(Options { method, ..Options::default() })
    }

    /// The options that bear on results, as they were typed.
    pub fn words(&self) -> Vec<String> {
        let method = self
            .method
            .and_then(|method| method.to_possible_value())
            .map(|method| method.get_name().to_owned());
        let given = [
            ("--trials", self.trials.clone()),
            ("--precision", self.precision.clone()),
            ("--seed", self.seed.map(|seed| seed.to_string())),
            ("--method", method),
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
}

impl Format {
    /// `None` for the table for people.
    pub fn for_file(self) -> Option<FileFormat> {
        match self {
            Self::Table => None,
            Self::Csv => Some(FileFormat::Csv),
            Self::Json => Some(FileFormat::Json),
            Self::Markdown => Some(FileFormat::Markdown),
            Self::Parquet => Some(FileFormat::Parquet),
        }
    }

    /// Parquet is no text, so it needs a folder to go to.
    pub fn check_printable(self, folder: Option<&Path>) -> Result<()> {
        if self == Self::Parquet && folder.is_none() {
            return Err(Error::input("Parquet cannot be printed")
                .help("write it to a folder with `--out DIR`"));
        }
        Ok(())
    }

    /// What a folder gets: CSV and Parquet, unless one format is asked for.
    pub fn for_folder(self) -> Vec<FileFormat> {
        self.for_file()
            .map_or_else(|| vec![FileFormat::Csv, FileFormat::Parquet], |format| vec![format])
    }
}
