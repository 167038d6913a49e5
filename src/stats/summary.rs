//! The summary of a numeric output.

use super::{Estimate, Evidence};
use crate::base::limits;
use crate::exact::Solution;

const QUANTILES: [f64; 5] = [0.05, 0.25, 0.5, 0.75, 0.95];

/// Of the simulated trials if there are any, or else exact.
#[derive(Debug, Clone, Default)]
pub struct Summary {
    pub mean: Estimate,
    pub deviation: Option<f64>,
    /// `min`, the five quantiles, and `max`. A quantile is the lowest value that reaches its share.
    pub spread: [Option<f64>; 7],
}

impl Summary {
    pub fn of(evidence: &Evidence<'_>) -> Self {
        let (shares, deviation): (Vec<(i64, f64)>, _) = match (&evidence.sample, evidence.solution)
        {
            (Some(sample), _) => (
                sample
                    .counts
                    .iter()
                    .map(|(value, count)| (*value, *count as f64 / sample.trials as f64))
                    .collect(),
                sample.deviation(),
            ),
            (None, solution) => {
                let variance = evidence
                    .exact_moment(|value| value)
                    .and_then(|mean| evidence.exact_moment(|value| (value - mean).powi(2)));
                (
                    solution.map(|solution| solution.chances.clone()).unwrap_or_default(),
                    variance.map(f64::sqrt),
                )
            }
        };
        let mut spread = [None; 7];
        let (mut reached, mut next) = (0.0, 0);
        for (value, share) in &shares {
            reached += share;
            // A share that is exactly a half must not miss the median by a rounding error.
            while next < QUANTILES.len() && reached >= QUANTILES[next] - 1e-13 {
                next += 1;
                spread[next] = Some(*value);
            }
        }
        let possible = evidence.record.range;
        let is_certain = |extreme: &&(i64, f64), bound| {
            evidence.sample.is_some()
                || evidence.solution.is_some_and(|solution| is_extreme(solution, extreme, bound))
        };
        spread[0] = shares
            .first()
            .filter(|lowest| is_certain(lowest, possible.low))
            .map(|(value, _)| *value);
        spread[6] = shares
            .last()
            .filter(|highest| is_certain(highest, possible.high))
            .map(|(value, _)| *value);
        Self {
            mean: evidence.mean(),
            deviation: deviation.map(|deviation| evidence.in_units(deviation)),
            spread: spread.map(|value| value.map(|value| evidence.in_units(value as f64))),
        }
    }
}

/// Whether the furthest value found is the furthest there is. An endless tail fades into what is
/// unsolved, and the plan has no bound for it but the one that the limit on passes gives.
fn is_extreme(solution: &Solution, &(value, chance): &(i64, f64), bound: i64) -> bool {
    let stands_clear = chance * solution.recorded > 1e4 * solution.unsolved;
    solution.unsolved == 0.0
        || value == bound
        || (stands_clear && value.abs_diff(bound) < limits::PASSES / 10)
}
