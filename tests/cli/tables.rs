//! The tables that scripts depend on.

use crate::common::{Sandbox, csv_rows, number};

fn heading(arguments: &[&str]) -> String {
    Sandbox::new()
        .ok(&[arguments, &["--format", "csv", "--trials", "100"]].concat())
        .stdout
        .lines()
        .next()
        .unwrap()
        .to_owned()
}

#[test]
fn each_table_has_its_fixed_columns_after_the_named_parameters() {
    let sweep = ["sweep", "dba/intelligence", "territory=all", "roman_lh=1"];
    assert_eq!(
        heading(&sweep),
        "territory,roman_lh,output,value,probability,ci_low,ci_high,count,trials,exact,fraction,exact_low,exact_high"
    );
    assert_eq!(
        heading(&[&sweep[..], &["--table", "summary"]].concat()),
        "territory,roman_lh,output,mean,ci_low,ci_high,exact,sd,min,p05,p25,median,p75,p95,max,exact_low,exact_high,fraction"
    );
    assert_eq!(
        heading(&[&sweep[..], &["--measure", "mean(rome_score)"]].concat()),
        "territory,roman_lh,measure,estimate,ci_low,ci_high,exact,exact_low,exact_high,fraction"
    );
    assert!(heading(&["roll", "d6 + count", "count=1"]).starts_with("param_count,output,"));
}

#[test]
fn the_last_name_varies_fastest_and_every_label_has_a_row() {
    let rows = Sandbox::new()
        .ok(&[
            "sweep",
            "dba/intelligence",
            "roman_lh=7..8",
            "territory=enemy,border",
            "enemy_lh=@roman_lh",
            "--output",
            "result",
            "--trials",
            "10k",
            "--format",
            "csv",
        ])
        .rows();
    let cells: Vec<String> = rows
        .iter()
        .step_by(5)
        .map(|row| format!("{} {} {}", row["roman_lh"], row["territory"], row["enemy_lh"]))
        .collect();
    assert_eq!(cells, ["7 enemy 7", "7 border 7", "8 enemy 8", "8 border 8"]);
    assert_eq!(
        [&rows[0]["value"], &rows[0]["count"], &rows[0]["trials"], &rows[0]["exact"]],
        ["rome_initiative", "0", "10000", ""]
    );
    assert!(number(&rows[0], "ci_high") > 0.0);
    assert!(rows.iter().all(|row| number(row, "probability") == number(row, "count") / 10_000.0));
}

#[test]
fn a_solved_table_has_fractions_and_no_counts() {
    let rows = Sandbox::new().ok(&["roll", "2d6 / 2", "--format", "csv"]).rows();
    let columns =
        ["value", "fraction", "count", "trials", "ci_low"].map(|column| rows[1][column].as_str());
    assert_eq!(columns, ["1.5", "1/18", "", "", ""]);
    assert_eq!([number(&rows[1], "probability"), number(&rows[1], "exact")], [1.0 / 18.0; 2]);
}

#[test]
fn under_both_a_value_that_only_the_solver_found_has_a_row_at_full_precision() {
    let rows = Sandbox::new()
        .ok(&["roll", "20d6", "--method", "both", "--trials", "1000", "--format", "csv"])
        .rows();
    assert_eq!(
        [&rows[0]["value"], &rows[0]["count"], &rows[0]["fraction"]],
        ["20", "0", "1/3656158440062976"]
    );
    assert_eq!(number(&rows[0], "exact"), 1.0 / 3_656_158_440_062_976.0);
}

#[test]
fn a_conditional_output_counts_only_the_trials_that_recorded_it() {
    let rows =
        Sandbox::new().ok(&["sweep", "eia/revolt", "--trials", "9000", "--format", "csv"]).rows();
    let find = |output: &str, value: &str| {
        rows.iter().find(|row| row["output"] == output && row["value"] == value).unwrap()
    };
    assert_eq!(find("strength", "6")["trials"], find("revolt", "true")["count"]);
}

