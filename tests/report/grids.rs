//! Grids in the terminal and as Markdown.

use crate::duel;

const SWEEP: [&str; 8] = [
    "sweep",
    "duel.rule",
    "attack=0..2",
    "defence=0..1",
    "--method",
    "exact",
    "--measure",
    "wins=chance(lead > 0)",
];

fn printed(more: &[&str]) -> String {
    duel().ok(&[&SWEEP, more].concat()).stdout
}

#[test]
fn one_measure_by_two_parameters_is_printed_as_a_grid() {
    let text = printed(&[]);
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(rows[1], ["attack", "↓", "defence", "→", "0", "1"]);
    assert_eq!(
        rows[3..6],
        [["0", "41.67%", "27.78%"], ["1", "58.33%", "41.67%"], ["2", "72.22%", "58.33%"]]
    );
}

#[test]
fn markdown_gives_the_grid_unless_the_tidy_table_is_asked_for() {
    let grid = printed(&["--format", "markdown"]);
    assert!(grid.contains("| ---: | ---: | ---: |\n| 0 | 41.67% | 27.78% |\n"), "{grid}");
    let tidy = printed(&["--format", "markdown", "--table", "measures"]);
    assert!(
        tidy.starts_with("| attack | defence | measure | estimate | ci_low | ci_high | exact |")
    );
}

#[test]
fn csv_stays_tidy() {
    assert!(printed(&["--format", "csv"]).starts_with("attack,defence,measure,estimate,"));
    assert!(
        duel()
            .refused(&[&SWEEP[..], &["--format", "csv", "--table", "grid"]].concat())
            .contains("--table measures")
    );
}

#[test]
fn a_third_parameter_gets_a_grid_for_each_value_and_skipped_cells_are_dashes() {
    let sandbox = duel();
    sandbox.write("sum.rule", "param a = 0 param b = 0 param c = 0 require a <= b, \"order\" output sum = 100 * a + 10 * b + c");
    let text = sandbox
        .ok(&[
            "sweep", "sum.rule", "c=1,2", "a=1..3", "b=1..3", "--table", "grid", "--format",
            "markdown", "--method", "exact",
        ])
        .stdout;
    let (first, second) = text.split_once("with c = 2").unwrap();
    assert!(
        first.contains("| 2 | - | 221 | 231 |") && second.contains("| 1 | 112 | 122 | 132 |"),
        "{text}"
    );
}

#[test]
fn a_grid_of_one_parameter_is_refused() {
    assert!(
        duel()
            .refused(&["sweep", "duel.rule", "attack=0..2", "--table", "grid"])
            .contains("two parameters")
    );
}

#[test]
fn a_grid_too_wide_for_the_terminal_continues_below_and_loses_no_cell() {
    let sweep = [
        "sweep",
        "duel.rule",
        "attack=1..40",
        "defence=1..30",
        "--measure",
        "chance(lead > 0)",
        "--method",
        "exact",
    ];
    let text = duel().ok(&sweep).stdout;
    assert!(text.lines().all(|line| line.chars().count() <= 120));
    assert_eq!(text.matches('%').count(), 40 * 30);
}
