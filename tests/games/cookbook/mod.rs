//! The cookbook's pages tell the truth, and their commands and suggested changes work.

mod figures;

use std::fs;

use crate::common::{Sandbox, project_path};

const FEW_TRIALS: [&str; 4] = ["--method", "simulate", "--trials", "200"];

fn read(file: &str) -> String {
    fs::read_to_string(project_path(&format!("cookbook/{file}"))).unwrap()
}

/// The names, less the extension, of a folder's files of one kind.
fn stems(folder: &str, extension: &str) -> Vec<String> {
    let mut stems: Vec<String> = (project_path(folder).read_dir().unwrap())
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .filter_map(|file| file.strip_suffix(extension).map(str::to_owned))
        .collect();
    stems.sort();
    stems
}

fn recipes() -> Vec<String> {
    stems("cookbook/rules", ".rule")
}

struct Page(String);

impl Page {
    fn of(name: &str) -> Self {
        Self(read(&format!("{name}.md")))
    }

    fn blocks(&self, language: &str) -> Vec<&str> {
        let blocks = self.0.split("```").skip(1).step_by(2);
        blocks.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
    }

    /// The arguments of each command.
    fn commands(&self) -> Vec<Vec<String>> {
        let lines = self.blocks("sh").into_iter().flat_map(str::lines);
        lines.map(|line| shlex::split(line.strip_prefix("oddsmith ").unwrap()).unwrap()).collect()
    }

    fn figures(&self) -> Vec<&str> {
        let prose = self.0.split("```").step_by(2);
        prose
            .flat_map(|text| text.split(|c: char| !c.is_ascii_digit() && !".%".contains(c)))
            .map(|word| word.trim_matches('.'))
            .filter(|word| word.contains(['.', '%']) && !word.contains(".."))
            .collect()
    }

    /// What to replace, and with what, from the table of things to change.
    fn changes(&self) -> Vec<(&str, &str)> {
        let rows = self.0.lines().skip_while(|line| *line != "| To | Replace | With |").skip(2);
        rows.take_while(|row| row.starts_with('|'))
            .map(|row| row.split('`').collect::<Vec<_>>())
            .map(|parts| (parts[1], parts[3]))
            .collect()
    }

    fn links(&self) -> impl Iterator<Item = &str> {
        self.0.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap())
    }
}

fn borrowed(words: &[String]) -> Vec<&str> {
    words.iter().map(String::as_str).collect()
}

#[test]
fn every_recipe_has_an_analysis_a_page_and_a_line_in_the_index() {
    let (recipes, index) = (recipes(), Page::of("README"));
    assert_eq!(stems("cookbook", ".toml"), recipes);
    assert_eq!(stems("cookbook", ".md").len(), recipes.len() + 1);
    let listing = Sandbox::new().ok(&["rules"]);
    for name in recipes {
        assert!(index.links().any(|link| link == format!("{name}.md")), "{name}");
        assert!(listing.stdout.contains(&format!("cookbook/{name} ")), "{name}");
        assert!(listing.stderr.contains(&format!("cookbook/{name}")), "{name}");
        let test = format!("assert_figures(\"{name}\"");
        assert!(include_str!("figures.rs").contains(&test), "{name} has no test of its figures");
    }
    assert!(index.figures().is_empty());
}

#[test]
fn what_a_page_quotes_is_in_its_rule_or_sheet() {
    for name in recipes() {
        let (page, rule) = (Page::of(&name), read(&format!("rules/{name}.rule")));
        assert!(!page.blocks("rule").is_empty(), "{name}");
        for quote in page.blocks("rule") {
            assert!(rule.contains(quote), "{name}:\n{quote}");
        }
        for quote in page.blocks("csv") {
            let sheet = rule.split('"').find(|text| text.ends_with(".csv")).unwrap();
            assert!(read(&format!("rules/{sheet}")).contains(quote), "{name}:\n{quote}");
        }
    }
}

#[test]
fn every_link_leads_to_a_file() {
    for name in stems("cookbook", ".md") {
        for link in Page::of(&name).links() {
            assert!(project_path("cookbook").join(link).is_file(), "{name}: {link}");
        }
    }
}

