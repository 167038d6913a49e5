use crate::common::Sandbox;
use crate::*;

/// Writes the page's files and runs its commands. Each line of quoted output must have been printed.
#[test]
fn the_tutorial_runs_and_prints_what_it_shows() {
    let (sandbox, mut printed) = (Sandbox::new(), String::new());
    for block in include_str!("../../docs/tutorial.md").split("```").skip(1).step_by(2) {
        let (kind, text) = block.split_once('\n').unwrap();
        match kind {
            "sh" => {
                let run = |command| sandbox.ok(&words(command)[1..]).stdout;
                printed = text.lines().map(run).collect();
            }
            "text" => text.lines().for_each(|line| assert_says(&printed, line)),
            _ => _ = sandbox.write(text.lines().next().unwrap().trim_start_matches("# "), text),
        }
    }
    sandbox.write("ford.rule", sandbox.read("ford.rule").replace("cover = 1", "cover = 2"));
    assert_eq!(sandbox.run(&["check", "ford.toml"]).status, 1);
}