#[test]
fn a_summary_leaves_out_what_does_not_exist() {
    let summary = |arguments: &[&str]| {
        Sandbox::new()
            .ok(&[&["roll"], arguments, &["--table", "summary", "--format", "csv"]].concat())
            .rows()
            .remove(0)
    };
    let bounded = summary(&["d4"]);
    assert_eq!(
        ["mean", "min", "p25", "median", "p75", "max"].map(|column| number(&bounded, column)),
        [2.5, 1.0, 1.0, 2.0, 3.0, 4.0]
    );
    assert_eq!(number(&bounded, "sd"), 1.25_f64.sqrt());
    let unbounded = summary(&["d6!"]);
    assert_eq!((number(&unbounded, "min"), unbounded["max"].as_str()), (1.0, ""));
    assert_eq!(number(&summary(&["min(d6!, 20)"]), "max"), 20.0);
    assert_eq!(summary(&["d6", "--method", "simulate", "--trials", "1"])["sd"], "");
    assert_eq!(number(&summary(&["100000000000000000 + d4"]), "sd"), 1.25_f64.sqrt());
}

#[test]
fn a_max_that_only_unfinished_trials_might_beat_is_left_out() {
    let summary = |rule: &str| {
        Sandbox::new()
            .write("a.rule", rule)
            .ok(&["sweep", "a.rule", "--method", "exact", "--table", "summary", "--format", "csv"])
            .rows()
            .remove(0)
    };
    // `b` ends at 2 only if so many ones come before any hit.
    let fight = "var b = 2  while a > 0 and b > 0 { let r = d6  if r >= 3 { b -= 1 } else if r == 1 { a -= 1 } }  output b";
    let most = |ones: u32| summary(&format!("var a = {ones}  {fight}"))["max"].clone();
    assert_eq!([most(40), most(400)], ["2.0", "2.0"]);
    let count =
        summary("var n = 0  var total = 0  while total < 3 { total += d2 - 1  n += 1 }  output n");
    assert!(matches!(&*count["min"], "3.0" | "") && count["max"].is_empty());
}

#[test]
fn a_view_accumulates_counts_and_fractions() {
    let rows = |view| {
        Sandbox::new()
            .ok(&[
                "roll", "2d6", "--view", view, "--method", "both", "--trials", "500", "--format",
                "csv",
            ])
            .rows()
    };
    let (at_least, at_most) = (rows("at-least"), rows("at-most"));
    assert_eq!(
        [
            &at_least[0]["count"],
            &at_least[0]["fraction"],
            &at_least[5]["fraction"],
            &at_most[1]["fraction"]
        ],
        ["500", "1", "7/12", "1/12"]
    );
    assert_eq!(number(&at_least[5], "count") + number(&at_most[4], "count"), 500.0);
}

const RISKY: &str = r#"param name = "=1+1" in ["=1+1", "+x", "-", "@a", "1:1", "a|b<i>", "'=q"]  output label = name  output loss = -d1"#;

#[test]
fn text_stays_text_in_every_format() {
    let sandbox = Sandbox::new();
    let print = |format| {
        sandbox
            .write("a.rule", RISKY)
            .ok(&["sweep", "a.rule", "name=all", "--method", "exact", "--format", format])
            .stdout
    };
    let rows = csv_rows(&print("csv"));
    let values: Vec<&str> = rows[..8].iter().map(|row| row["value"].as_str()).collect();
    assert_eq!(values, ["'=1+1", "'+x", "'-", "'@a", "1:1", "a|b<i>", "''=q", "-1"]);
    assert_eq!(rows[0]["name"], "'=1+1");
    let json: serde_json::Value = serde_json::from_str(&print("json")).unwrap();
    assert_eq!(
        (&json[0]["name"], &json[0]["probability"], &json[0]["count"]),
        (&"=1+1".into(), &1.0.into(), &serde_json::Value::Null)
    );
    assert!(print("markdown").contains(r"| a\|b&lt;i&gt; |"));
}

#[test]
fn labels_survive_a_round_trip_through_csv() {
    let sandbox = Sandbox::new();
    let written = sandbox
        .write("a.rule", RISKY)
        .ok(&["sweep", "a.rule", "name=all", "--output", "loss", "--format", "csv"])
        .rows();
    let names = || written.iter().map(|row| &row["name"]);
    sandbox.write(
        "cases.csv",
        names().fold("case,name\n".to_owned(), |text, name| format!("{text}{name},{name}\n")),
    );
    let read = sandbox
        .ok(&[
            "sweep",
            "a.rule",
            "--cases",
            "cases.csv",
            "--output",
            "label",
            "--method",
            "exact",
            "--format",
            "csv",
        ])
        .rows();
    let certain: Vec<_> = read.iter().filter(|row| row["fraction"] == "1").collect();
    assert!(
        certain.iter().map(|row| &row["value"]).eq(names())
            && certain.iter().map(|row| &row["case"]).eq(names())
    );
}
