use oddsmith::study::Compare;

use crate::common::{Row, Sandbox, number};
use crate::*;

const RISK: &str = include_str!("../../benches/rules/risk.rule");

fn width(row: &Row) -> f64 {
    number(row, "ci_high") - number(row, "ci_low")
}

/// The paired interval's width, as a share of that of the difference of two separate runs.
fn width_ratio(row: &Row, trials: f64) -> f64 {
    let variance = |side| number(row, side) * (1.0 - number(row, side)) / trials;
    width(row) / (2.0 * 1.96 * (variance("before") + variance("after")).sqrt())
}

#[test]
fn spies_add_a_sixth_and_pairing_narrows_the_interval() {
    let command =
        format!("compare dba/intelligence --change improved=true --measure '{INITIATIVE}'");
    let exact = &rows(&Sandbox::new(), &command)[0];
    assert_near(number(exact, "before"), 9.0 / 36.0);
    assert_near(number(exact, "difference"), 1.0 / 6.0);
    assert_eq!(exact["ci_low"], "");

    let rolled = &rows(&Sandbox::new(), &format!("{command} --method simulate --trials 100k"))[0];
    assert!((number(rolled, "difference") - 1.0 / 6.0).abs() < width(rolled));
    assert!(width_ratio(rolled, 1e5) <= 0.7, "{rolled:?}");
}

#[test]
fn pairing_survives_loops() {
    let sandbox = Sandbox::new();
    sandbox.write("risk.rule", RISK);
    let command = "compare risk.rule --change attackers+=1";
    let rolled = &rows(&sandbox, &format!("{command} --method simulate --trials 20k"))[0];
    assert!(width_ratio(rolled, 2e4) < 0.5, "{rolled:?}");
    let exact = number(&rows(&sandbox, command)[0], "difference");
    assert!((number(rolled, "difference") - exact).abs() < width(rolled));
}

#[test]
fn a_comment_or_an_unrelated_die_changes_exactly_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("risk.rule", RISK);
    let in_the_loop = RISK.replace("    let attack ", "    let weather = d8\n    let attack ");
    assert_ne!(in_the_loop, RISK);
    for copy in [
        format!("# Revised.\n{RISK}"),
        RISK.replace("var attacking", "let omen = d20\nvar attacking"),
        in_the_loop,
    ] {
        sandbox.write("copy.rule", copy);
        let command = "compare risk.rule --against copy.rule --trials 5000";
        let rolled = &rows(&sandbox, &format!("{command} --method simulate"))[0];
        assert_eq!((number(rolled, "difference"), width(rolled)), (0.0, 0.0));
        assert_eq!(number(&rows(&sandbox, command)[0], "difference"), 0.0);
    }
}

#[test]
fn a_difference_that_was_never_seen_keeps_an_honest_bound() {
    let sandbox = Sandbox::new();
    sandbox.write("rare.rule", "param luck = 0  output win = d2 == 1 or d100000000 <= luck");
    let command = "compare rare.rule --change luck=1 --method simulate --trials 10k";
    let row = &rows(&sandbox, command)[0];
    assert_eq!(number(row, "difference"), 0.0);
    // By the rule of three, nothing under 3 / n can be ruled out.
    assert!((3e-4..5e-4).contains(&number(row, "ci_high")), "{row:?}");
    assert_says(&sandbox.ok(&words(command)).stdout, "The difference is within the noise");
}

#[test]
fn intervals_cover_common_rare_and_conditional_differences() {
    let rule = "param edge = 0  let roll = d1000  output win = roll <= 500 + edge  output roll";
    let cases = [
        ("chance(win)", 2, 0.002),
        ("chance(win)", 100, 0.1),
        ("mean(roll when win)", 100, 50.0),
        ("chance(win) / chance(not win)", 100, 0.5),
    ];
    for (measure, edge, truth) in cases {
        let study = Compare::new(sweep(rule, &[]).measure(measure).unwrap())
            .change(&format!("edge={edge}"));
        let covers = |seed: &u64| {
            let found = study.run(&rolling(2_000, *seed)).unwrap().rows[0].found;
            found.difference.interval.is_some_and(|(low, high)| (low..=high).contains(&truth))
        };
        let covered = (0..400).filter(covers).count();
        assert!(covered >= 366, "{measure} with {edge}: {covered} of 400");
    }
}

