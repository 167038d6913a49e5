//! `new` and `completions`.

use crate::common::{Sandbox, csv_rows, number, project_path};

#[test]
fn a_new_analysis_runs_and_meets_its_target_as_it_is() {
    let sandbox = Sandbox::new();
    for command in [&["new", "skirmish"][..], &["run", "--trials", "1000"], &["check"]] {
        sandbox.ok(command);
    }
    // At 0 against 1, ten of the 36 rolls win.
    let first = &csv_rows(&sandbox.read("output/skirmish/measures.csv"))[0];
    assert!((number(first, "exact") - 10.0 / 36.0).abs() < 1e-12);
}

#[test]
fn new_writes_nothing_if_either_file_exists() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .write("analyses/duel.toml", "mine")
            .refused(&["new", "duel"])
            .contains("exists already")
    );
    assert_eq!(sandbox.read("analyses/duel.toml"), "mine");
    assert!(!sandbox.path("analyses/duel.rule").exists());
}

#[test]
fn a_copy_gives_the_built_in_results_and_runs_its_own_rule() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["new", "mine", "--from", "dba/delay"]);
    sandbox.ok(&["run", "mine", "dba/delay", "--trials", "500", "--method", "simulate"]);
    assert_eq!(
        sandbox.read("output/mine/probabilities.csv"),
        sandbox.read("output/delay/probabilities.csv")
    );
    assert!(
        sandbox
            .write("analyses/mine.rule", "output = ")
            .refused(&["run", "mine"])
            .contains("mine.rule")
    );
}

#[test]
fn every_built_in_rule_without_an_analysis_is_copied_with_one_that_runs() {
    let sandbox = Sandbox::new();
    for game in ["dba", "eia"] {
        for rule in project_path(&format!("analyses/{game}/rules"))
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            let name = rule.file_stem().unwrap().to_str().unwrap();
            if rule.extension().unwrap() == "rule"
                && !project_path(&format!("analyses/{game}/{name}.toml")).exists()
            {
                sandbox.ok(&["new", name, "--from", &format!("{game}/{name}")]);
            }
        }
    }
    sandbox.ok(&["run", "--trials", "20"]);
    assert!(sandbox.read("output/index.html").contains("report.html"));
}

#[test]
fn a_wrong_name_or_original_is_refused_with_advice() {
    let sandbox = Sandbox::new();
    assert!(sandbox.refused(&["new", "mine", "--from", "dba/dealy"]).contains("`dba/delay`"));
    assert!(sandbox.refused(&["new", ".."]).contains("letters"));
    assert!(!sandbox.path("analyses").exists());
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Sandbox::new().ok(&["completions", shell]).stdout;
        assert!(script.contains("sensitivity") && script.contains("watch"), "{shell}");
    }
}

#[test]
fn every_commands_help_has_an_example() {
    let sandbox = Sandbox::new();
    let help = sandbox.ok(&["--help"]).stdout;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<&str> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.contains(&"new"));
    for command in commands {
        assert!(
            sandbox.ok(&[command, "--help"]).stdout.contains(&format!("\n  oddsmith {command}")),
            "{command}"
        );
    }
}
