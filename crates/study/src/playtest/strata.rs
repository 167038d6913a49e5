//! Ways to part a log by a parameter, as a misplay may show only where a modifier applies.

use std::collections::BTreeSet;

use oddsmith_model::Value;

use super::played::Played;

/// A number's values are joined into so many runs, and a label with more than so many is not used.
const RUNS: usize = 4;
const MOST_LABELS: usize = 40;

pub struct Strata {
    /// Each circumstance's part.
    pub parts: Vec<usize>,
    /// As in `territory=enemy`.
    pub names: Vec<String>,
}

/// For each logged parameter that an output depends on, and that has several values.
pub fn all(played: &Played<'_>, output: usize) -> Vec<Strata> {
    let grid = &played.sweep.grid;
    let behind = &grid.rule.outputs[output].depends_on;
    let bears = |param: &&usize| behind.iter().any(|it| grid.sets(**param, *it));
    played.log.params.iter().filter(bears).filter_map(|param| by(played, *param)).collect()
}

fn by(played: &Played<'_>, param: usize) -> Option<Strata> {
    let own = || played.circumstances.iter().map(|circumstance| &circumstance.values[param]);
    let values = Vec::from_iter(BTreeSet::from_iter(own()));
    let length =
        if matches!(values[0], Value::Number(_)) { values.len().div_ceil(RUNS) } else { 1 };
    let runs: Vec<&[&Value]> = values.chunks(length).collect();
    let name = |run: &&[&Value]| match (&played.sweep.rule.params[param].name, run) {
        (name, [first, .., last]) => format!("{name}={first}..{last}"),
        (name, _) => format!("{name}={}", run[0]),
    };
    let parts =
        own().map(|value| values.partition_point(|other| *other < value) / length).collect();
    (2..=MOST_LABELS)
        .contains(&runs.len())
        .then(|| Strata { parts, names: runs.iter().map(name).collect() })
}