#[test]
fn without_a_measure_every_outcome_and_mean_is_compared_even_a_new_label() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "old.rule",
        r#"let r = d6  output r  output kind = if r > 3 then "hit" else "miss""#,
    );
    sandbox.write(
        "new.rule",
        r#"let r = d8  output r  output extra = r > 1
           output kind = if r == 8 then "crit" else if r > 3 then "hit" else "miss""#,
    );
    let ran = sandbox.ok(&words("compare old.rule --against new.rule --format csv"));
    let difference = |measure: &str| {
        number(ran.rows().iter().find(|row| row["measure"] == measure).unwrap(), "difference")
    };
    assert_near(difference("mean(r)"), 1.0);
    assert_eq!(difference(r#"chance(kind == "hit")"#), 0.0);
    assert_near(difference(r#"chance(kind == "miss")"#), -1.0 / 8.0);
    assert_near(difference(r#"chance(kind == "crit")"#), 1.0 / 8.0);
    assert_says(&ran.stderr, "Left out `extra`");
}

#[test]
fn a_relative_change_skips_the_cells_it_takes_out_of_the_domain() {
    let ran =
        with_attack().ok(&words("compare attack.rule bonus=2..4 --change bonus+=1 --format csv"));
    assert!(ran.stdout.starts_with(
        "bonus,measure,before,after,difference,ci_low,ci_high,exact_low,exact_high\n"
    ));
    assert_eq!(ran.rows().len(), 2);
    assert_says(&ran.stderr, "Skipped 1 cell");
}

#[test]
fn followers_and_parameters_in_a_measure_take_the_change() {
    let rule = "param a = 1  param b = 1  output total = d2 + a + b";
    let cells = sweep(rule, &["a=2", "b=@a"]).measure("mean(total) * a").unwrap();
    let found = Compare::new(cells).change("a-=3/2").run(&exactly()).unwrap().rows[0].found;
    assert_eq!((found.before.exact, found.after.exact), (Some(11.0), Some(1.25)));
}

#[test]
fn a_precision_applies_to_the_difference_and_both_adds_the_exact_one() {
    let mut options = rolling(1, 1);
    (options.effort, options.method) = (Effort::Precision(0.002), Method::Both);
    let found = Compare::new(sweep(ATTACK, &[])).change("bonus=1").run(&options).unwrap();
    let difference = found.rows[0].found.difference;
    assert!((0.001..=0.002).contains(&difference.margin().unwrap()));
    assert_near(difference.exact.unwrap(), 1.0 / 6.0);
}

#[test]
fn wrong_changes_are_refused_with_the_fix() {
    for (arguments, advice) in [
        ("--change bonus=+1", "write `bonus+=1` to add 1, or `bonus=1` to set it"),
        ("--change bonos=1", "did you mean `bonus`?"),
        ("--change bonus=1..2", "several values"),
        ("--change bonus=1 --change bonus+=1", "changed twice"),
        ("--change bonus+=9", "cannot be made in any cell"),
        ("--change bonus=1 --measure bonus", "write `mean(bonus)`"),
        ("", "--change"),
    ] {
        assert_says(
            &with_attack().refused(&words(&format!("compare attack.rule {arguments}"))),
            advice,
        );
    }
}

#[test]
fn a_small_change_in_a_large_mean_is_found() {
    for rest in ["10000000000000 + d6", "1000000000000000000 + d6!", "d6 * 1000000000000"] {
        let rule = format!("param b = 0  output x = b + {rest}");
        let found = Compare::new(sweep(&rule, &[])).change("b+=1").run(&exactly()).unwrap();
        assert!((found.rows[0].found.difference.exact.unwrap() - 1.0).abs() < 1e-9, "{rest}");
    }
}

#[test]
fn a_difference_that_a_jackpot_could_move_says_so() {
    let rule = "param prize = 0  output x = d6 + (if d1000000 == 1 then prize else 0)";
    let compare = Compare::new(sweep(rule, &[])).change("prize=1000000");
    let found = compare.run(&rolling(10_000, 1)).unwrap();
    assert_says(&found.notes.concat(), "`mean(x)` may be too narrow");
}

#[test]
fn both_sides_are_shown_under_their_names_in_the_table_the_chart_and_a_report() {
    let sandbox = with_attack();
    let command = "compare attack.rule --change bonus+=1 --before 'Old <rule>' --after 'New rule'";
    let shown = sandbox.ok(&words(command)).stdout;
    assert_says(&shown, "goes from 33.33% (Old <rule>) to 50.00% (New rule)");
    for cells in ["", "bonus=0..2", "idle=0..20", "idle=0..5 bonus=0..3"] {
        sandbox.ok(&words(&format!("{command} {cells} --out out")));
        let chart = sandbox.read("out/compare-sides.svg");
        assert!(chart.contains("Old &lt;rule&gt;") && chart.contains("New rule"), "{cells}");
        let report = sandbox.read("out/compare-report.html");
        assert!(report.matches("<figure").count() == 2 && !report.contains("<rule>"));
    }
    assert!(sandbox.read("out/compare.csv").starts_with("idle,bonus,measure,before,after,"));
    let same = "compare attack.rule --change bonus+=1 --before A --after A";
    assert_says(&sandbox.refused(&words(same)), "the same name");
}
