//! What is called exact is proved, and what is not says how well it is known.

use oddsmith::{Estimate, Method, Results};

use crate::support::{only, options, solve, sweep};

const TOSSES: &str = "var n = 0  while d2 == 1 { n += 1 }";

fn measured(text: &str, measure: &str, method: Method) -> Estimate {
    let results = sweep(text, "").measure(measure).unwrap().run(&options(method, 100_000)).unwrap();
    only(&results).measure(measure).unwrap()
}

fn ends(results: &Results) -> [Option<f64>; 2] {
    [0.0, 1.0].map(|share| only(results).quantile("x", share).unwrap())
}

#[track_caller]
fn assert_close(found: Option<f64>, expected: f64) {
    assert!(
        (found.unwrap() - expected).abs() <= 1e-9 * expected.abs(),
        "{found:?}, not {expected}"
    );
}

#[test]
fn the_least_and_the_greatest_value_are_given_only_when_proved() {
    for far in [30, 100, 5_000] {
        let [least, most] =
            ends(&solve(&format!("{TOSSES}  output x = if n == {far} then -5 else n")));
        assert!(least.is_none_or(|least| least == -5.0) && most.is_none(), "{far}: {least:?}");
    }
    assert_eq!(ends(&solve("output x = 2d6!")), [Some(2.0), None]);
    assert_eq!(ends(&solve("output x = min(d6!, 20)")), [Some(1.0), Some(20.0)]);
    let pool = sweep("output x = len(sorted(2d6!))", "");
    assert_eq!(ends(&pool.run(&options(Method::Exact, 1)).unwrap())[1], None);
}

#[test]
fn a_mean_allows_for_the_trials_that_are_still_in_a_loop() {
    for far in [56, 70, 85] {
        let rule = format!("{TOSSES}  output x = if n >= {far} then 5000000000000000000 else 0");
        assert_close(only(&solve(&rule)).mean("x").unwrap().exact, 5e18 * 0.5_f64.powi(far));
    }
    let beyond = format!("{TOSSES}  output x = if n >= 2000 then 5000000000000000000 else 0");
    let mean = only(&solve(&beyond)).mean("x").unwrap();
    assert!(mean.exact.is_none() && mean.bounds.is_some_and(|(_, most)| most < 1e-12), "{mean:?}");
}

#[test]
fn a_mean_that_is_only_bounded_has_no_value_and_a_note() {
    let doubling = "var x = 1  while d2 == 1 { x += x }  output x";
    let results = solve(doubling);
    let (mean, deviation) = (only(&results).mean("x").unwrap(), only(&results).deviation("x"));
    assert_eq!((mean.value, mean.exact, deviation.unwrap()), (None, None, None));
    assert!(mean.bounds.is_some() && results.notes()[0].contains("left empty"));
}

/// So many ways to share out a few extra pips among the dice: C(dice + extra - 1, extra).
fn ways(dice: u32, extra: u32) -> f64 {
    (1..=extra).map(|pip| f64::from(dice + pip - 1) / f64::from(pip)).product()
}

#[test]
fn a_condition_too_rare_for_a_float_keeps_its_shares() {
    for (dice, total) in [
        (400, "let t = 400d6"),
        (1_000, "let t = 1000d6"),
        (420, "var t = 0  repeat 420 { t += d6 }"),
    ] {
        let results = solve(&format!("{total}  output x = t when t <= {}", dice + 5));
        let all: f64 = (0..=5).map(|extra| ways(dice, extra)).sum();
        for extra in 0..=5 {
            let found = only(&results).probability("x", &(dice + extra).to_string()).unwrap();
            assert_close(found.exact, ways(dice, extra) / all);
        }
    }
    let kept = solve("let t = 500d6kh2  output x = t when t <= 3");
    assert_close(only(&kept).probability("x", "2").unwrap().exact, 1.0 / 501.0);
}

#[test]
fn what_can_happen_has_no_exact_chance_of_zero() {
    // 24 sixes, and then a 6 that explodes.
    let far = solve("output x = d6! >= 150");
    assert_close(only(&far).probability("x", "true").unwrap().exact, 6.0_f64.powi(-25));
    let further = only(&solve("output x = d6! >= 1500")).probability("x", "true").unwrap();
    assert_close(further.exact.map(|chance| chance * 6.0_f64.powi(250)), 1.0);
    for (rule, value) in [("output x = d6! >= 3000", "true"), ("output x = 400d6", "400")] {
        let chance = only(&solve(rule)).probability("x", value).unwrap();
        assert!(chance.exact.is_none() && chance.bounds.unwrap().1 < 1e-15, "{rule}: {chance:?}");
    }
    let never = solve(&format!("{TOSSES}  output x = n < 0"));
    assert_eq!(only(&never).probability("x", "true").unwrap().exact, Some(0.0));
}

