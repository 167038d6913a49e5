//! `oddsmith sensitivity`.

use clap::{Args, ValueEnum};
use oddsmith_model::Result;
use oddsmith_model::studies::SensitivityRequest;

use super::answering::Answering;
use crate::cli::status::Status;

/// Show which parameters, readings and assumptions move a measure
#[derive(Args)]
#[command(
    after_help = "Example:\n  oddsmith sensitivity dba/intelligence roman_lh=0..8 enemy_lh=0..8 \\\n    --measure 'chance(result == \"rome_initiative\")' --unit roman_lh"
)]
pub struct Arguments {
    /// The measure to study, such as 'chance(result == "tie")'
    #[arg(long, value_name = "[NAME=]EXPR", allow_hyphen_values = true)]
    measure: String,
    /// Also give each effect as so much of this parameter
    #[arg(long, value_name = "NAME")]
    unit: Option<String>,
    /// Try only this: a parameter, or a table's numbers, as in units or units.Armour; may be repeated
    #[arg(long, value_name = "NAME")]
    knobs: Vec<String>,
    /// Which table to print as CSV, JSON or Markdown
    #[arg(long, value_name = "T", value_enum, default_value = "steps")]
    table: Printed,
    #[command(flatten)]
    answering: Answering,
}

/// In the order of the study's tables.
#[derive(Clone, Copy, ValueEnum)]
enum Printed {
    /// What one step in each parameter does
    Steps,
    /// Each swept parameter's share of the variance
    Sobol,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let (mut request, mut study) =
            (self.answering.request(&[])?, SensitivityRequest::default());
        (study.measure, study.unit) = (Some(self.measure.clone()), self.unit.clone());
        study.knobs.clone_from(&self.knobs);
        request.sensitivity.push(study);
        self.answering.run("sensitivity", &request, self.table as usize)
    }
}
