//! A quantile of one record: the lowest value at which a share of the trials is reached.
//!
//! Its interval runs between two of the sorted trials, which holds whatever the distribution is.

use oddsmith_model::Estimate;
use oddsmith_model::estimate::{Z, quantile};
use statrs::distribution::{Binomial, DiscreteCDF};

use super::chernoff::furthest_share;
use super::evidence::Evidence;
use crate::plan::Range;

/// From this variance of a count on, the normal curve gives its ranks to within one.
const NORMAL_VARIANCE: f64 = 1_000.0;

impl Evidence<'_> {
    /// Scaled values, as all here are.
    pub(super) fn simulated_quantile(&self, share: f64) -> Option<i64> {
        let sample = self.rolled()?;
        let shares = sample.counts.iter().map(|(value, count)| (*value, *count as f64));
        quantile(shares.map(|(value, count)| (value, count / sample.trials as f64)), share)
    }

    /// The least and the most that it can be, wherever the unsolved trials end.
    pub(super) fn solved_quantile(&self, share: f64) -> Option<[i64; 2]> {
        let (solution, possible) = (self.solution?, self.record.range);
        let at = |share| quantile(solution.chances.iter().copied(), share);
        let (missing, _) = (solution.missing(), solution.chances.first()?);
        let low = if share > missing { at(share - missing) } else { None };
        Some([low.unwrap_or(possible.low), at(share / (1.0 - missing)).unwrap_or(possible.high)])
    }

    pub(super) fn quantile_estimate(&self, share: f64) -> Estimate {
        let in_units = |scaled: i64| self.in_units(scaled as f64);
        let proved = self.solved_quantile(share).map(|ends| match ends.map(in_units) {
            [low, high] if low == high => Estimate::solved(Some(low)),
            [low, high] => Estimate::proved(high, (low, high), 0.0),
        });
        let Some(sample) = &self.sample else { return proved.unwrap_or_default() };
        let ends = self.between_ranks(|| usual_ranks(sample.trials, share));
        let interval = ends.map(|ends| ends.map(in_units).into());
        let value = self.simulated_quantile(share).map(in_units);
        Estimate::simulated(value, interval).beside(proved.unwrap_or_default())
    }

    /// The quantile lies beyond either end with a chance of at most `risk`.
    pub(super) fn quantile_bounds(&self, share: f64, risk: f64) -> Option<[i64; 2]> {
        let trials = self.rolled()?.trials as f64;
        // A count is that far from its mean at most so often, by Chernoff's bound.
        let count = |end: f64| trials * furthest_share(share, end, -risk.ln() / trials);
        self.between_ranks(|| [count(0.0).ceil() as u64, count(1.0).floor() as u64 + 1])
    }

    /// The values of two trials in rising order, from 1. Beyond them lie the ends of what is possible.
    fn between_ranks(&self, ranks: impl FnOnce() -> [u64; 2]) -> Option<[i64; 2]> {
        let (sample, possible) = (self.rolled()?, self.record.range);
        let at = |rank: u64| {
            let mut reached = 0;
            let mut counts = sample.counts.iter().filter(|_| rank > 0);
            let found = counts.find(|(_, count)| {
                reached += count;
                reached >= rank
            });
            found.map(|(value, _)| *value)
        };
        let [low, high] = ranks();
        let ends = [at(low).unwrap_or(possible.low), at(high).unwrap_or(possible.high)];
        ends.iter().all(|end| end.abs() < Range::ALL.high).then_some(ends)
    }
}

/// Those of a 95% interval: the count of trials under the quantile is binomial.
fn usual_ranks(trials: u64, share: f64) -> [u64; 2] {
    let mean = trials as f64 * share;
    let variance = mean * (1.0 - share);
    let reach = Z * variance.sqrt();
    let normal = [(mean - reach).floor() as u64, (mean + reach).ceil() as u64 + 1];
    let Some(counts) = Binomial::new(share, trials).ok().filter(|_| variance < NORMAL_VARIANCE)
    else {
        return normal;
    };
    let near = normal[0].saturating_sub(3)..=trials.min(normal[1] + 3);
    let reaching = |chance| near.clone().find(|count| counts.cdf(*count) >= chance);
    [reaching(0.025).unwrap_or(0), reaching(0.975).unwrap_or(trials) + 1]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ranks of the sign test's interval for a median, as its tables give them.
    #[test]
    fn the_ranks_for_a_median_are_those_of_the_sign_test() {
        for (trials, ranks) in [(5, [0, 6]), (10, [2, 9]), (20, [6, 15]), (100, [40, 61])] {
            assert_eq!(usual_ranks(trials, 0.5), ranks);
        }
    }
}