/// The sum of two counts of tosses is k with a chance of (k + 1) / 2^(k + 2).
#[test]
fn every_row_of_an_endless_output_is_right_in_its_own_digits() {
    let results =
        solve(&format!("{TOSSES}  var m = 0  while d2 == 1 {{ m += 1 }}  output x = n + m"));
    let rows = only(&results).distribution("x").unwrap();
    assert!(rows.len() > 50);
    for (value, chance) in rows {
        let k: i32 = value.parse().unwrap();
        let truth = f64::from(k + 1) * 0.5_f64.powi(k + 2);
        assert!((chance.exact.unwrap() / truth - 1.0).abs() < 1e-6, "{k}: {chance:?}");
        assert!(chance.bounds.is_none_or(|(low, high)| low <= truth && truth <= high));
    }
}

#[test]
fn large_means_cancel_without_losing_what_is_left() {
    for size in ["10000000000", "1000000000000"] {
        let rule = format!("output x = d6 * {size}  output y = x + d2");
        assert_eq!(measured(&rule, "mean(y) - mean(x)", Method::Exact).exact, Some(1.5));
        let (low, high) = measured(&rule, "mean(y) - mean(x)", Method::Simulate).interval.unwrap();
        // The margin of a d2's mean is 0.0031.
        assert!(low < 1.5 && 1.5 < high && (0.006..0.02).contains(&(high - low)), "{low} {high}");
    }
    let offset = "output x = 4000000000000000000 + d6";
    assert_eq!(measured(offset, "mean(x) - 4000000000000000000", Method::Exact).exact, Some(3.5));
    let (low, high) = measured(offset, "mean(x)", Method::Simulate).interval.unwrap();
    assert!(low < high);
    let nearly = measured("output x = d6! < 150", "1 - chance(x)", Method::Exact);
    assert!(nearly.exact.is_none_or(|exact| (exact * 6.0_f64.powi(25) - 1.0).abs() < 1e-6));
}

#[test]
fn what_cancels_in_floats_is_given_with_its_error() {
    let rule = "output x = max(d6!, d8!) * 10000000000  output y = x + d2";
    let found = measured(rule, "mean(y) - mean(x)", Method::Exact);
    assert!(
        found.exact.is_none() && found.bounds.is_some_and(|(low, high)| low < 1.5 && 1.5 < high)
    );
}

#[test]
fn a_value_is_found_by_the_text_that_lists_it_and_as_a_fraction() {
    let results = solve("output x = d6 / 3");
    let cell = only(&results);
    let listed = cell.distribution("x").unwrap().into_iter().map(|(value, _)| value);
    for value in listed.chain(["1/3".into(), "4/6".into()]) {
        assert_close(cell.probability("x", &value).unwrap().exact, 1.0 / 6.0);
    }
}

#[test]
fn auto_and_both_answer_wherever_simulation_does() {
    // All three dice stay under 6, or else the highest is a 6.
    let highest: f64 = (0..6).map(|under| 1.0 - (f64::from(under) / 6.0).powi(3)).sum();
    let rare_fault = "output x = d6 + floor(1 / (d100 + d100 + d100 + d100 - 4)) * 0";
    let rarely_endless = "var x = d6  let stuck = happens(0.000000000001)  var flip = 0
        while stuck and flip < 2 { flip = 1 - flip }  output x";
    let rules = [
        ("output x = sorted(3d6!)[1]", highest, "simulated"),
        (rare_fault, 3.5, "divides by zero"),
        (rarely_endless, 3.5, "may never end"),
    ];
    for method in [Method::Auto, Method::Both] {
        for (rule, mean, note) in rules {
            let results = sweep(rule, "").run(&options(method, 500_000)).unwrap();
            let found = only(&results).mean("x").unwrap();
            assert!((found.best().unwrap() - mean).abs() < 0.02, "{rule}: {found:?}");
            let is_told = results.notes().iter().any(|said| said.contains(note));
            assert!(
                is_told || found.exact.is_some() && note == "simulated",
                "{:?}",
                results.notes()
            );
        }
        let common = sweep("output x = floor(1 / (d6 - 1))", "").run(&options(method, 1_000));
        assert!(common.unwrap_err().message().contains("divides by zero"));
    }
}

#[test]
fn auto_simulates_a_mean_that_the_solver_can_only_bound() {
    // The sum of 0.7 * 0.6^n.
    let doubling = "var x = 1  while d10 <= 3 { x = x * 2 }  output x";
    let mean = measured(doubling, "mean(x)", Method::Auto);
    assert!((mean.value.unwrap() - 1.75).abs() < 0.1, "{mean:?}");
}

#[test]
fn what_is_too_small_to_show_does_not_pass_for_zero() {
    let rest = measured("output a = 100d6 > 100", "1 - chance(a)", Method::Exact);
    assert!(rest.bounds.is_some_and(|(_, most)| most >= 6_f64.powi(-100)), "{rest:?}");
    let rule = "let t = 300d6  output a = t == 300  output b = t == 301";
    let ratio = measured(rule, "chance(a) * chance(a) / chance(b) / chance(b)", Method::Exact);
    assert!(ratio.exact.is_none_or(|exact| (exact * 90_000.0 - 1.0).abs() < 1e-6), "{ratio:?}");
}
