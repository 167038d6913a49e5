//! What a report's charts and sentences call things, and which charts it chooses.

use crate::common::Sandbox;
use crate::{DUEL_ANALYSIS, duel};

/// The texts of a chart's file.
fn texts(sandbox: &Sandbox, file: &str) -> Vec<String> {
    let svg = sandbox.read(file);
    let pieces =
        svg.split("</text>").filter_map(|piece| Some(piece.rsplit_once('>')?.1.to_owned()));
    pieces.collect()
}

fn has(texts: &[String], wanted: &str) -> bool {
    texts.iter().any(|text| text == wanted)
}

fn swept(rule: &str, arguments: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let line = format!("sweep r.rule {arguments} --method exact --out o");
    sandbox.write("r.rule", rule).ok(&line.split(' ').collect::<Vec<_>>());
    sandbox
}

#[test]
fn a_finding_has_the_rules_descriptions_and_only_the_settings_that_differ() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["run", "dba/war", "--method", "exact"]);
    let report = sandbox.read("output/war/report.html").replace("&#x27;", "'");
    let findings = report.split("id=\"study-1\"").nth(1).unwrap().split("</ul>").next().unwrap();
    assert!(
        findings.contains("With “Rome's light horse elements (2LH)” at 4, “Rome wins the war” is"),
        "{findings}"
    );
    assert!(
        findings.contains("“Does Rome strike for a city whenever it may?” going from no to yes")
    );
    assert!(!findings.contains('_') && !findings.contains('='));
}

#[test]
fn a_description_is_not_cut_at_an_abbreviation() {
    let sandbox = swept(
        "## Bonus vs. infantry\nparam b = 0\n## Hits at 12 in. range. Or less.\noutput hits = d6 + b",
        "b=0..2",
    );
    let texts = texts(&sandbox, "o/hits-lines.svg");
    assert!(
        has(&texts, "Bonus vs. infantry") && has(&texts, "Hits at 12 in. range (mean)"),
        "{texts:?}"
    );
}

#[test]
fn shares_and_parameters_in_per_cent_are_shown_in_per_cent() {
    let rule = "param p = 15% in 0%..100%  output a = happens(p)  output b = not a";
    let sandbox = swept(rule, "p=15%,45%,100% --measure s=chance(a)+chance(b)/2");
    let texts = texts(&sandbox, "o/s-lines.svg");
    assert!(
        has(&texts, "15%")
            && has(&texts, "100%")
            && !texts.iter().any(|it| it.starts_with("0.") || it == "110%"),
        "{texts:?}"
    );
    let report = sandbox.read("o/report.html");
    assert!(report.contains("57.50%") && report.contains(">15%</output>"));
}

#[test]
fn two_label_parameters_get_a_heatmap_and_alike_series_one_line() {
    let rule = r#"param a = "x" in ["x", "y", "z"]  param b = "x" in ["x", "y"]  param n = 0  param idle = 0
        output hit = d6 + n + (a == b) > 4"#;
    assert!(swept(rule, "a=all b=all").path("o/hit-heatmap.svg").exists());
    let lines = texts(&swept(rule, "n=0..4 idle=1..3"), "o/hit-lines.svg");
    assert!(
        has(&lines, "1, 2 and 3") && lines.concat().contains("“idle” makes no difference here"),
        "{lines:?}"
    );
}

#[test]
fn a_grid_lies_the_same_way_round_as_the_heatmap() {
    let sandbox = duel();
    for [x, y] in [["attack", "defence"], ["defence", "attack"]] {
        let chart = format!("[[chart]]\nkind = 'heatmap'\nmeasure = 'wins'\nx = '{x}'\ny = '{y}'");
        sandbox.write("duel.toml", format!("{DUEL_ANALYSIS}{chart}")).ok(&["run", "duel.toml"]);
        assert!(sandbox.read("output/duel/grids.md").contains(&format!("{y} ↓")));
        let title = if y == "attack" { "↓ The attacker" } else { "↓ The defender" };
        assert!(
            sandbox
                .read("output/duel/report.html")
                .split("id=\"grids\"")
                .nth(1)
                .unwrap()
                .contains(title)
        );
    }
    // A chosen heatmap follows the grid: the name that stands turned is that of its rows.
    let sandbox = swept("param a = 0  param b = 0  output hit = d20 + a > b", "a=1..9 b=1..7");
    let svg = sandbox.read("o/hit-heatmap.svg");
    assert!(svg.lines().any(|line| line.contains("rotate") && line.ends_with(">a</text>")));
    assert!(sandbox.read("o/grids.md").contains("a ↓"));
}

#[test]
fn letters_that_no_font_has_get_a_warning() {
    let sandbox = Sandbox::new();
    let notes = |label: &str| {
        sandbox.ok(&["roll", &format!("[\"a\", \"{label}\"][d2]"), "--out", "o"]).stderr
    };
    assert!(notes("\u{10fffd}").contains("no font on this computer has them"));
    assert!(!notes("ניצחון هزيمة é").contains("no font"));
}
