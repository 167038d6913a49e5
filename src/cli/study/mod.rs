//! The study commands.

use super::Status;
use crate::base::Result;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(&self) -> Result<Status> {
        match *self {}
    }
}
