//! The committed results in `output/` must be what today's program makes of today's analyses.

use std::fs;

use serde_json::Value as Json;

use crate::common::{Ran, Row, Sandbox, csv_rows, project_path};
use crate::shipped::analyses;

const REBUILD: &str = "the gallery is stale: rebuild it with `cargo run --release -- run`";
/// Their trials loop for so long that a debug build takes seconds over one cell. `revolt`, `piracy`
/// and `war` loop too, and would show the same changes in the engines.
const TOO_SLOW_TO_REPEAT: [&str; 4] = ["morale", "morale_climb", "piracy_payback", "insurgency"];
const MOST_BYTES: u64 = 3_000_000;

/// Git may have changed the line endings.
fn read(relative: &str) -> String {
    let text = fs::read_to_string(project_path(relative));
    text.unwrap_or_else(|error| panic!("{relative}: {error}; {REBUILD}")).replace("\r\n", "\n")
}

fn manifest(stem: &str) -> Json {
    serde_json::from_str(&read(&format!("output/{stem}/manifest.json"))).unwrap()
}

fn texts(list: &Json) -> impl Iterator<Item = &str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap())
}

#[test]
fn the_gallery_was_made_from_todays_files_with_a_million_trials_a_cell() {
    for analysis in analyses() {
        let manifest = manifest(&analysis.stem);
        let own_files =
            [&manifest["analysis"], &manifest["cases"]].into_iter().filter(|file| !file.is_null());
        for source in manifest["sources"].as_array().unwrap().iter().chain(own_files) {
            let name = source["name"].as_str().unwrap();
            assert!(source["text"] == read(name), "{name} has changed; {REBUILD}");
        }
        assert_eq!(manifest["oddsmith_version"], env!("CARGO_PKG_VERSION"), "{REBUILD}");
        assert!(manifest["trials"].as_u64().unwrap() >= 1_000_000, "{}: {REBUILD}", analysis.stem);
    }
}

/// A cell's counts do not depend on the other cells, so one from the middle stands for the table.
#[test]
fn cells_of_the_gallery_come_out_the_same_today() {
    for analysis in analyses().into_iter().filter(|it| !TOO_SLOW_TO_REPEAT.contains(&&*it.stem)) {
        let manifest = manifest(&analysis.stem);
        let table = |name| csv_rows(&read(&format!("output/{}/{name}.csv", analysis.stem)));
        let probabilities = table("probabilities");
        let middle = &probabilities[probabilities.len() / 2];
        let in_cell =
            |row: &Row| texts(&manifest["swept"]).all(|param| row[param] == middle[param]);

        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&["sweep", "--format", "csv"]);
        command.arg(project_path(manifest["rule"].as_str().unwrap()));
        let params = texts(&manifest["swept"]).filter(|param| *param != "case");
        command.args(params.map(|param| format!("{param}={}", middle[param])));
        if let Some(cases) = manifest["cases"]["name"].as_str() {
            command.arg("--cases").arg(project_path(cases));
        }
        for option in ["trials", "seed", "method"] {
            command.arg(format!("--{option}={}", manifest[option].to_string().trim_matches('"')));
        }
        command.args(texts(&manifest["outputs"]).map(|output| format!("--output={output}")));
        for (name, measure) in manifest["measures"].as_object().unwrap() {
            command.arg(format!("--measure={name}={}", measure.as_str().unwrap()));
        }
        let ran = Ran::of(command.args(["--out", "again"]));
        assert_eq!(ran.status, 0, "{}", ran.stderr);

        for name in ["probabilities", "summary", "measures"] {
            let committed: Vec<Row> = table(name).into_iter().filter(in_cell).collect();
            let again: Vec<Row> = csv_rows(&sandbox.read(&format!("again/{name}.csv")))
                .into_iter()
                .filter(|row| row.get("case") == middle.get("case"))
                .collect();
            let same = committed.len() == again.len()
                && committed.iter().zip(&again).all(|(old, new)| rows_agree(old, new));
            assert!(same, "{}/{name}.csv: {REBUILD}\n{committed:?}\n{again:?}", analysis.stem);
        }
    }
}

/// Counts must be equal. The last digits of an interval may differ between platforms.
fn rows_agree(old: &Row, new: &Row) -> bool {
    let agree = |old: &str, new: &str| match (old.parse::<f64>(), new.parse::<f64>()) {
        (Ok(old), Ok(new)) => (old - new).abs() <= 1e-9 * old.abs().max(1e-3),
        _ => old == new,
    };
    old.len() == new.len()
        && old.iter().all(|(column, old)| new.get(column).is_some_and(|new| agree(old, new)))
}

#[test]
fn the_gallery_is_whole_and_small() {
    let mut bytes = 0;
    for analysis in analyses() {
        let manifest = manifest(&analysis.stem);
        let committed = |file: &&str| file.ends_with(".csv") || file.ends_with(".svg");
        for file in texts(&manifest["files"]).filter(committed).chain(["manifest.json"]) {
            bytes += read(&format!("output/{}/{file}", analysis.stem)).len() as u64;
        }
    }
    assert!(bytes < MOST_BYTES, "{bytes} bytes");
}

#[test]
fn the_games_pages_link_only_to_files_in_the_gallery() {
    for page in ["docs/dba.md", "docs/eia.md"] {
        for link in read(page).split("(../output/").skip(1) {
            let path = format!("output/{}", link.split(')').next().unwrap());
            assert!(project_path(&path).exists(), "{page}: {path}");
        }
    }
}
