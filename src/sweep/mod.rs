//! Drives the engines over the cells of a sweep, in parallel.

mod cases;
mod cell;
pub mod engines;
mod grid;
mod notes;
mod options;
mod results;
mod simulate;
mod speed;
mod values;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use rayon::prelude::*;

use crate::base::{Error, Result, Source, Value, limits, words};
use crate::rule::{Measure, Output, Rule};
use crate::trace;
pub use cell::CellData;
use engines::Run;
pub use grid::{Dimension, Grid};
pub use options::{Effort, Method, Options, Progress};
pub use results::{Cell, Results};
pub use speed::{Speed, measure_speeds};
pub use values::split_values;

/// A rule, the parameter values to try, and what to record.
///
/// ```
/// use oddsmith::{Options, Rule, Sweep};
///
/// let sweep = Sweep::new(Rule::load("dba/intelligence")?).vary("roman_lh=0..2")?;
/// let results = sweep.run(&Options::default())?;
/// let even = results.cells().next().unwrap();
/// let tie = even.probability("result", "tie")?.value.unwrap();
/// assert!((tie - 1.0 / 6.0).abs() < 0.002);
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Sweep {
    pub(crate) grid: Grid,
    /// Without a choice, all.
    pub(crate) chosen_outputs: Option<Vec<usize>>,
    pub(crate) measures: Vec<Measure>,
}

impl Sweep {
    /// One cell, at the rule's defaults, recording every output.
    pub fn new(rule: Arc<Rule>) -> Self {
        Self { grid: Grid::new(rule), chosen_outputs: None, measures: Vec::new() }
    }

    /// Crosses the cells with a parameter's values, spelt as on the command line: `morale=1..3:0.5`.
    ///
    /// # Errors
    /// If the rule has no such parameter, or it cannot take one of the values.
    pub fn vary(mut self, setting: &str) -> Result<Self> {
        let (name, values) = split_setting(setting)?;
        self.grid.vary(name, values)?;
        Ok(self)
    }

    /// Crosses the cells with the named rows of a CSV file, whose other columns are parameters.
    /// The names act as a first parameter, `case`.
    ///
    /// # Errors
    /// If the file cannot be read, a cell is unclear or outside its domain, or a parameter is set twice.
    pub fn cases(mut self, path: impl AsRef<Path>) -> Result<Self> {
        self.grid.add_cases(&Source::read(path.as_ref())?)?;
        Ok(self)
    }

    /// Records this output. Once any is named, the others are left out.
    ///
    /// # Errors
    /// If the rule has no such output.
    pub fn output(mut self, name: &str) -> Result<Self> {
        let index = self.rule().output_index(name)?;
        let chosen = self.chosen_outputs.get_or_insert_default();
        if !chosen.contains(&index) {
            chosen.push(index);
        }
        Ok(self)
    }

    /// Adds a measure, written `EXPR` or `NAME=EXPR`: `cost=mean(pp_spent) / chance(revolt)`.
    ///
    /// # Errors
    /// If it is no valid measure of the rule's outputs, or its name is taken.
    pub fn measure(self, measure: &str) -> Result<Self> {
        let measure = Measure::parse(self.rule(), measure)?;
        self.with_measure(measure)
    }

    pub(crate) fn with_measure(mut self, measure: Measure) -> Result<Self> {
        if self.measures.iter().any(|known| known.name == measure.name) {
            return Err(Error::input(format!("two measures are called `{}`", measure.name))
                .help("rename or remove one"));
        }
        self.measures.push(measure);
        Ok(self)
    }

    pub(crate) fn rule(&self) -> &Rule {
        &self.grid.rule
    }

    /// The recorded outputs, by their index in the rule.
    pub(crate) fn outputs(&self) -> Vec<usize> {
        self.chosen_outputs.clone().unwrap_or_else(|| (0..self.rule().outputs.len()).collect())
    }

    /// A recorded output, by its position among them.
    pub(crate) fn recorded(&self, position: usize) -> &Output {
        &self.rule().outputs
            [self.chosen_outputs.as_ref().map_or(position, |chosen| chosen[position])]
    }

    /// Where an output stands among the recorded ones.
    pub(crate) fn output_position(&self, name: &str) -> Result<usize> {
        let index = self.rule().output_index(name)?;
        let position = self.outputs().iter().position(|output| *output == index);
        position.ok_or_else(|| {
            Error::input(format!("the output `{name}` is not recorded"))
                .help("add it to the outputs")
        })
    }

