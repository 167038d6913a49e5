//! A solved output's summary and measures, held to the chances that brute force counted.

use std::collections::BTreeMap;

use oddsmith_engine::Findings;
use oddsmith_engine::exact::{self, Budget};
use oddsmith_engine::plan::Planner;
use oddsmith_language::rule::{Measure, Rule};
use oddsmith_model::{Distribution, Estimate, Value};

use super::brute_force::Ratio;

/// Each value with its chance given that it is recorded, in rising order.
fn shares(chances: &BTreeMap<Value, Ratio>) -> Option<Vec<(f64, f64)>> {
    let chance = |(top, bottom): &Ratio| *top as f64 / *bottom as f64;
    let recorded: f64 = chances.values().map(chance).sum();
    let share =
        |(value, ratio): (&Value, _)| Some((value.as_number()?.to_f64(), chance(ratio) / recorded));
    chances.iter().map(share).collect::<Option<Vec<_>>>().filter(|shares| !shares.is_empty())
}

fn mean_of(shares: &[(f64, f64)], of: impl Fn(f64) -> f64) -> f64 {
    shares.iter().map(|(value, share)| of(*value) * share).sum()
}

/// `size` is that of the terms which brute force added up.
#[track_caller]
fn assert_close(found: Option<f64>, expected: f64, size: f64, what: &str) {
    let found = found.unwrap_or_else(|| panic!("{what} is empty, and not {expected}"));
    assert!((found - expected).abs() <= 1e-11 * size, "{what} is {found}, and not {expected}");
}

fn measured(rule: &Rule, text: &str) -> Option<Estimate> {
    let (measure, cell) = (Measure::parse(rule, text).unwrap(), rule.defaults());
    let plan = |pools| {
        let mut planner = Planner::new(rule, &cell, pools)?;
        measure.terms.iter().try_for_each(|term| planner.record_term(term).map(drop))?;
        Ok(planner.finish())
    };
    let (solved, records) =
        (exact::solve(&plan, Budget::SMALL).ok()?, Vec::from_iter(0..measure.terms.len()));
    Some(Findings::of(None, Some(solved)).estimate(&measure.formula, &cell, &records))
}

/// For an output of which brute force followed every trial to its end.
pub fn assert_figures(
    rule: &Rule,
    name: &str,
    exact: &Distribution,
    chances: &BTreeMap<Value, Ratio>,
) {
    let Some((summary, shares)) = exact.summary.as_ref().zip(shares(chances)) else { return };
    let (mean, size) = (mean_of(&shares, |value| value), mean_of(&shares, f64::abs));
    assert_close(summary.mean.exact, mean, size, "the mean");
    let deviation = mean_of(&shares, |value| (value - mean).powi(2)).sqrt();
    assert_close(summary.deviation, deviation, deviation + size, "the deviation");
    for (found, share) in summary.spread.into_iter().zip([0.0, 0.05, 0.25, 0.5, 0.75, 0.95, 1.0]) {
        let reached = |at_most: f64| mean_of(&shares, |value| f64::from(value <= at_most));
        let mut values = shares.iter().map(|(value, _)| *value);
        let quantile = match share {
            1.0 => values.next_back(),
            _ => values.find(|value| reached(*value) >= share - 1e-13),
        };
        assert_close(
            found,
            quantile.unwrap(),
            quantile.unwrap().abs(),
            &format!("quantile {share}"),
        );
    }
    let positive = mean_of(&shares, |value| f64::from(value > 0.0));
    let text = format!("(mean({name}) - chance({name} > 0)) / (2 + chance({name} > 0))");
    if let Some(found) = measured(rule, &text) {
        assert_close(found.exact, (mean - positive) / (2.0 + positive), size + positive, &text);
    }
}

/// Where brute force left some trials, what it saw must still lie between the ends that are given.
pub fn assert_within_ends(exact: &Distribution, chances: &BTreeMap<Value, Ratio>) {
    let Some((summary, shares)) = exact.summary.as_ref().zip(shares(chances)) else { return };
    let [least, .., most] = summary.spread;
    for (value, _) in shares {
        let slack = 1e-12 * value.abs();
        assert!(least.is_none_or(|least| least <= value + slack), "{value} is under {least:?}");
        assert!(most.is_none_or(|most| most >= value - slack), "{value} is over {most:?}");
    }
}
