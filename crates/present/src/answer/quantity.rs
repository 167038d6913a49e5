//! The one number of each cell that an answer tells of.

use oddsmith_model::{ChartSpec, Estimate, Kind, Subject, SweepResults, Unit, Value, View};

use super::{figure, of_subject};
use crate::voice::{Voice, capitalised, quoted};
use crate::{captions, numbers};

/// So many cells, and so many of an output's values, are looked at to choose it.
const SAMPLED_CELLS: usize = 500;
const SAMPLED_VALUES: usize = 40;

/// A number that each cell has.
#[derive(Clone)]
pub enum Quantity {
    Whole(Subject),
    /// The chance of one value of the output at this position.
    Outcome(usize, Value),
}

impl Quantity {
    /// The first that varies, of what the charts show and then of all that was recorded.
    pub fn choose(results: &SweepResults, charts: &[ChartSpec]) -> Option<Self> {
        let design = &results.design;
        let measures = (0..design.measures.len()).map(Subject::Measure);
        let charted = charts.iter().flat_map(|chart| chart.subjects.iter().copied());
        let subjects =
            charted.chain(measures).chain((0..design.outputs.len()).map(Subject::Output));
        let mut all = subjects.filter_map(|subject| Self::of(results, subject));
        let first = all.clone().next();
        all.find(|quantity| quantity.clear_range(results) > 0.0).or(first)
    }

    /// Of an output that is no number, the value whose chance varies most.
    fn of(results: &SweepResults, subject: Subject) -> Option<Self> {
        let Subject::Output(position) = subject else { return Some(Self::Whole(subject)) };
        if matches!(results.design.output(position).kind, Kind::Number | Kind::Truth) {
            return Some(Self::Whole(subject));
        }
        let mut found =
            sampled_cells(results).filter_map(|cell| results.distribution(cell, position));
        let first = found.find(|it| !it.outcomes.is_empty())?;
        let outcomes = first
            .outcomes
            .iter()
            .take(SAMPLED_VALUES)
            .map(|it| Self::Outcome(position, it.value.clone()));
        let ranged = outcomes.map(|it| (it.clear_range(results) as f32, it));
        ranged.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, it)| it)
    }

    /// How far apart its values are, less what luck and rounding could explain.
    fn clear_range(&self, results: &SweepResults) -> f64 {
        let estimates = sampled_cells(results).filter_map(|cell| self.estimate(results, cell));
        let ends = estimates.map(|it| numbers::best(&it)).filter_map(|it| {
            let doubt = 2.0 * it.margin().unwrap_or(0.0) + 1e-9 * it.value?.abs();
            Some((it.value? - doubt, it.value? + doubt))
        });
        let (top, bottom) =
            ends.fold((f64::MIN, f64::MAX), |(top, bottom), it| (top.max(it.0), bottom.min(it.1)));
        top - bottom
    }

    pub fn estimate(&self, results: &SweepResults, cell: usize) -> Option<Estimate> {
        match self {
            Self::Whole(subject) => Some(subject.estimate(&*results.cells.get(cell)?)),
            Self::Outcome(output, value) => {
                let all = results.distribution(cell, *output)?;
                Some(all.chance(&all.outcome(value, View::Exactly)))
            }
        }
    }

    pub fn figure(&self, results: &SweepResults, cell: usize) -> String {
        let estimate = self.estimate(results, cell).unwrap_or_default();
        match self {
            Self::Whole(subject) => of_subject(results, *subject, &estimate),
            Self::Outcome(..) => {
                figure(numbers::chance(&numbers::best(&estimate)), &estimate, Unit::Chance)
            }
        }
    }

    /// To start a sentence with.
    pub fn name(&self, results: &SweepResults) -> String {
        let design = &results.design;
        let (position, what) = match *self {
            Self::Whole(Subject::Measure(at)) => {
                return capitalised(&Voice::Spoken.measure(&design.measures[at]));
            }
            Self::Whole(subject) if subject.unit(design) == Unit::Chance => {
                (subject.position(), "The chance of a yes to".to_owned())
            }
            Self::Whole(subject) => (subject.position(), "The average of".to_owned()),
            Self::Outcome(at, ref value) => {
                (at, format!("The chance of {} in", quoted(&captions::spoken(value))))
            }
        };
        let output = design.output(position);
        let when = output.when.as_ref().map_or(String::new(), |when| format!(", when `{when}`,"));
        format!("{what} {}{when}", Voice::Spoken.name(&design.grid, &output.name))
    }
}

fn sampled_cells(results: &SweepResults) -> impl Iterator<Item = usize> {
    results.cells.indices().step_by(results.design.grid.len() / SAMPLED_CELLS + 1)
}
