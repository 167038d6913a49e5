//! Intervals say what they mean.

use oddsmith::{Estimate, Method};

use crate::support::{only, options, sweep};

/// The revolt of a minor has known odds: 4/9 of runs succeed, for 5/3 PP a run, at a mean strength of 11/3.
#[test]
fn over_a_thousand_seeds_intervals_cover_the_truth_95_times_in_100() {
    let measures = [
        ("chance(revolt)", 4.0 / 9.0),
        ("mean(pp_spent)", 5.0 / 3.0),
        ("mean(strength)", 11.0 / 3.0),
        ("mean(pp_spent when revolt)", 1.25),
        ("mean(pp_spent) / chance(revolt)", 3.75),
        ("mean(strength) * chance(revolt) - mean(pp_spent when revolt)", 44.0 / 27.0 - 1.25),
    ];
    let sweep = measures.iter().fold(sweep("eia/revolt", "max_tries=12"), |sweep, (measure, _)| {
        sweep.measure(measure).unwrap()
    });
    let mut covered = [0; 8];
    for seed in 0..1_000 {
        let mut options = options(Method::Simulate, 2_000);
        (options.seed, options.threads) = (seed, Some(1));
        let results = sweep.run(&options).unwrap();
        let cell = only(&results);
        let in_tables = [
            (cell.probability("strength", "6").unwrap(), 1.0 / 6.0),
            (cell.mean("strength").unwrap(), 11.0 / 3.0),
        ];
        let estimates = measures
            .iter()
            .map(|(measure, truth)| (cell.measure(measure).unwrap(), *truth))
            .chain(in_tables);
        for (covered, (estimate, truth)) in covered.iter_mut().zip(estimates) {
            let (low, high) = estimate.interval.unwrap();
            *covered += usize::from(low <= truth && truth <= high);
        }
    }
    println!("covered, of 1,000: {covered:?}");
    assert!(covered.iter().all(|covered| (930..=970).contains(covered)), "{covered:?}");
}

fn measured(text: &str, measure: &str, trials: u64) -> Estimate {
    let sweep = sweep(text, "").measure(measure).unwrap();
    only(&sweep.run(&options(Method::Simulate, trials)).unwrap()).measure(measure).unwrap()
}

#[test]
fn what_was_never_seen_keeps_an_interval_above_zero() {
    let rare = "output jackpot = d1000000000 == 1  output prize = 50 * jackpot";
    // Wilson's upper end for no hits is z² / (n + z²).
    let bound = 3.841_458_820_694_124 / 1_003.841_458_820_694;
    assert!((measured(rare, "chance(jackpot)", 1_000).interval.unwrap().1 - bound).abs() < 1e-12);
    assert!(
        (measured(rare, "mean(prize)", 1_000).interval.unwrap().1 - 50.0 * bound).abs() < 1e-12
    );
}

#[test]
fn a_measure_without_a_value_is_empty() {
    let rule = "output never = d6 > d1000000000 + 4 and d1000 == 1  output size = d6 when never";
    for measure in ["mean(size)", "1 / chance(never)", "chance(never) / chance(never)"] {
        assert_eq!(measured(rule, measure, 1_000), Estimate::default(), "{measure}");
    }
}

#[test]
fn a_ratio_whose_divisor_might_be_zero_has_no_interval() {
    let estimate = measured("output x = d1000 - 500.5", "1 / mean(x)", 1_000);
    assert!(estimate.value.is_some() && estimate.interval.is_none(), "{estimate:?}");
}
