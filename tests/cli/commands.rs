//! What each command shows.

use crate::common::{Sandbox, csv_rows, number};

#[test]
fn the_built_in_analyses_run_from_any_folder() {
    let sandbox = Sandbox::new();
    let ran = sandbox.ok(&["run", "revolt", "--trials", "2000"]);
    assert!(
        ran.stdout.is_empty()
            && ran.stderr.contains("trials a second")
            && ran.stderr.contains("odds agree"),
        "{}",
        ran.stderr
    );
    let manifest: serde_json::Value =
        serde_json::from_str(&sandbox.read("output/revolt/manifest.json")).unwrap();
    assert_eq!(
        [
            &manifest["format_version"],
            &manifest["seed"],
            &manifest["trials"],
            &manifest["parameters"]["revolt_needs"]
        ],
        [1, 1, 2000, 5]
    );
    assert_eq!(
        manifest["sources"][0]["text"],
        sandbox.ok(&["rules", "eia/revolt", "--source"]).stdout
    );
    let files: Vec<&str> =
        manifest["files"].as_array().unwrap().iter().map(|file| file.as_str().unwrap()).collect();
    assert!(files.iter().all(|file| sandbox.path(&format!("output/revolt/{file}")).is_file()));
    for ending in ["probabilities.csv", "summary.csv", "measures.parquet", ".svg", ".png"] {
        assert!(files.iter().any(|file| file.ends_with(ending)), "{ending}");
    }
}

#[test]
fn a_folder_of_analyses_is_preferred_to_the_built_in_ones() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "analyses/mine/hit.toml",
        "rule = \"hit.rule\"\nmethod = \"exact\"\n[sweep]\nbonus = [0, 0.5]",
    );
    sandbox
        .write("analyses/mine/hit.rule", "param bonus = 0  output total = d1 + bonus")
        .ok(&["run", "--out", "there"]);
    let rows = csv_rows(&sandbox.read("there/hit/summary.csv"));
    assert_eq!(rows.iter().map(|row| number(row, "mean")).collect::<Vec<_>>(), [1.0, 1.5]);
    assert!(!sandbox.path("there/revolt").exists());
}

#[test]
fn an_edited_copy_of_a_game_takes_the_place_of_the_built_in_one() {
    let sandbox = Sandbox::new();
    sandbox
        .write("analyses/dba/rules/intelligence.rule", "output edited = 7")
        .write("analyses/dba/intelligence.toml", "rule = \"dba/intelligence\"");
    sandbox.ok(&["run", "dba/intelligence"]);
    assert_eq!(csv_rows(&sandbox.read("output/intelligence/summary.csv"))[0]["output"], "edited");
}

#[test]
fn roll_shows_bars_a_mean_and_wargamers_fractions() {
    let shown = Sandbox::new().ok(&["roll", "2d6", "--out-of", "36"]).stdout;
    assert!(shown.contains("7    6/36  █") && shown.contains("mean 7, deviation 2.415"), "{shown}");
}

#[test]
fn roll_says_when_a_total_is_compared() {
    assert!(Sandbox::new().ok(&["roll", "5d10 >= 8"]).stderr.contains("`count(5d10 >= 8)`"));
    assert!(!Sandbox::new().ok(&["roll", "d10 >= 8"]).stderr.contains("count("));
}

#[test]
fn roll_takes_numbers_truths_and_labels_as_parameters() {
    let expression = "if flank and land == \"open\" then drm else 0";
    let rows = Sandbox::new()
        .ok(&["roll", expression, "drm=-1.5", "flank=all", "land=open,woods", "--format", "csv"])
        .rows();
    assert_eq!(
        rows.iter().map(|row| number(row, "value")).collect::<Vec<_>>(),
        [0.0, 0.0, -1.5, 0.0]
    );
}

#[test]
fn what_was_not_seen_or_not_reached_reads_under() {
    assert!(
        Sandbox::new()
            .ok(&["sweep", "dba/intelligence", "roman_lh=9", "--trials", "1000"])
            .stdout
            .contains("under 0.4%")
    );
    assert!(Sandbox::new().ok(&["roll", "d6! > 100000"]).stdout.contains("under "));
    assert!(Sandbox::new().ok(&["roll", "30d6 > 30"]).stdout.contains("over 99.9"));
}

