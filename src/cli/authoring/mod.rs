//! The commands that set a designer up: `new` and `completions`.

mod completions;
mod new;
mod starter;

use super::Status;
use crate::base::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    New(new::Arguments),
    Completions(completions::Arguments),
}

impl Command {
    pub fn run(&self) -> Result<Status> {
        match self {
            Self::New(arguments) => arguments.run(),
            Self::Completions(arguments) => arguments.run(),
        }
    }
}
