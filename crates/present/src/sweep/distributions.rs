//! Each output's chances: a row for each cell if it has few values, and else a bar for each value.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::Display;

use oddsmith_model::{
    CellResults, Distribution, Estimate, Kind, Outcome, OutputInfo, SweepResults, Tail, Value,
    View, words,
};

use super::summaries::deviation;
use crate::captions;
use crate::document::{Block, Document, Listing};
use crate::numbers::{self, PER_CENT, PLAIN, Shown};

const MOST_VALUES_ACROSS: usize = 9;
const BAR_WIDTH: f64 = 40.0;
/// In a list longer than this, a run of rows that all look alike is folded into one.
const LONG_LIST: usize = 30;
const SLIGHT: f64 = 5e-5;

/// With `bars`, even an output with few values gets a bar for each.
pub fn distributions(results: &SweepResults, out_of: Option<u64>, bars: bool) -> Document<'static> {
    let outputs = results.design.recorded().enumerate().map(|(position, output)| {
        let view = view_of(&output.kind, results.settings.view);
        let shown = OneOutput { results, position, view, out_of };
        let values = values_of(
            &output.kind,
            results.cells.indices().filter_map(|cell| results.distribution(cell, position)),
        );
        let fits_across = (1..=MOST_VALUES_ACROSS).contains(&values.len());
        let mut groups = if fits_across && results.design.grid.len() > 1 && !bars {
            vec![vec![shown.across(&values)]]
        } else {
            results.found().map(|(index, cell)| shown.with_bars(index, &cell)).collect()
        };
        groups[0].insert(0, Block::Prose(heading(output)));
        groups
    });
    Document::of_groups(outputs.flatten())
}

/// Only the chances of numbers can be accumulated.
pub fn view_of(kind: &Kind, asked: View) -> View {
    if *kind == Kind::Number { asked } else { View::Exactly }
}

/// Every value that an output takes in these distributions, in order.
pub fn values_of<'a>(kind: &Kind, all: impl Iterator<Item = Cow<'a, Distribution>>) -> Vec<Value> {
    let mut values =
        all.map(|one| Vec::from_iter(one.outcomes.iter().map(|outcome| outcome.value.clone())));
    match kind {
        Kind::Number | Kind::List(_) => {
            let mut all = BTreeSet::new();
            values.for_each(|values| all.extend(values));
            all.into_iter().collect()
        }
        _ => values.next().into_iter().flatten().collect(),
    }
}

fn heading(OutputInfo { name, when, doc, .. }: &OutputInfo) -> String {
    let when = when.as_ref().map(|when| format!(", when {when}")).unwrap_or_default();
    if doc.is_empty() { format!("{name}{when}") } else { format!("{name}{when}: {doc}") }
}

pub(super) struct OneOutput<'a> {
    pub results: &'a SweepResults,
    pub position: usize,
    pub view: View,
    pub out_of: Option<u64>,
}

