//! What the page wants to know, as a job.

use oddsmith_language::files::{Portable, source_of};
use oddsmith_model::{Method, Part, Request, Result};
use oddsmith_study::{Job, read};
use serde::Deserialize;

use crate::files::Stock;

#[derive(Deserialize)]
pub struct Question {
    files: Vec<(String, String)>,
    /// The analysis's path, and its text.
    name: String,
    text: String,
    /// In place of the analysis: the expressions of the quick line.
    rolls: Vec<String>,
}

impl Question {
    pub fn files(&self) -> Portable<'_> {
        Portable::beside(&self.name, &self.files, &Stock)
    }

    pub fn request(&self) -> Result<Request> {
        let Some((first, others)) = self.rolls.split_first() else {
            return read::analysis(&source_of(self.name.clone(), self.text.as_bytes())?);
        };
        let mut request = Request::default();
        (request.roll, request.beside) = (Some(first.clone()), others.to_vec());
        (request.method, request.title) = (Some(Method::Auto), Some(self.rolls.join(", ")));
        Ok(request)
    }

    /// Without the other parts, so that a mistake in one of those does not hide this one.
    pub fn job(&self, part: Part) -> Result<Job> {
        let mut request = self.request()?;
        // A whole run simulates unless it is told otherwise, and its studies then do too.
        request.method.get_or_insert(Method::Simulate);
        request.only = Some(part);
        if part != Part::Sweep {
            (request.chart, request.answer) = Default::default();
        }
        if part != Part::Targets {
            request.target.clear();
        }
        if part != Part::Studies {
            (request.compare, request.sensitivity, request.tune) = Default::default();
            (request.matchups, request.balance, request.playtest) = Default::default();
            request.policy.clear();
        }
        Job::prepare(&request, &self.files())
    }
}
