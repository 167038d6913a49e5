//! The study commands.

mod check;
mod compare;
mod sensitivity;
mod shared;
mod tune;

use super::Status;
use crate::base::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Compare(compare::Arguments),
    Sensitivity(sensitivity::Arguments),
    Tune(tune::Arguments),
    Check(check::Arguments),
}

impl Command {
    pub fn run(&self) -> Result<Status> {
        match self {
            Self::Compare(arguments) => arguments.run(),
            Self::Sensitivity(arguments) => arguments.run(),
            Self::Tune(arguments) => arguments.run(),
            Self::Check(arguments) => arguments.run(),
        }
    }
}
