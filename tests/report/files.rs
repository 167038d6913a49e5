//! The pages and charts as files.

use crate::{DUEL_ANALYSIS, duel};

#[test]
fn the_index_also_lists_the_reports_of_earlier_runs() {
    let sandbox = duel();
    sandbox.write("other.toml", DUEL_ANALYSIS.replace("Who wins?", "Another question"));
    for analysis in ["duel.toml", "other.toml"] {
        sandbox.ok(&["run", analysis]);
    }
    let index = sandbox.read("output/index.html");
    for part in
        ["href=\"duel/report.html\"", "Who wins?", "href=\"other/report.html\"", "Another question"]
    {
        assert!(index.contains(part), "{part}");
    }
}

#[test]
fn an_index_of_the_users_is_left_alone() {
    let sandbox = duel();
    let ran = sandbox.write("output/index.html", "mine").ok(&["run", "duel.toml"]);
    assert!(ran.stderr.contains("There is no index"));
    assert_eq!(sandbox.read("output/index.html"), "mine");
}

#[test]
fn a_chart_states_the_value_at_which_it_holds_a_parameter() {
    let sandbox = duel();
    let chart =
        "[[chart]]\nkind = \"bars\"\noutput = \"result\"\ny = \"attack\"\nat = { defence = 1 }";
    sandbox.write("duel.toml", format!("{DUEL_ANALYSIS}{chart}")).ok(&[
        "run",
        "duel.toml",
        "--method",
        "exact",
    ]);
    let svg = sandbox.read("output/duel/result-bars.svg");
    assert!(
        svg.contains("The defender&apos;s strength: 1")
            && svg.contains("27.8%")
            && !svg.contains("72.2%")
    );
    let page = sandbox.read("output/duel/report.html");
    assert!(
        page.contains("strength: 2\nThe defender's strength: 1\nChance of loss: 27.78%\nexact")
    );
}

#[test]
fn a_hint_follows_the_charts_view_rather_than_the_tables() {
    let sandbox = duel();
    let chart = "[[chart]]\nkind = \"distribution\"\noutput = \"lead\"\nseries = \"attack\"\nview = \"at-most\"";
    sandbox.write("duel.toml", format!("view = \"at-least\"{DUEL_ANALYSIS}{chart}")).ok(&[
        "run",
        "duel.toml",
        "--method",
        "exact",
    ]);
    assert!(
        sandbox
            .read("output/duel/report.html")
            .contains("strength: 2\nThe defender's strength: 0\nChance of ≤ 0: 27.78%")
    );
}

#[test]
fn the_report_of_a_huge_sweep_stays_small_and_says_what_it_left_out() {
    let sandbox = duel();
    sandbox.ok(&[
        "sweep",
        "duel.rule",
        "attack=0..399",
        "defence=0..99",
        "--trials",
        "50",
        "--measure",
        "mean(lead)",
        "--format",
        "csv",
        "--out",
        "big",
    ]);
    let page = sandbox.read("big/report.html");
    assert!(page.len() < 20 << 20, "{}", page.len());
    for part in [
        "of the 400 values",
        "Grids of 40,000 cells are too large",
        "<code>probabilities</code> is too large",
    ] {
        assert!(page.contains(part), "{part}");
    }
}
