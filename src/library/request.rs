//! Asking in plain data: a request in, a response out.

use oddsmith_language::files::source_of;
use oddsmith_model::{Note, ParameterInfo, Request, Result, Table};
use oddsmith_study::{Control, read};

use super::results::Results;
use crate::disk::Files;

/// Answers a request, as `oddsmith run` and `oddsmith ask` do.
///
/// ```
/// use oddsmith::{Control, Files, Method, Request};
///
/// let rule = "param bonus = 0  output total = 2d6 + bonus";
/// let mut request = Request::new("hit.rule").file("hit.rule", rule).vary("bonus", "0..2");
/// request.method = Some(Method::Exact);
/// let control = Control::new(None, None)?;
/// let results = oddsmith::execute(&request, &Files::without_disk(), &control)?.results().unwrap();
/// assert_eq!(results.cells().last().unwrap().quantile("total", 0.5)?, Some(9.0));
///
/// let broken = Request::new("hit.rule").file("hit.rule", "output total = 2d6 + bonus");
/// let error = oddsmith::execute(&broken, &Files::without_disk(), &control).unwrap_err();
/// assert_eq!(error.place().map(|place| (place.line, place.column)), Some((1, 22)));
/// # Ok::<(), oddsmith::Error>(())
/// ```
///
/// # Errors
/// If the request or its rule holds a mistake, the cross-check fails, or the run is cancelled.
pub fn execute(request: &Request, files: &Files, control: &Control) -> Result<Response> {
    oddsmith_study::execute(request, files, control).map(Response)
}

/// Reads a request in JSON. Errors, also those of [`execute`], call the text `name`.
///
/// # Errors
/// If it is no valid JSON, or has a key or a kind of value that a request does not take.
pub fn read_request(name: &str, json: &str) -> Result<Request> {
    read::json(&source_of(name.to_owned(), json.as_bytes())?)
}

/// Reads the TOML of an analysis.
///
/// # Errors
/// As for [`read_request`].
pub fn read_analysis(name: &str, toml: &str) -> Result<Request> {
    read::analysis(&source_of(name.to_owned(), toml.as_bytes())?)
}

/// The answer to a [`Request`]. It is plain data, and needs neither the rule nor its files.
#[derive(Debug)]
pub struct Response(oddsmith_model::Response);

impl Response {
    /// The sweep's cells, unless the request asked only for another part.
    pub fn results(&self) -> Option<Results> {
        self.0.sweep.clone().map(Results)
    }

    /// Every table, by the name of its file: `probabilities`, `summary`, `measures`, and the studies'.
    pub fn tables(&self) -> Vec<(String, Table)> {
        self.0.tables()
    }

    /// The rule's parameters, readings and assumptions.
    pub fn parameters(&self) -> Vec<ParameterInfo> {
        self.0.rule.parameter_infos()
    }

    /// Sentences on what the sweep rests on, and on what it and the studies left out.
    pub fn notes(&self) -> Vec<String> {
        let of_studies = self.0.studies.iter().flat_map(|study| study.found.notes.clone());
        let notes = self.0.sweep.iter().flat_map(|results| results.notes()).chain(of_studies);
        notes.map(|note: Note| note.to_string()).collect()
    }
}

#[cfg(feature = "cli")]
impl Response {
    /// What the sweep shows, in a few sentences, unless it was not run.
    pub fn answer(&self) -> Option<String> {
        oddsmith_present::answer(&self.0)
    }

    /// As `oddsmith ask` prints it.
    pub fn to_json(&self) -> String {
        oddsmith_present::render::json::response(&self.0)
    }

    /// Reads what [`to_json`](Self::to_json) or `oddsmith ask` wrote.
    ///
    /// # Errors
    /// If it is no such text, or has been changed.
    pub fn from_json(json: &str) -> Result<Self> {
        oddsmith_present::render::json::read_response(json).map(Self)
    }

    /// The report, as one page of HTML.
    ///
    /// # Errors
    /// If the two engines disagree on the sweep.
    pub fn report(&self) -> Result<String> {
        crate::store::report(
            &self.0,
            &oddsmith_present::arrange(&self.0),
            &self.0.lazy_tables(),
            None,
            false,
        )
    }
}