    pub(crate) fn measure_position(&self, name: &str) -> Result<usize> {
        let mut names = self.measures.iter().map(|measure| measure.name.as_str());
        let error = Error::input(format!("no measure is called `{name}`"))
            .help("define it among the measures")
            .suggest(name, names.clone());
        names.position(|known| known == name).ok_or(error)
    }

    /// Simulates or solves every cell that meets the rule's requirements.
    ///
    /// # Errors
    /// That of the first cell in which a trial goes wrong, or if no cell meets the requirements.
    pub fn run(&self, options: &Options) -> Result<Results> {
        let run = Run::new(options)?;
        let started = Instant::now();
        let (outputs, rows) = (self.outputs(), AtomicUsize::new(0));
        let cells = for_each_cell(&self.grid, &run, |values| {
            let cell = cell::evaluate(self, &outputs, values, &run)?;
            let own: usize = cell.outputs.iter().map(|output| output.outcomes.len()).sum();
            if rows.fetch_add(own, Relaxed) + own > limits::RESULT_ROWS {
                return Err(Error::input(format!(
                    "the results have more than {} rows",
                    words::thousands(limits::RESULT_ROWS)
                ))
                .help("sweep fewer cells, or record fewer outputs with `--output`"));
            }
            Ok(cell)
        })?;
        Ok(Results {
            sweep: self.clone(),
            options: options.clone(),
            outputs,
            cells: cells.found,
            skipped: cells.skipped,
            seconds: started.elapsed().as_secs_f64(),
        })
    }
}

/// Splits `name=values`.
pub fn split_setting(setting: &str) -> Result<(&str, &str)> {
    let (name, values) = setting.split_once('=').ok_or_else(|| {
        Error::input(format!("`{setting}` sets no value"))
            .help("write `name=3`, `name=0..8` or `name=all` without spaces, and put quotes around an expression")
    })?;
    Ok((name.trim(), values))
}

/// What was found for each cell of a grid.
pub struct Cells<T> {
    /// `None` for a cell that was skipped.
    pub found: Vec<Option<T>>,
    /// Each reason for skipping, with how many cells it holds for.
    pub skipped: Vec<(Arc<str>, usize)>,
}

/// Evaluates the cells in parallel. Of several errors, it is always the first cell's that is returned.
pub fn for_each_cell<T: Send>(
    grid: &Grid,
    run: &Run<'_>,
    evaluate: impl Fn(&[Value]) -> Result<T> + Sync,
) -> Result<Cells<T>> {
    let count = grid.checked_len()?;
    run.expect_cells(count);
    let first_failure = AtomicUsize::new(usize::MAX);
    let visit = |index: usize| {
        if index > first_failure.load(Relaxed) {
            return Ok(Err(None));
        }
        let values = grid.values(index)?;
        let outcome = trace::unmet_requirement(&grid.rule, &values).and_then(|unmet| match unmet {
            Some(requirement) => {
                run.skip_cell();
                Ok(Err(Some(&requirement.reason)))
            }
            None => evaluate(&values).map(Ok),
        });
        outcome.map_err(|error| error.note(grid.cell_phrase(index)))
    };
    let visit = |index| visit(index).inspect_err(|_| _ = first_failure.fetch_min(index, Relaxed));
    // Short stretches keep the threads level when some cells cost far more than others.
    let stretch = (count / (64 * run.threads())).max(1);
    let outcomes: Vec<_> =
        run.install(|| (0..count).into_par_iter().with_max_len(stretch).map(visit).collect());
    let mut cells = Cells { found: Vec::with_capacity(count), skipped: Vec::new() };
    for outcome in outcomes {
        let outcome: Result<T, Option<&Arc<str>>> = outcome?;
        if let Err(Some(reason)) = outcome {
            match cells.skipped.iter_mut().find(|(known, _)| known == reason) {
                Some((_, count)) => *count += 1,
                None => cells.skipped.push((reason.clone(), 1)),
            }
        }
        cells.found.push(outcome.ok());
    }
    if cells.found.iter().all(Option::is_none) {
        let error =
            Error::input("no cell meets the rule's requirements").help("choose other values");
        return Err(cells.skipped.iter().fold(error, |error, (reason, _)| error.note(&**reason)));
    }
    Ok(cells)
}
