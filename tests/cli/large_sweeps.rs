//! A sweep that is kept packed and written in pieces gives the rows of its parts, which are not.

use crate::common::Sandbox;

const RULE: &str = r#"param a = 0  param b = 0  param side = "x" in ["x", "y"]
require a != 7.5, "not seven"
output total = d3 / 2 + a + b
output rare = d2 * 1000000 when d4 == 1
output verdict = if d4 > b then side else "neither"
output shown = [d2, 3]
"#;

#[test]
fn a_large_sweep_gives_the_rows_of_its_parts() {
    let sandbox = Sandbox::new();
    sandbox.write("large.rule", RULE);
    for (method, table) in
        [("both", "probabilities"), ("simulate", "summary"), ("exact", "measures")]
    {
        let text = |values: &str| {
            let flags = ["--method", method, "--table", table, "--trials=40", "--format=csv"];
            let sweep = ["sweep", "large.rule", values, "b=-50..50", "--measure=mean(total)"];
            sandbox.ok(&[&sweep[..], &flags].concat()).stdout
        };
        let (whole, first, second) =
            (text("a=0.5..100:1"), text("a=0.5..50:1"), text("a=50.5..100:1"));
        let (_, rest) = second.split_once('\n').unwrap();
        assert!(whole.lines().count() > 9_900 && whole == first + rest, "{method} {table}");
    }
}

#[test]
fn a_column_has_one_type_in_all_pieces_of_a_table() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "late.rule",
        "param a = 0  param b = 0  require b != 3, \"no\"  output x = d2 + a + b",
    );
    let sweep =
        |format| sandbox.ok(&["sweep", "late.rule", "a=1,2.5", "b=1..9000", "--trials=64", format]);
    let csv = sweep("--format=csv");
    assert!(csv.stderr.contains("Skipped 2 cells"), "{}", csv.stderr);
    let rows = csv.rows();
    assert_eq!((rows.len(), &*rows[0]["a"], &*rows[35_995]["a"]), (35_996, "1.0", "2.5"));
    let json: Vec<serde_json::Value> =
        serde_json::from_str(&sweep("--format=json").stdout).unwrap();
    assert!(json.len() == 35_996 && json[0]["a"].is_f64() && json[35_995]["b"] == 9_000);
}