#[test]
fn every_command_works_and_a_copy_gives_the_recipes_results() {
    for name in stems("cookbook", ".md") {
        let (sandbox, mut results) = (Sandbox::new(), Vec::new());
        for command in Page::of(&name).commands() {
            sandbox.ok(&borrowed(&command));
            if command[0] == "run" {
                let folder = command[1].trim_start_matches("cookbook/");
                assert!(sandbox.read(&format!("output/{folder}/report.html")).contains("<svg"));
                results.push(sandbox.read(&format!("output/{folder}/probabilities.csv")));
            }
        }
        assert!(results.len() == 2 && results[0] == results[1], "{name}");
    }
}

#[test]
fn every_suggested_change_runs_and_changes_the_results() {
    for name in recipes() {
        let (page, sandbox) = (Page::of(&name), Sandbox::new());
        sandbox.ok(&["new", "mine", "--from", &format!("cookbook/{name}")]);
        let rule = sandbox.read("analyses/mine.rule");
        let results = |rule: &str| {
            let sweep = ["sweep", "analyses/mine.rule", "--trials", "2000", "--format", "csv"];
            sandbox.write("analyses/mine.rule", rule).ok(&sweep).stdout
        };
        let before = results(&rule);
        assert!(!page.changes().is_empty(), "{name}");
        for (old, new) in page.changes() {
            assert_eq!(rule.matches(old).count(), 1, "{name}: {old}");
            assert!(results(&rule.replace(old, new)) != before, "{name}: {new}");
        }
    }
}

#[test]
fn every_rule_runs_at_the_corners_of_its_parameters_ranges() {
    for name in recipes() {
        let rule = read(&format!("rules/{name}.rule"));
        let ends = rule.lines().filter_map(|line| {
            let (param, declaration) = line.strip_prefix("param ")?.split_once(" = ")?;
            let (low, high) = declaration.split_once(" in ")?.1.split_once("..")?;
            Some(format!("{param}={low},{high}"))
        });
        let sweep: Vec<String> =
            ["sweep".into(), format!("cookbook/{name}")].into_iter().chain(ends).collect();
        Sandbox::new().ok(&[&borrowed(&sweep), &FEW_TRIALS[..]].concat());
    }
}

#[test]
fn a_copy_reads_its_own_sheet() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["new", "mine", "--from", "cookbook/skirmish"]);
    let sheet = "analyses/mine-example_units.csv";
    sandbox.write(sheet, sandbox.read(sheet) + "Troll,30,2,4,5,6\n");
    sandbox.ok(&[&["run", "mine"], &FEW_TRIALS[..]].concat());
    assert!(sandbox.read("output/mine/measures.csv").contains("Troll"));
}

#[test]
fn recipes_run_only_when_they_are_asked_for() {
    let (sandbox, recipes) = (Sandbox::new(), recipes());
    let written = |name: &String| sandbox.path(&format!("output/{name}")).exists();
    sandbox.ok(&["run", "--method", "simulate", "--trials", "20"]);
    assert!(written(&"morale".into()) && !recipes.iter().any(written));
    assert!(sandbox.refused(&["run", "deck"]).contains("did you mean `cookbook/deck`?"));
    sandbox.ok(&[&["run", "cookbook"], &FEW_TRIALS[..]].concat());
    assert!(recipes.iter().all(written));
}

#[test]
fn the_armys_page_shows_what_is_printed_and_uses_the_fair_costs() {
    let (page, sandbox) = (Page::of("army"), Sandbox::new());
    let commands = page.commands().into_iter().filter(|command| command[0] != "run");
    let printed: String = commands.map(|command| sandbox.ok(&borrowed(&command)).stdout).collect();
    let mut lines = printed.lines().map(str::trim_end);
    for shown in page.blocks("text").into_iter().flat_map(str::lines).filter(|line| *line != "…")
    {
        assert!(lines.any(|line| line == shown), "`{shown}` is not in:\n{printed}");
    }
    let balance = page.commands().into_iter().rfind(|command| command[0] == "balance").unwrap();
    sandbox.ok(&[borrowed(&balance), vec!["--out", "fair"]].concat());
    assert_eq!(
        sandbox.read("fair/balance-units.csv"),
        read("rules/fair_units.csv").replace('\r', "")
    );
}
