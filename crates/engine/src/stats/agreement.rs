//! Whether counts could have come from given chances: a G-test, whose far tail stays nearer its
//! chi-squared limit than that of Pearson's statistic.

use oddsmith_model::Distribution;
use statrs::distribution::{ChiSquared, ContinuousCDF};
use statrs::function::gamma::gamma_lr;

/// Rarer outcomes are pooled with their neighbours until this many are expected.
const LEAST_EXPECTED: f64 = 25.0;
/// Two tests share the risk, and counts are whole numbers, which can double the G-test's.
const SAFETY: f64 = 4.0;

/// The p-value of the simulated counts, out of `all_trials`, against the exact chances.
pub fn agreement(distribution: &Distribution, all_trials: u64) -> Option<f64> {
    let (trials, solved) = (distribution.trials?, distribution.solved.as_ref()?);
    let is_cut_off = distribution.cut_off_tail().is_some();
    let (listed, beyond): (Vec<_>, Vec<_>) =
        distribution.outcomes.iter().partition(|it| it.is_final || !is_cut_off);
    let missing = if is_cut_off { 0.0 } else { solved.unsolved };
    let outcomes =
        listed.iter().map(|outcome| (outcome.count, outcome.exact * solved.recorded + missing));
    let outcomes = outcomes
        .chain(is_cut_off.then(|| (beyond.iter().map(|it| it.count).sum(), solved.unsolved)));
    let unrecorded = (all_trials - trials, (1.0 - solved.recorded).max(0.0) + f64::EPSILON);
    Some(p_value(&outcomes.chain([unrecorded]).collect::<Vec<_>>()))
}

/// The p-value of counts, each with its outcome's chance. It is 0 if the impossible was seen.
fn p_value(outcomes: &[(u64, f64)]) -> f64 {
    if outcomes.iter().any(|(count, chance)| *count > 0 && *chance <= 0.0) {
        return 0.0;
    }
    let trials: f64 = outcomes.iter().map(|(count, _)| *count as f64).sum();
    let (mut bins, mut pooled) = (Vec::new(), (0.0, 0.0));
    for (count, chance) in outcomes {
        let (seen, expected) = (*count as f64, chance * trials);
        if expected >= LEAST_EXPECTED {
            bins.push((seen, expected));
            continue;
        }
        pooled = (pooled.0 + seen, pooled.1 + expected);
        if pooled.1 >= LEAST_EXPECTED {
            bins.push(std::mem::take(&mut pooled));
        }
    }
    // The G-test fails on a bin this small, so it joins another, and gets an exact test of its own.
    let (seen, expected) = pooled;
    let smallest = bins.iter_mut().min_by(|a, b| a.1.total_cmp(&b.1));
    smallest.into_iter().for_each(|bin| *bin = (bin.0 + seen, bin.1 + expected));
    let poisson_tail = if seen > expected { gamma_lr(seen, expected) } else { 1.0 };
    (SAFETY * g_test(&bins).min(poisson_tail)).min(1.0)
}

/// Each bin has its count and the count that is expected.
fn g_test(bins: &[(f64, f64)]) -> f64 {
    let Ok(limit) = ChiSquared::new(bins.len() as f64 - 1.0) else { return 1.0 };
    let deviance = |&(seen, expected): &(f64, f64)| {
        2.0 * (expected - seen + if seen > 0.0 { seen * (seen / expected).ln() } else { 0.0 })
    };
    // Williams's correction for the statistic's bias in small bins.
    let bias =
        bins.iter().map(|(_, expected)| 1.0 / (6.0 * expected)).sum::<f64>() / limit.freedom();
    limit.sf((bins.iter().map(deviance).sum::<f64>() / (1.0 + bias)).max(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_coin_that_is_off_by_two_deviations_has_the_normal_p_value() {
        assert!((g_test(&[(501e3, 5e5), (499e3, 5e5)]) - 0.0455).abs() < 1e-4);
    }

    #[test]
    fn an_impossible_or_far_too_common_outcome_is_caught() {
        assert_eq!(p_value(&[(999_999, 1.0), (1, 0.0)]), 0.0);
        assert!(p_value(&[(999_970, 1.0 - 1e-6), (30, 1e-6)]) < 1e-20);
        assert!(p_value(&[(999_998, 1.0 - 1e-6), (2, 1e-6)]) > 0.1);
    }

    /// Adds up the binomial chances of all the counts that raise an alarm.
    #[test]
    fn false_alarms_are_as_rare_as_stated_however_rare_an_outcome_is() {
        use statrs::distribution::{Binomial, Discrete};
        for trials in [60, 1_000, 1_000_000] {
            for expected in (0..400).map(|step| 1e-7 * 1.053_f64.powi(step)) {
                let chance = (expected / trials as f64).min(0.5);
                let law = Binomial::new(chance, trials).unwrap();
                let alarms = (0..=trials.min(400)).filter(|seen| {
                    p_value(&[(trials - seen, 1.0 - chance), (*seen, chance)]) < 1e-6
                });
                let risk: f64 = alarms.map(|seen| law.pmf(seen)).sum();
                assert!(risk <= 1e-6, "{risk} with {expected} expected in {trials}");
            }
        }
    }
}
