//! An output's distribution in one cell, from either engine or both.

use std::sync::Arc;

use num_integer::Integer;

use super::agreement::agreement;
use super::{Estimate, Evidence, Summary};
use crate::base::{Number, Value};
use crate::rule::Kind;

/// Below this a float's digits mean nothing.
const LEAST_CHANCE: f64 = 1e-280;

/// What the chance given for a number is the chance of. Labels and truths are always `Exactly`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum View {
    /// That value
    #[default]
    Exactly,
    /// That value or a higher one
    AtLeast,
    /// That value or a lower one
    AtMost,
}

#[derive(Debug, Clone)]
pub struct Distribution {
    /// Numbers rise; labels and truths are all there, in their order.
    pub outcomes: Vec<Outcome>,
    /// The simulated trials that recorded it.
    pub trials: Option<u64>,
    pub solved: Option<Solved>,
    /// For numbers.
    pub summary: Option<Box<Summary>>,
}

#[derive(Debug, Clone, Copy)]
pub struct Solved {
    /// The chance that it is recorded.
    pub recorded: f64,
    pub unsolved: f64,
    /// What the outcomes' ways are out of, if they are known.
    pub ways: Option<u128>,
}

#[derive(Debug, Clone)]
pub struct Outcome {
    pub value: Value,
    pub count: u64,
    pub exact: f64,
    pub ways: u128,
}

impl Distribution {
    /// `labels` are those of the simulated plan, and then those of the solved one.
    pub fn of(evidence: &Evidence<'_>, kind: &Kind, labels: [&[Arc<str>]; 2]) -> Self {
        let seen = evidence.sample.as_ref().map_or(&[][..], |sample| &sample.counts);
        let possible = evidence.solution.map_or(&[][..], |solution| &solution.chances);
        let mut numbers: Vec<i64> = Vec::new();
        let mut outcomes: Vec<Outcome> = match kind {
            Kind::Truth => [false, true].map(Value::Truth).map(blank).into(),
            Kind::Label(labels) => labels.iter().cloned().map(Value::Label).map(blank).collect(),
            Kind::Number => {
                numbers.extend(
                    seen.iter()
                        .map(|(value, _)| value)
                        .chain(possible.iter().map(|(value, _)| value)),
                );
                numbers.sort();
                numbers.dedup();
                let number = |scaled: &i64| {
                    Number::ratio((*scaled).into(), evidence.record.per.into())
                        .unwrap_or(Number::ZERO)
                };
                numbers.iter().map(number).map(Value::Number).map(blank).collect()
            }
        };
        let row = |held: i64, names: &[Arc<str>]| match kind {
            Kind::Truth => held as usize,
            Kind::Label(labels) => labels
                .iter()
                .position(|label| *label == names[held as usize])
                .expect("the checker lists every label"),
            Kind::Number => numbers.partition_point(|number| *number < held),
        };
        seen.iter().for_each(|(value, count)| outcomes[row(*value, labels[0])].count = *count);
        let ways = evidence.solution.and_then(|solution| solution.ways.as_ref());
        for (index, (value, chance)) in possible.iter().enumerate() {
            let outcome = &mut outcomes[row(*value, labels[1])];
            (outcome.exact, outcome.ways) = (*chance, ways.map_or(0, |ways| ways[index]));
        }

        let solved = evidence.solution.map(|solution| Solved {
            recorded: solution.recorded,
            unsolved: solution.unsolved,
            ways: ways.map(|ways| ways.iter().sum()),
        });
        let summary = (*kind == Kind::Number).then(|| Summary::of(evidence).into());
        Self {
            outcomes,
            trials: evidence.sample.as_ref().map(|sample| sample.trials),
            solved,
            summary,
        }
    }

    /// Turns the chances of single numbers into those of the view.
    pub fn viewed(mut self, view: View) -> Self {
        match (self.summary.is_some(), view) {
            (true, View::AtLeast) => accumulate(self.outcomes.iter_mut().rev()),
            (true, View::AtMost) => accumulate(self.outcomes.iter_mut()),
            _ => {}
        }
        self
    }

