//! Runs a question, and gives its results as a part of the page or as files.

use std::ops::Range;

use oddsmith_model::studies::StudyResults;
use oddsmith_model::{Effort, Error, Fractions, Method, Part, Response, Result};
use oddsmith_present::render::html::pane;
use oddsmith_present::{Section, arrange};
use oddsmith_study::{Control, Explanation, Job};
use serde_json::{Value as Json, json};

use crate::question::Question;

/// A trial to show is looked for among so many.
const SEARCHED_TRIALS: u64 = 200_000;

fn control() -> Result<Control> {
    Control::new(Some(1), None)
}

fn run(mut job: Job, rolled: &[String]) -> Result<Response> {
    for piece in rolled {
        job.take_rolled(
            serde_json::from_str(piece).map_err(|error| Error::machine(error.to_string()))?,
        );
    }
    let response = job.run(&control()?)?;
    response.cross_check().map(|_| response)
}

/// With `trials`, an early look with no more than so many. It `simulates` if solving has failed.
pub fn look(
    question: &Question,
    trials: Option<u64>,
    simulates: bool,
    rolled: &[String],
    width: f64,
) -> Result<Json> {
    let mut job = question.job(Part::Sweep)?;
    let asked = job.settings;
    let early = trials
        .filter(|trials| *trials < asked.effort.most_trials() && asked.method != Method::Exact);
    job.settings.fractions = Fractions::Never;
    if let Some(trials) = early {
        job.settings.effort = Effort::Trials(trials);
        job.settings.method = if simulates || asked.method == Method::Simulate {
            Method::Simulate
        } else {
            Method::Auto
        };
    }
    let response = run(job, rolled)?;
    let results = response.sweep.as_ref().expect("the sweep was run");
    let is_rolled = |cell: &usize| {
        asked.method == Method::Both || results.cells.get(*cell).is_some_and(|it| it.trials > 0)
    };
    let cells: Vec<usize> = results.cells.indices().filter(is_rolled).collect();
    Ok(json!({
        "html": pane(&response, width)?,
        "isFinal": early.is_none() || cells.is_empty(),
        "solvedAny": results.has_solved_cell(),
        "rolledCells": cells,
        "trials": asked.effort.precision().is_none().then(|| asked.effort.most_trials()),
    }))
}

/// The text is for `look`. The page does not read it, as its numbers may be too long for JavaScript.
pub fn roll_ahead(
    question: &Question,
    cells: &[usize],
    trials: Range<u64>,
    share: (u64, u64),
) -> Result<Json> {
    let rolled = question.job(Part::Sweep)?.roll_ahead(cells, trials, share, &control()?)?;
    serde_json::to_string(&rolled)
        .map(Json::from)
        .map_err(|error| Error::machine(error.to_string()))
}

pub fn studies(question: &Question, part: Part, width: f64) -> Result<Json> {
    pane(&run(question.job(part)?, &[])?, width).map(Json::from)
}

/// Each file's name and text: the tables as CSV, the charts as SVG, and what the studies wrote.
pub fn downloads(question: &Question, part: Part, rolled: &[String]) -> Result<Json> {
    let (response, mut files) = (run(question.job(part)?, rolled)?, Vec::new());
    let document = arrange(&response);
    for figure in document.sections.iter().flat_map(Section::figures) {
        files.extend(figure.chart.svg().map(|svg| (format!("{}.svg", figure.name), svg)));
    }
    for (name, table) in
        response.lazy_tables().into_iter().filter(|(_, table)| table.rows_up_to(1) > 0)
    {
        let mut csv = Vec::new();
        oddsmith_frames::write_csv(&table, &mut csv)
            .map_err(|error| Error::machine(error.to_string()))?;
        files.push((format!("{name}.csv"), String::from_utf8_lossy(&csv).into_owned()));
    }
    files.extend(
        response
            .studies
            .iter()
            .filter_map(StudyResults::file)
            .map(|(name, text)| (name, text.to_owned())),
    );
    Ok(json!(files))
}

pub fn trial(question: &Question, cell: usize, condition: &str, seed: u64) -> Result<Json> {
    let job = question.job(Part::Sweep)?;
    let explanation = Explanation::of(job.sweep(), cell, seed)?;
    let Some(number) =
        explanation.search("the outcome", condition, SEARCHED_TRIALS, &control()?)?
    else {
        let trials = oddsmith_model::words::counted(SEARCHED_TRIALS, "trial");
        return Err(Error::input(format!("none of {trials} had `{condition}`"))
            .help("it is too rare to show"));
    };
    let (story, ending) = explanation.tell(number);
    ending.map(|()| json!({"steps": story.steps, "outputs": story.outputs}))
}
