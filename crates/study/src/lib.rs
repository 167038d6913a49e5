//! A [`Request`] in, a [`Response`] out: the sweeps and studies that drive oddsmith's engines.
//!
//! A [`Job`] is a request that has been checked. Files come through a trait, and threads, progress
//! and cancellation through a [`Control`]. Programs should use the `oddsmith` crate.

#![forbid(unsafe_code)]

mod answer;
mod charts;
mod check;
mod compare;
mod control;
mod entry;
mod explanation;
mod job;
mod method;
mod paired;
mod playtest;
mod policy;
pub mod read;
mod roll;
mod roster;
mod run;
mod sensitivity;
mod simulate;
mod sweep;
mod tune;

use oddsmith_language::files::Files;
use oddsmith_model::{Error, Part, Request, Response, Result};

pub use check::Check;
pub use compare::Compare;
pub use control::{Control, Progress};
pub use explanation::{Explanation, Story};
pub use job::{Job, run_settings};
pub use run::Run;
pub use sensitivity::Sensitivity;
pub use sweep::{Sweep, split_setting};
pub use tune::Tune;

/// Checks a request and answers it. Figures on which the two engines disagree are refused.
pub fn execute(request: &Request, files: &dyn Files, control: &Control) -> Result<Response> {
    if request.only == Some(Part::Targets) && request.target.is_empty() {
        return Err(
            Error::input("there is no target to check").help("add a `target`, or leave out `only`")
        );
    }
    let response = Job::prepare(request, files)?.run(control)?;
    response.cross_check()?;
    Ok(response)
}
