//! `oddsmith tune`.

use std::num::NonZeroUsize;

use clap::Args;

use super::shared::{Answering, Cells};
use crate::analysis::Study;
use crate::base::words::counted;
use crate::base::{Error, Result};
use crate::cli::Status;
use crate::study::Tune;

/// Find the settings that come nearest to a target
#[derive(Args)]
#[command(
    after_help = "Example:\n  oddsmith tune dba/intelligence roman_lh=0..12 \\\n    --measure 'chance(result == \"rome_initiative\")' --target 50%"
)]
pub struct Arguments {
    #[command(flatten)]
    cells: Cells,
    /// The measure to tune; may be repeated, each with its own --target
    #[arg(
        long = "measure",
        value_name = "[NAME=]EXPR",
        allow_hyphen_values = true,
        required = true
    )]
    measures: Vec<String>,
    /// What it should be: 0.5, 50%, 45%..55%, 3.., max or min
    #[arg(long = "target", value_name = "X", allow_hyphen_values = true, required = true)]
    targets: Vec<String>,
    /// List every setting this near, such as 2% or 0.5
    #[arg(long, value_name = "D", allow_hyphen_values = true)]
    within: Option<String>,
    /// List at most so many settings [default: 10, or all that are --within]
    #[arg(long, value_name = "N")]
    top: Option<NonZeroUsize>,
    /// Try every cell up to so many, and about so many of a larger space [default: 20000]
    #[arg(long, value_name = "N")]
    max_cells: Option<NonZeroUsize>,
    #[command(flatten)]
    answering: Answering,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        if self.measures.len() != self.targets.len() {
            let (measures, targets) =
                (counted(self.measures.len(), "measure"), counted(self.targets.len(), "target"));
            return Err(Error::input(format!(
                "each measure needs one target, and there are {measures} and {targets}"
            ))
            .help("give them in pairs: `--measure M --target X`"));
        }
        let mut pairs = self.measures.iter().zip(&self.targets);
        let study = Tune::new(self.cells.sweep()?);
        let study =
            pairs.try_fold(study, |study, (measure, target)| study.target(measure, target))?;
        let study = self.within.iter().try_fold(study, |study, distance| study.within(distance))?;
        let study = self.top.iter().fold(study, |study, top| study.top(top.get()));
        let study = self.max_cells.iter().fold(study, |study, cells| study.max_cells(cells.get()));
        self.answering.run(&Study::Tune(study), "tune", 0)
    }
}