#[test]
fn a_handed_trials_settings_reach_only_the_parameters_that_came_with_its_rule() {
    let sandbox = Sandbox::new();
    sandbox.write("scout.rule", "param bonus = 0  param sight = 0  output seen = bonus");
    sandbox.write(
        "fight.rule",
        "use \"scout\"  param bonus = 10  output total = scout(bonus = 1).seen + bonus + sight",
    );
    sandbox.write("a.rule", "use \"scout\"  use \"fight\"  let trial = scout(bonus = 2, sight = 100)  output x = fight(scout = trial).total");
    assert_eq!(
        sandbox.ok(&["sweep", "a.rule", "--format", "csv", "--trials", "1"]).rows()[0]["value"],
        "112"
    );
}

#[test]
fn a_precision_that_a_rare_output_cannot_reach_is_reported() {
    let sandbox = Sandbox::new();
    // No trial has both, though only rolling shows it.
    let ran = sandbox.write("a.rule", "let r = d2  output x = 1 when r * r == 3").ok(&[
        "sweep",
        "a.rule",
        "--precision",
        "1%",
    ]);
    assert!(ran.stderr.contains("precision was not reached"), "{}", ran.stderr);
}

#[test]
fn results_list_only_the_assumptions_that_they_rest_on() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rule", "assume guess = 2  reading strict = true  var n = 0  if strict { n += 1 }  output plain = d6 + n  output guessed = d6 + guess");
    let notes =
        |output| sandbox.ok(&["sweep", "a.rule", "--output", output, "--trials", "10"]).stderr;
    assert!(notes("guessed").contains("guess=2") && !notes("guessed").contains("strict"));
    assert!(notes("plain").contains("strict=true") && !notes("plain").contains("guess=2"));
    assert!(sandbox.ok(&["rules", "a.rule"]).stdout.contains("Rests on the assumed guess"));
}

#[test]
fn explain_finds_a_trial_and_tells_each_die_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.rule",
        "let attack = 2d6\noutput hit = attack == 12\noutput damage = d1 when hit",
    );
    let story = sandbox.ok(&["explain", "a.rule", "--where", "damage == 1"]).stdout;
    assert!(story.contains("1  2d6 rolls 6, 6: 12") && story.contains("2  hit = true"), "{story}");
    assert!(
        sandbox
            .ok(&["explain", "a.rule", "--where", "damage == 2", "--trials", "500"])
            .stderr
            .contains("None of 500 trials")
    );
}

#[test]
fn explain_folds_long_loops() {
    let story = Sandbox::new()
        .write("a.rule", "var n = 0\nrepeat 1000 { n += 1 }\noutput n")
        .ok(&["explain", "a.rule"])
        .stdout;
    assert!(
        story.contains("... 995 more passes")
            && story.contains("n becomes 1000")
            && story.lines().count() < 25,
        "{story}"
    );
}

#[test]
fn bench_counts_the_dice_of_a_rule_on_each_instruction_set() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rule", "output x = 3d6").ok(&[
        "bench",
        "a.rule",
        "--trials",
        "5000",
        "--threads",
        "2",
        "--out",
        "o",
    ]);
    let rows = csv_rows(&sandbox.read("o/bench.csv"));
    assert_eq!(
        [&rows[0]["instruction_set"], &rows[0]["threads"], &rows[1]["threads"]],
        ["baseline", "1", "2"]
    );
    assert!(rows.iter().all(|row| {
        (number(row, "dice_per_second") / number(row, "trials_per_second") - 3.0).abs() < 1e-9
    }));
    assert!(sandbox.path("o/bench.png").is_file());
}

#[test]
fn several_rolls_stand_side_by_side() {
    let sandbox = Sandbox::new();
    let rows = sandbox.ok(&["roll", "3d6", "2d10", "d20 + b", "b=0", "--format", "csv"]).rows();
    let tens = rows.iter().filter(|row| row["value"] == "10");
    let tens: Vec<_> = tens.map(|row| (&*row["roll"], &*row["fraction"])).collect();
    assert_eq!(tens, [("3d6", "1/8"), ("2d10", "9/100"), ("d20 + b", "1/20")]);

    let shown = sandbox.ok(&["roll", "3d6", "2d10", "d20"]).stdout;
    let ten = shown.lines().find(|line| line.trim_start().starts_with("10 ")).unwrap();
    assert!(["12.50%", "9.00%", "5.00%"].iter().all(|chance| ten.contains(chance)), "{shown}");
    sandbox.ok(&["roll", "3d6", "2d10", "d20", "--out", "out"]);
    assert!(sandbox.read("out/result-distribution.svg").contains("3d6 against 2d10 against d20"));

    assert!(sandbox.refused(&["roll", "3d6", "3d6"]).contains("given twice"));
    assert!(sandbox.refused(&["roll", "3d6", "+", "d4"]).contains("put quotes around"));
}
