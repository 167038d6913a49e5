//! What holds for every rule and every analysis that ships.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use oddsmith::{Effort, Method, Options};

use crate::common::{Sandbox, csv_rows, project_path};
use crate::enumeration::sweep;

pub struct Shipped {
    pub game: &'static str,
    pub stem: String,
    pub text: String,
}

fn files(subfolder: &str, extension: &str) -> Vec<Shipped> {
    let of_game = |game: &'static str| {
        let entries = fs::read_dir(project_path(&format!("analyses/{game}/{subfolder}"))).unwrap();
        let paths = entries.map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|found| found == extension)).map(
            move |path: PathBuf| Shipped {
                game,
                stem: path.file_stem().unwrap().to_str().unwrap().to_owned(),
                text: fs::read_to_string(path).unwrap(),
            },
        )
    };
    ["dba", "eia"].into_iter().flat_map(of_game).collect()
}

pub fn analyses() -> Vec<Shipped> {
    files("", "toml")
}

fn rules() -> Vec<Shipped> {
    files("rules", "rule")
}

/// The name and the rest of each line that starts with one of these words.
fn declarations<'a>(text: &'a str, words: &'a [&str]) -> impl Iterator<Item = (&'a str, &'a str)> {
    text.lines().filter_map(|line| {
        let (_, rest) = line.split_once(' ').filter(|(word, _)| words.contains(word))?;
        Some(rest.split_once(' ').unwrap_or((rest, "")))
    })
}

/// Ends that a rule's requirements allow only together with another setting.
const COMPANIONS: [(&str, &str); 12] = [
    ("roman_allies=9", "roman_commands=10"),
    ("enemy_allies=9", "enemy_commands=10"),
    ("roman_allied_generals=9", "roman_generals=10"),
    ("enemy_allied_generals=9", "enemy_generals=10"),
    ("battle_length=1", "length_spread=0"),
    ("length_spread=20", "battle_length=21"),
    ("paltry_up_to=6", "difficult_from=7"),
    ("difficult_from=1", "paltry_up_to=0"),
    ("least_strength=12", "greatest_strength=12"),
    ("greatest_strength=0", "least_strength=0"),
    ("wounds_in_36=36", "deaths_in_36=0"),
    ("deaths_in_36=36", "wounds_in_36=0"),
];

/// The two ends of a range, or else `all`, given a parameter's declaration after the name.
fn ends(declaration: &str) -> Vec<String> {
    let (default, domain) = declaration.split_once(" in ").unwrap_or((declaration, ""));
    let range = domain.split(" step ").next().unwrap().split_once("..");
    match (range, default.contains('[')) {
        (Some((low, high)), false) => vec![low.into(), high.into()],
        (Some((low, high)), true) => vec![format!("[{low}]"), format!("[{high}]")],
        // The lists of terrain have tests of their own.
        (None, true) => vec![],
        (None, false) => vec!["all".into()],
    }
}

#[test]
fn every_rule_runs_at_the_ends_of_each_parameters_domain() {
    let mut options = Options::default();
    (options.method, options.effort) = (Method::Simulate, Effort::Trials(64));
    let rules = rules();
    for rule in &rules {
        let name = format!("{}/{}", rule.game, rule.stem);
        let run = |settings: &str| sweep(&name, settings).and_then(|sweep| sweep.run(&options));
        let at_defaults = run("").unwrap();
        // Those of the rules that it uses too. Its own come last, and so prevail.
        let params: BTreeMap<&str, Vec<String>> = (rules.iter().chain([rule]))
            .flat_map(|rule| declarations(&rule.text, &["param", "reading", "assume"]))
            .filter(|(param, _)| at_defaults.cells().all(|cell| cell.param(param).is_ok()))
            .map(|(param, declaration)| (param, ends(declaration)))
            .collect();
        assert!(!params.is_empty(), "{name}");

        let assert_runs = |settings: &str, may_be_refused: bool| match run(settings) {
            Err(error) => assert!(
                may_be_refused && error.to_string().contains("requirement"),
                "{name} {settings}\n{error}"
            ),
            Ok(results) => {
                for (output, _) in declarations(&rule.text, &["output"]) {
                    for cell in results.cells() {
                        let values = cell.distribution(output).unwrap();
                        let chances: Vec<f64> =
                            values.iter().filter_map(|(_, chance)| chance.value).collect();
                        let adds_up = (chances.iter().sum::<f64>() - 1.0).abs() < 1e-9;
                        assert!(adds_up || chances.is_empty(), "{name} {settings}: {output}");
                    }
                }
            }
        };
        for (param, values) in &params {
            for setting in values.iter().map(|value| format!("{param}={value}")) {
                let companion = COMPANIONS.iter().find(|(end, _)| *end == setting);
                assert_runs(&format!("{setting} {}", companion.map_or("", |(_, it)| it)), false);
            }
        }
        // All ranges at one end together, which a rule's requirements may forbid.
        for end in [0, 1] {
            let ranges = params.iter().filter(|(_, values)| values.len() == 2);
            let corner: String =
                ranges.map(|(param, values)| format!("{param}={} ", values[end])).collect();
            assert_runs(&corner, true);
        }
    }
}

#[test]
fn every_parameter_and_output_is_documented() {
    for rule in rules() {
        assert!(rule.text.starts_with("## "), "{}", rule.stem);
        for (above, line) in rule.text.lines().zip(rule.text.lines().skip(1)) {
            let declares =
                declarations(line, &["param", "reading", "assume", "output"]).count() == 1;
            assert!(!declares || above.starts_with("## "), "{}: {line}", rule.stem);
        }
    }
}

#[test]
fn each_games_page_names_all_its_rules_readings_and_analyses() {
    let page = |game| fs::read_to_string(project_path(&format!("docs/{game}.md"))).unwrap();
    for rule in rules() {
        let readings = declarations(&rule.text, &["reading"]).map(|(name, _)| name.to_owned());
        for name in readings.chain([format!("{}/{}", rule.game, rule.stem)]) {
            assert!(page(rule.game).contains(&format!("`{name}`")), "{name}");
        }
    }
    for analysis in analyses() {
        let link = format!("../output/{}/", analysis.stem);
        assert!(page(analysis.game).contains(&link), "{link}");
    }
}

#[test]
fn every_analysis_runs_and_has_a_question_and_an_answer() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["run", "--trials", "1000", "--format", "csv"]);
    for Shipped { stem, text, .. } in analyses() {
        assert!(text.contains("\nanswer = "), "{stem}");
        let manifest: serde_json::Value =
            serde_json::from_str(&sandbox.read(&format!("output/{stem}/manifest.json"))).unwrap();
        assert!(manifest["title"].as_str().unwrap().ends_with('?'), "{stem}");
        assert!(
            !csv_rows(&sandbox.read(&format!("output/{stem}/measures.csv"))).is_empty(),
            "{stem}"
        );
        let files = manifest["files"].as_array().unwrap();
        assert!(files.iter().any(|file| file.as_str().unwrap().ends_with(".svg")), "{stem}");
    }
}

#[test]
fn every_shipped_target_is_met() {
    let verdicts = Sandbox::new().ok(&["check", "--format", "csv"]).rows();
    assert!(!verdicts.is_empty());
    for row in verdicts {
        assert_eq!(row["verdict"], "met", "{row:?}");
    }
}
