//! `oddsmith compare`.

use clap::Args;
use oddsmith_model::Result;
use oddsmith_model::studies::CompareRequest;

use super::answering::Answering;
use crate::cli::status::Status;

/// Show what a change does, cell by cell
#[derive(Args)]
#[command(
    after_help = "Example:\n  oddsmith compare dba/intelligence roman_lh=0..4 --change improved=true"
)]
pub struct Arguments {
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
    /// What to call the side before the change, such as "Old rule"
    #[arg(long, value_name = "NAME")]
    before: Option<String>,
    /// What to call the side after it
    #[arg(long, value_name = "NAME")]
    after: Option<String>,
    #[command(flatten)]
    answering: Answering,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let (mut request, mut study) =
            (self.answering.request(&self.measures)?, CompareRequest::default());
        (study.change, study.against, study.output) =
            (self.changes.clone(), self.against.clone(), self.outputs.clone());
        (study.before, study.after) = (self.before.clone(), self.after.clone());
        request.outputs = Some(self.outputs.clone()).filter(|outputs| !outputs.is_empty());
        request.compare.push(study);
        self.answering.run("compare", &request, 0)
    }
}
