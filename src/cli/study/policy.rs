//! `oddsmith policy`.

use clap::Args;
use oddsmith_model::Result;
use oddsmith_model::studies::PolicyRequest;

use super::answering::Answering;
use crate::cli::status::Status;

/// List the best option in each situation of a rule with choices
#[derive(Args)]
#[command(after_help = "Example:\n  oddsmith policy cookbook/push_your_luck")]
pub struct Arguments {
    #[command(flatten)]
    answering: Answering,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let mut request = self.answering.request(&[])?;
        request.policy.push(PolicyRequest::default());
        self.answering.run("policy", &request, 0)
    }
}