impl OneOutput<'_> {
    pub fn value_heading(&self, value: impl Display) -> String {
        match self.view {
            View::Exactly => value.to_string(),
            view => format!("{} {value}", captions::relation(view)),
        }
    }

    pub fn chance(&self, distribution: &Distribution, outcome: &Outcome) -> String {
        let estimate = distribution.chance(outcome);
        let bound = self.exact_bound(distribution, outcome).filter(|_| estimate.interval.is_none());
        match (bound, estimate.best(), self.out_of) {
            (Some(bound), ..) => bound.to_string(),
            (_, Some(chance), Some(of)) if chance > 0.0 || estimate.bounds.is_none() => {
                numbers::out_of(chance, distribution.fraction(outcome), of)
            }
            _ => numbers::chance(&estimate).to_string(),
        }
    }

    /// For a solved chance that has no digits, or only looks like 100%, what is known of it.
    fn exact_bound(&self, distribution: &Distribution, outcome: &Outcome) -> Option<Shown> {
        let most = |outcome| Some(distribution.chance(outcome).solved_ends()?.1);
        let is_rival = |other| most(other) > Some(0.0) && other.value != outcome.value;
        if outcome.exact > 1.0 - 1e-12
            && self.view == View::Exactly
            && (distribution.least_known() > 0.0 && distribution.summary.is_some()
                || distribution.outcomes.iter().any(is_rival))
        {
            return Some(numbers::nearly_certain());
        }
        let most = most(outcome).filter(|_| distribution.chance(outcome).exact.is_none())?;
        Some(Shown::Under(PER_CENT.rounded_up(most)))
    }

    fn across(&self, values: &[Value]) -> Block<'static> {
        let grid = &self.results.design.grid;
        let headings = values.iter().map(|value| self.value_heading(value));
        let mut table = Listing::of_cells(grid).all_right(headings).right("widest ±").right("mean");
        for (index, cell) in self.results.found() {
            let distribution = &cell.outputs[self.position].viewed(self.view);
            let outcomes = || values.iter().map(|value| distribution.outcome(value, self.view));
            let chances = outcomes().map(|outcome| self.chance(distribution, &outcome));
            let rolled =
                outcomes().map(|it| distribution.chance(&it)).filter(|it| it.interval.is_some());
            let margins = rolled.filter_map(|chance| chance.margin());
            let widest = margins.reduce(f64::max).map(|margin| PER_CENT.rounded_up(margin));
            let mean = distribution.summary.as_ref().map(|summary| PLAIN.value(&summary.mean));
            let ending = [widest, mean].map(Option::unwrap_or_default);
            table.add(grid.named_values(index).chain(chances).chain(ending));
        }
        Block::Table(table)
    }

    /// One cell: its settings, and a row for each value.
    fn with_bars(&self, index: usize, cell: &CellResults) -> Vec<Block<'static>> {
        let settings = Some(self.results.design.grid.settings(index)).filter(|all| !all.is_empty());
        let mut blocks = Vec::from_iter(settings.map(Block::Prose));
        let distribution = &cell.outputs[self.position].viewed(self.view);
        let chances = distribution.outcomes.iter().map(|outcome| distribution.chance(outcome));
        if let Some(longest) = chances.filter_map(|chance| chance.best()).reduce(f64::max) {
            blocks.push(Block::Table(self.list(distribution, longest)));
            blocks.extend(self.closing_lines(distribution).into_iter().map(Block::Prose));
        } else {
            blocks.push(Block::Prose(never_recorded(distribution, cell.trials)));
        }
        blocks
    }

    /// `longest` is the chance that gets a full bar.
    fn list(&self, distribution: &Distribution, longest: f64) -> Listing {
        let mut table =
            Listing::default().right("value").right("chance").left("").right("exact").left("");
        // Rows that round to 0% or to 100% look alike.
        let look = |outcome: &Outcome| {
            let chance = distribution.chance(outcome).best();
            chance.filter(|chance| chance.min(1.0 - chance) < SLIGHT).map(f64::round)
        };
        let rows = &distribution.outcomes;
        for alike in
            rows.chunk_by(|a, b| rows.len() > LONG_LIST && look(a).is_some() && look(a) == look(b))
        {
            if let [first, _, _, .., last] = alike {
                let bound = if look(first) == Some(0.0) {
                    format!("each under {}%", SLIGHT * 100.0)
                } else {
                    format!("each over {}%", 100.0 - SLIGHT * 100.0)
                };
                let values = self.value_heading(format!("{} to {}", first.value, last.value));
                table.add([values, bound, String::new(), String::new(), String::new()]);
                continue;
            }
            for outcome in alike {
                let estimate = distribution.chance(outcome);
                let has_margin =
                    !matches!(estimate.value, Some(0.0 | 1.0)) && self.out_of.is_none();
                let exact = match self.exact_bound(distribution, outcome) {
                    Some(bound) => Some(bound.to_string()),
                    None => estimate.exact.map(|exact| PER_CENT.exact(exact)),
                };
                let exact = exact.filter(|_| estimate.interval.is_some());
                table.add([
                    self.value_heading(&outcome.value),
                    self.chance(distribution, outcome),
                    if has_margin { PER_CENT.margin(&estimate) } else { String::new() },
                    exact.unwrap_or_default(),
                    bar(estimate.best().unwrap_or(0.0) / longest * BAR_WIDTH),
                ]);
            }
        }
        table
    }

    /// Of a number: what has no row, and the mean.
    fn closing_lines(&self, distribution: &Distribution) -> Vec<String> {
        let Some(summary) = &distribution.summary else { return Vec::new() };
        let unlisted = match (&distribution.solved, distribution.trials) {
            (Some(solved), _) => (solved.unsolved > 0.0 && solved.recorded > 0.0)
                .then(|| Shown::Under(PER_CENT.rounded_up(distribution.least_known()))),
            (None, trials) => trials.map(|trials| numbers::chance(&Estimate::share(0, trials))),
        };
        let exactly = if self.view == View::Exactly { "" } else { "exactly " };
        let unlisted = match distribution.cut_off_tail() {
            Some(Tail { is_high, chance, .. }) => {
                let side = if *is_high { "higher" } else { "lower" };
                Some(format!(
                    "all {side} values, which are too many to list: {}",
                    PER_CENT.exact(*chance)
                ))
            }
            None => unlisted.map(|chance| format!("{exactly}any other value: {chance}")),
        };
        let mean = format!("{} {}", PLAIN.value(&summary.mean), PLAIN.margin(&summary.mean));
        let mean = format!("mean {}, deviation {}", mean.trim_end(), deviation(summary));
        unlisted.into_iter().chain([mean]).collect()
    }
}

fn never_recorded(distribution: &Distribution, trials: u64) -> String {
    match &distribution.solved {
        Some(solved) if solved.unsolved + solved.recorded > 0.0 => {
            let most = (solved.unsolved + solved.recorded).max(1e-280);
            format!("recorded in under {} of trials", PER_CENT.rounded_up(most))
        }
        Some(_) => "never recorded".into(),
        None => format!("not recorded in any of {}", words::counted(trials, "trial")),
    }
}

/// Of so many characters.
pub(super) fn bar(length: f64) -> String {
    let eighths = (length * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
