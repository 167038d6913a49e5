//! The answer under a report's title, and the index that lists the answers.

use crate::common::{Ran, Sandbox};
use crate::{DUEL_ANALYSIS, DUEL_RULE, duel};

trait Answered {
    fn answer(&self) -> String;
}

impl Answered for Ran {
    /// It stands under the analysis's title.
    fn answer(&self) -> String {
        self.stderr.lines().nth(1).unwrap().trim().to_owned()
    }
}

fn with_answer(answer: &str) -> String {
    format!("answer = '''{answer}'''\n{DUEL_ANALYSIS}")
}

fn answer(analysis: &str, method: &str) -> String {
    let sandbox = duel();
    sandbox.write("duel.toml", analysis).ok(&["run", "duel.toml", "--method", method]).answer()
}

/// Of any rule, without an `answer`.
fn summary(rule: &str, sweep: &str, method: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox
        .write("r.rule", rule)
        .write("r.toml", format!("rule = 'r.rule'\ntrials = 2000\n[sweep]\n{sweep}"));
    sandbox.ok(&["run", "r.toml", "--method", method]).answer()
}

#[track_caller]
fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

#[test]
fn figures_come_from_the_run_with_their_unit_and_precision() {
    let analysis =
        with_answer("{{So}} {wins}, { wins at attack = 2, defence=1 } and {lead at attack=2}.");
    assert_eq!(answer(&analysis, "exact"), "{So} 41.67%, 58.33% and 2.");
    assert_eq!(answer(&analysis, "both"), answer(&analysis, "exact"));
    let rolled = answer(&with_answer("{wins}"), "simulate");
    let (figure, margin) = rolled.split_once("% ").unwrap();
    // 1.96 * sqrt(15/36 * 21/36 / 20,000) is 0.68%.
    assert!(
        (figure.parse::<f64>().unwrap() - 41.67).abs() < 1.4 && margin == "(±0.7%)",
        "{rolled}"
    );
}

