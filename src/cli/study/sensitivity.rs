//! `oddsmith sensitivity`.

use clap::{Args, ValueEnum};

use super::shared::{Answering, Cells};
use crate::analysis::Study;
use crate::base::Result;
use crate::cli::Status;
use crate::study::Sensitivity;

/// Show which parameters, readings and assumptions move a measure
#[derive(Args)]
#[command(
    after_help = "Example:\n  oddsmith sensitivity dba/intelligence roman_lh=0..8 enemy_lh=0..8 \\\n    --measure 'chance(result == \"rome_initiative\")' --unit roman_lh"
)]
pub struct Arguments {
    #[command(flatten)]
    cells: Cells,
    /// The measure to study, such as 'chance(result == "tie")'
    #[arg(long, value_name = "[NAME=]EXPR", allow_hyphen_values = true)]
    measure: String,
    /// Also give each effect as so much of this parameter
    #[arg(long, value_name = "NAME")]
    unit: Option<String>,
    /// Which table to print as CSV, JSON or Markdown
    #[arg(long, value_name = "T", value_enum, default_value = "steps")]
    table: Table,
    #[command(flatten)]
    answering: Answering,
}

/// In the order of the answer's sections.
#[derive(Clone, Copy, ValueEnum)]
enum Table {
    /// What one step in each parameter does
    Steps,
    /// Each swept parameter's share of the variance
    Sobol,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let study = Sensitivity::new(&self.cells.sweep()?, &self.measure)?;
        let study = self.unit.iter().try_fold(study, |study, unit| study.unit(unit))?;
        self.answering.run(&Study::Sensitivity(study), "sensitivity", self.table as usize)
    }
}
