//! `compare`, `sensitivity`, `tune` and `check`.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod analyses;
mod check;
mod compare;
mod sensitivity;
mod tune;
mod tutorial;

use oddsmith::{Effort, Method, Options, Rule, Sweep};

const INITIATIVE: &str = r#"chance(result == "rome_initiative")"#;
/// Hits with a chance of (2 + bonus) / 6.
const ATTACK: &str = "param bonus = 0 in -2..4  param idle = 0  output hit = d6 + bonus >= 5";

fn sweep(rule: &str, settings: &[&str]) -> Sweep {
    let sweep = Sweep::new(Rule::parse("test", rule).unwrap());
    settings.iter().try_fold(sweep, |sweep, setting| sweep.vary(setting)).unwrap()
}

fn exactly() -> Options {
    let mut options = Options::default();
    options.method = Method::Exact;
    options
}

fn rolling(trials: u64, seed: u64) -> Options {
    let mut options = Options::default();
    (options.effort, options.seed, options.threads) = (Effort::Trials(trials), seed, Some(1));
    options
}

/// The words of a command, split at the spaces outside single quotes.
fn words(command: &str) -> Vec<&str> {
    let parts = command.split('\'').enumerate();
    parts
        .flat_map(
            |(index, part)| {
                if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
            },
        )
        .collect()
}

/// A folder that holds `attack.rule`.
fn with_attack() -> common::Sandbox {
    let sandbox = common::Sandbox::new();
    sandbox.write("attack.rule", ATTACK);
    sandbox
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-12, "{found} is not {expected}");
}

#[track_caller]
fn assert_says(text: &str, phrase: &str) {
    assert!(text.contains(phrase), "no `{phrase}` in:\n{text}");
}