#[test]
fn the_answer_is_in_the_report_the_index_the_manifest_and_json() {
    let sandbox = duel();
    sandbox.write("duel.toml", with_answer("Wins: {wins}.")).ok(&[
        "run",
        "duel.toml",
        "--method",
        "exact",
    ]);
    for file in ["duel/report.html", "duel/manifest.json", "index.html"] {
        assert_says(&sandbox.read(&format!("output/{file}")), "Wins: 41.67%.");
    }
    let report = sandbox.read("output/duel/report.html");
    assert!(report.find("Wins: 41.67%.") < report.find("Solved exactly"));
    sandbox.write("ask.json", r#"{"roll": "2d6", "method": "exact", "answer": "About {result}."}"#);
    assert_says(&sandbox.ok(&["ask", "ask.json"]).stdout, r#""About 7.""#);
}

#[test]
fn a_label_may_hold_spaces_commas_and_the_word_at() {
    let rule = r#"param foe = "a" in ["a", "men at arms", "x, y=z"]  param n = 1 in 1..2
        output size = n * (if foe == "a" then 1 else if foe == "men at arms" then 10 else 100)"#;
    let figures =
        r#"{size at foe=men at arms n=2} {size at n=2 and foe="x, y=z"} {size at rest at n=2}"#;
    let analysis = format!(
        "rule = 'r.rule'\nanswer = '{figures}'\n[sweep]\nfoe = 'all'\nn = 'all'\n[measures]\n'size at rest' = '-mean(size)'"
    );
    let sandbox = Sandbox::new();
    sandbox.write("r.rule", rule).write("r.toml", analysis);
    assert_eq!(sandbox.ok(&["run", "r.toml", "--method", "exact"]).answer(), "20 200 -2");
}

#[test]
fn a_wrong_answer_is_refused_before_any_dice_are_rolled() {
    let sandbox = duel();
    sandbox.write("duel.rule", format!("{DUEL_RULE}require attack + defence < 3, \"too many\""));
    for (answer, message) in [
        ("{wnis}", "did you mean `wins`?"),
        ("{wins at atack=1}", "did you mean `attack`?"),
        ("{wins at attack=7}", "no cell with attack=7"),
        ("{wins at attack=1 attack=2}", "given twice"),
        ("{wins at attack=2 defence=1}", "too many"),
        ("{wins at attack}", "sets no value"),
        ("{wins at attack=}", "cannot be"),
        ("{wins attack=1}", "put `at` between"),
        ("{result}", "is no number"),
        ("{}", "no measure is called"),
        ("{wins", "has no partner"),
        ("wins}", "has no partner"),
    ] {
        let refusal = sandbox.write("duel.toml", with_answer(answer)).refused(&[
            "run",
            "duel.toml",
            "--trials",
            "1e13",
        ]);
        assert_says(&refusal, message);
        assert_says(&refusal, "duel.toml:1:");
    }
    sandbox.write("duel.toml", with_answer("{wins}").replace("0..2", "1..2"));
    assert_says(&sandbox.refused(&["run", "duel.toml"]), "say which you mean, as in `at attack=1`");
}

#[test]
fn without_one_the_range_its_ends_and_the_strongest_parameter_are_told() {
    // 10 to 26 rolls of 36. Attack spans 11 or 16 of them, and defence 5 or 6.
    assert_eq!(
        answer(DUEL_ANALYSIS, "exact"),
        "“Wins” runs from 27.78% to 72.22%. It is highest with “The attacker's strength” at 2 and “The defender's strength” at 0, \
         and lowest with “The attacker's strength” at 0 and “The defender's strength” at 1. \
         Over these values, “The attacker's strength” moves it most."
    );
    let even = summary(
        "param a = 0  param b = 0  output x = d6 + min(a + b, 1)",
        "a = '0..1'\nb = '0..1'",
        "exact",
    );
    assert_says(&even, "The average of `x` runs from 3.5 to 4.5.");
    assert_says(&even, "(level with 2 other settings)");
    assert_says(&even, "`a` and `b` move it equally");
    let labels =
        r#"param n = 1  output x = if d6 == 1 then "odd" else if d6 <= n then "hit" else "miss""#;
    assert_says(&summary(labels, "n = [0, 6]", "exact"), "in `x` runs from 0% to 83.33%");
}

#[test]
fn no_difference_is_claimed_that_the_dice_do_not_show() {
    let idle = "param n = 1  output hit = d(6 * n) > 3 * n";
    assert_says(&summary(idle, "n = '1..40'", "exact"), "is 50%, whatever these settings are.");
    assert_says(
        &summary(idle, "n = '1..40'", "simulate"),
        "these trials cannot tell the settings apart",
    );
    assert_says(
        &summary("param n = 1  output x = d6 when n > 9", "n = '1..2'", "exact"),
        "has no value",
    );
}

#[test]
fn idle_parameters_and_empty_cells_are_told_for_what_they_are() {
    let rule = "param n = 1  param idle = 0  output fog = d6 == 1  output hit = d6 <= n";
    for method in ["exact", "simulate"] {
        let said = summary(rule, "n = '1..5'\nidle = '0..2'", method);
        assert_says(&said, "yes to `hit` runs from");
        assert_says(
            &said,
            "highest with `n` at 5, and lowest with `n` at 1. `idle` makes no difference to it here.",
        );
    }
    let gaps = summary("param n = 1  output x = 5 when n > 1", "n = '1..3'", "exact");
    assert_says(&gaps, "is 5 wherever it has a value. It has no value with 1 other setting.");
    let weak = summary(
        "param a = 0  param b = 0  output hit = d100 <= 30 + 6 * a + 5 * b",
        "a = '0..2'\nb = '0..2'",
        "simulate",
    );
    assert_says(&weak, "cannot tell which parameter moves it most");

    let sandbox = Sandbox::new();
    sandbox
        .write("r.rule", "output x = 5 when d6 > 9")
        .write("r.toml", "rule = 'r.rule'\nanswer = '{x}'");
    assert_says(&sandbox.ok(&["run", "r.toml", "--trials", "9"]).stderr, "the answer has a gap");
}

#[test]
fn one_cell_is_told_by_its_first_outputs() {
    let rule = r#"let x = d6  output x  output hit = x > 4  output end = if x > 2 then "hold" else "rout""#;
    assert_eq!(
        summary(rule, "", "exact"),
        "The average of `x` is 3.5. The chance of a yes to `hit` is 33.33%. The likeliest value of `end` is hold, at 66.67%."
    );
    assert_says(
        &summary(r#"output side = ["a", "b"][d2]"#, "", "simulate"),
        "is one of a and b, each near",
    );
}

#[test]
fn the_index_groups_by_folder_links_both_ways_and_drops_what_was_renamed() {
    let sandbox = duel();
    let analysis = DUEL_ANALYSIS.replace("duel.rule", "../../duel.rule");
    for file in ["sea/a", "land/b", "sea/c"] {
        sandbox.write(&format!("analyses/{file}.toml"), &analysis);
    }
    sandbox.ok(&["run"]);
    std::fs::rename(sandbox.path("analyses/sea/a.toml"), sandbox.path("analyses/sea/d.toml"))
        .unwrap();
    assert_says(&sandbox.ok(&["run", "d"]).stderr, "is left out of the index");
    let index = sandbox.read("output/index.html");
    let places = ["<h2>land", "b/report", "<h2>sea", "c/report", "d/report"]
        .map(|it| index.find(it).unwrap());
    assert!(places.is_sorted() && !index.contains("a/report"));
    assert_says(&sandbox.read("output/a/report.html"), "href=\"../index.html\"");
}

#[test]
fn a_copy_does_not_inherit_words_that_its_edits_would_make_false() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["new", "mine", "--from", "dba/nightfall"]);
    assert_says(
        &sandbox.ok(&["run", "mine", "--method", "exact"]).answer(),
        "“Night falls first” runs from",
    );
}
