use crate::common::Sandbox;
use crate::*;

fn measured(roll: &str, measure: &str, options: &str) -> common::Row {
    rows(&Sandbox::new(), &format!("roll '{roll}' --measure '{measure}' {options}")).remove(0)
}

#[test]
fn a_quantile_is_the_lowest_value_that_reaches_its_share() {
    for (roll, measure, fraction) in [
        ("d6", "median(result)", "3"),
        ("d6 / 2", "median(result)", "3/2"),
        // 33 of 36 rolls are 10 or less, and 30 are 9 or less.
        ("2d6", "quantile(result, 90%)", "10"),
        ("2d6", "quantile(result, 5/6)", "9"),
        ("d20", "median(result when result > 10)", "15"),
        ("d20", "quantile(result, 0.1 when result > 10)", "11"),
        ("d100", "(quantile(result, 75%) - quantile(result, 25%)) / mean(result)", "100/101"),
        // 1 in 36 is over 12, and 4 in 216 are over 14.
        ("d6!", "quantile(result, 98%)", "14"),
    ] {
        assert_eq!(
            measured(roll, measure, "")["fraction"].trim_end_matches("/1"),
            fraction,
            "{measure}"
        );
    }
}

#[test]
fn simulated_intervals_cover_the_true_quantile() {
    let rule = "output x = d1000";
    for (formula, truth, fewest) in [
        ("median(x)", 500.0, 1),
        ("quantile(x, 95%)", 950.0, 1),
        ("quantile(x, 75%) - quantile(x, 25%)", 500.0, 0),
    ] {
        let sweep = sweep(rule, &[]).measure(&format!("q={formula}")).unwrap();
        let misses = (0..400).filter(|seed| {
            let results = sweep.run(&rolling(200, *seed)).unwrap();
            let (low, high) =
                results.cells().next().unwrap().measure("q").unwrap().interval.unwrap();
            assert!(high - low < 500.0);
            truth < low || truth > high
        });
        assert!((fewest..=28).contains(&misses.count()), "{formula}");
    }
    let wavering = measured("d6", "median(result)", "--method simulate");
    assert_eq!(
        [common::number(&wavering, "ci_low"), common::number(&wavering, "ci_high")],
        [3.0, 4.0]
    );
}

#[test]
fn quantiles_can_be_compared_tuned_and_checked() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rule", "param bonus = 0 in 0..9  output x = 2d6 + bonus");
    for method in ["exact", "simulate --trials 20k"] {
        let change = rows(
            &sandbox,
            &format!("compare a.rule --change bonus+=2 --measure median(x) --method {method}"),
        );
        assert_eq!(numbers(&change, "difference"), [2.0]);
        let best = rows(
            &sandbox,
            &format!("tune a.rule bonus=all --measure median(x) --target 11 --method {method}"),
        );
        assert_eq!(best[0]["bonus"], "4");
        let analysis = "rule = 'a.rule'\n[[target]]\nmeasure = 'quantile(x, 90%)'\nat_most = 9\n";
        assert_eq!(
            sandbox
                .write("a.toml", analysis)
                .run(&words(&format!("check a.toml --method {method}")))
                .status,
            1
        );
    }
}

#[test]
fn a_wrong_quantile_is_refused() {
    for (measure, message) in [
        ("quantile(result)", "takes a value and a share"),
        ("quantile(result, 90)", "between 0 and 1"),
        ("quantile(result, 1)", "between 0 and 1"),
        ("percentile(result, 90)", "write `quantile(result, 90%)`"),
        ("mean(median(result))", "cannot hold another"),
    ] {
        assert_says(&Sandbox::new().refused(&["roll", "d6", "--measure", measure]), message);
    }
}