    /// The p-value of the simulated counts, out of `all_trials`, against the exact chances.
    pub fn agreement(&self, all_trials: u64) -> Option<f64> {
        let (trials, solved) = (self.trials?, self.solved?);
        let outcomes = self
            .outcomes
            .iter()
            .map(|outcome| (outcome.count, outcome.exact * solved.recorded + solved.unsolved));
        let unrecorded = (all_trials - trials, (1.0 - solved.recorded).max(0.0) + f64::EPSILON);
        Some(agreement(&outcomes.chain([unrecorded]).collect::<Vec<_>>()))
    }

    pub fn chance(&self, outcome: &Outcome) -> Estimate {
        let exact = self
            .solved
            .filter(|solved| solved.recorded > 0.0)
            .map(|_| if outcome.exact < LEAST_CHANCE { 0.0 } else { outcome.exact });
        match self.trials {
            Some(trials) => Estimate { exact, ..Estimate::share(outcome.count, trials) },
            None => Estimate::solved(exact),
        }
    }

    /// The outcome for any value, also a number that has no row. The distribution is already `viewed`.
    pub fn outcome(&self, value: &Value, viewed: View) -> Outcome {
        let found = match (
            value,
            self.outcomes.binary_search_by(|outcome| outcome.value.cmp(value)),
            viewed,
        ) {
            (Value::Number(_), Ok(position), _)
            | (Value::Number(_), Err(position), View::AtLeast) => self.outcomes.get(position),
            (Value::Number(_), Err(position), View::AtMost) => {
                position.checked_sub(1).map(|below| &self.outcomes[below])
            }
            (Value::Number(_), ..) => None,
            _ => self.outcomes.iter().find(|outcome| outcome.value == *value),
        };
        found.cloned().unwrap_or_else(|| blank(value.clone()))
    }

    /// The best figure for the chance of each value by itself, if the output is ever recorded.
    pub fn single_chances(&self, viewed: View) -> Option<Vec<f64>> {
        let chances: Vec<f64> = self
            .outcomes
            .iter()
            .map(|outcome| self.chance(outcome).best())
            .collect::<Option<_>>()?;
        let further = |index: usize| match (self.summary.is_some(), viewed) {
            (true, View::AtLeast) => chances.get(index + 1),
            (true, View::AtMost) => chances.get(index.checked_sub(1)?),
            _ => None,
        };
        (!chances.is_empty()).then(|| {
            chances
                .iter()
                .enumerate()
                .map(|(index, chance)| chance - further(index).unwrap_or(&0.0))
                .collect()
        })
    }

    /// The exact chance in lowest terms.
    pub fn fraction(&self, outcome: &Outcome) -> Option<(u128, u128)> {
        let of = self.solved?.ways.filter(|of| *of > 0)?;
        let common = outcome.ways.gcd(&of);
        Some((outcome.ways / common, of / common))
    }

    /// For an outcome with an exact chance of 0 that may yet be possible, what it is under.
    pub fn exact_bound(&self, outcome: &Outcome) -> Option<f64> {
        let solved =
            self.solved.filter(|solved| solved.recorded > 0.0 && outcome.exact < LEAST_CHANCE)?;
        let too_rare = outcome.exact > 0.0;
        (solved.unsolved > 0.0 || too_rare)
            .then(|| (solved.unsolved / solved.recorded).max(LEAST_CHANCE))
    }
}

fn blank(value: Value) -> Outcome {
    Outcome { value, count: 0, exact: 0.0, ways: 0 }
}

fn accumulate<'a>(outcomes: impl Iterator<Item = &'a mut Outcome>) {
    let (mut count, mut exact, mut ways) = (0, 0.0, 0);
    for outcome in outcomes {
        (count, exact, ways) = (count + outcome.count, exact + outcome.exact, ways + outcome.ways);
        (outcome.count, outcome.exact, outcome.ways) = (count, exact.min(1.0), ways);
    }
}
