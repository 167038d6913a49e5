//! `oddsmith compare`.

use clap::Args;

use super::shared::{Answering, Cells};
use crate::analysis::Study;
use crate::base::Result;
use crate::cli::Status;
use crate::rule::Rule;
use crate::study::Compare;

/// Show what a change does, cell by cell
#[derive(Args)]
#[command(
    after_help = "Example:\n  oddsmith compare dba/intelligence roman_lh=0..4 --change improved=true"
)]
pub struct Arguments {
    #[command(flatten)]
    cells: Cells,
    /// What to change: improved=true, bonus+=1, bonus-=1; may be repeated
    #[arg(long = "change", value_name = "NAME=VALUE", required_unless_present = "against")]
    changes: Vec<String>,
    /// Another version of the rule, as the side after the change
    #[arg(long, value_name = "RULE2")]
    against: Option<String>,
    /// Compare this measure; may be repeated [default: every outcome and mean]
    #[arg(long = "measure", value_name = "[NAME=]EXPR", allow_hyphen_values = true)]
    measures: Vec<String>,
    /// Compare the outcomes or the mean of this output; may be repeated
    #[arg(long = "output", value_name = "NAME")]
    outputs: Vec<String>,
    #[command(flatten)]
    answering: Answering,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let mut sweep = self.cells.sweep()?;
        for measure in &self.measures {
            sweep = sweep.measure(measure)?;
        }
        for output in &self.outputs {
            sweep = sweep.output(output)?;
        }
        let mut study =
            self.changes.iter().fold(Compare::new(sweep), |study, change| study.change(change));
        if let Some(against) = &self.against {
            study = study.against(Rule::load(against)?);
        }
        self.answering.run(&Study::Compare(study), "compare", 0)
    }
}
