//! Reports, grids, and the loop of editing and seeing.

#[path = "../common/mod.rs"]
mod common;

mod answers;
mod authoring;
#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod chromium;
mod files;
mod grids;
#[cfg(unix)]
mod legibility;
mod watching;
mod wording;

use common::Sandbox;

/// The attacker wins 15, 21 and 26 of 36 rolls with a lead of 0, 1 and 2, and 10 when 1 behind.
const DUEL_RULE: &str = r#"
## The attacker's strength.
param attack = 0 in 0..400
## The defender's strength.
param defence = 0 in 0..400
output lead = d6 + attack - d6 - defence
output result in ["win", "tie", "loss"] = if lead > 0 then "win" else if lead == 0 then "tie" else "loss"
"#;

const DUEL_ANALYSIS: &str = r#"
title = "Who wins?"
rule = "duel.rule"
trials = 20_000
[sweep]
attack = "0..2"
defence = "0..1"
[measures]
wins = 'chance(result == "win")'
"#;

fn duel() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("duel.rule", DUEL_RULE).write("duel.toml", DUEL_ANALYSIS);
    sandbox
}
