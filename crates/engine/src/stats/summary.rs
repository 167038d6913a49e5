//! The summary of a numeric output.

use oddsmith_model::Summary;
use oddsmith_model::estimate::quantile;

use super::evidence::Evidence;
use crate::exact::Solution;
use crate::plan::Range;

const QUANTILES: [f64; 5] = [0.05, 0.25, 0.5, 0.75, 0.95];
/// With more than this share of the trials unknown, no quantile is given.
const MISSING_FROM_QUANTILES: f64 = 1e-13;

pub fn summary(evidence: &Evidence<'_>) -> Summary {
    let (shares, deviation): (Vec<(i64, f64)>, _) = match (&evidence.sample, evidence.solution) {
        (Some(sample), _) => (
            sample
                .counts
                .iter()
                .map(|(value, count)| (*value, *count as f64 / sample.trials as f64))
                .collect(),
            sample.deviation(),
        ),
        (None, solution) => (
            solution
                .filter(|solution| solution.missing() < MISSING_FROM_QUANTILES)
                .map(|solution| solution.chances.clone())
                .unwrap_or_default(),
            evidence.exact_deviation(),
        ),
    };
    let mut spread = [None; 7];
    spread[1..6].copy_from_slice(&QUANTILES.map(|share| quantile(shares.iter().copied(), share)));
    let known = evidence
        .solution
        .filter(|_| evidence.sample.is_none())
        .map_or([true; 2], |solution| known_ends(solution, evidence.record.range));
    spread[0] = shares.first().filter(|_| known[0]).map(|(value, _)| *value);
    spread[6] = shares.last().filter(|_| known[1]).map(|(value, _)| *value);
    Summary {
        mean: evidence.mean(),
        fraction: evidence.mean_fraction(),
        deviation: deviation.map(|deviation| evidence.in_units(deviation)),
        spread: spread.map(|value| value.map(|value| evidence.in_units(value as f64))),
    }
}

/// Whether the lowest and the highest value found are the furthest there are. With a loop
/// unfinished, that is sure only of a value on the plan's own bound.
fn known_ends(solution: &Solution, possible: Range) -> [bool; 2] {
    let ends = [(solution.chances.first(), possible.low), (solution.chances.last(), possible.high)];
    ends.map(|(end, bound)| solution.unsolved == 0.0 || end.is_some_and(|(end, _)| *end == bound))
}
