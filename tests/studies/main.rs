//! The studies, and the measures and table cells that they take.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod analyses;
mod balance;
mod check;
mod compare;
mod matchups;
mod playtest;
mod policy;
mod quantiles;
mod sensitivity;
mod table_cells;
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

fn rows(sandbox: &common::Sandbox, command: &str) -> Vec<common::Row> {
    sandbox.ok(&words(&format!("{command} --format csv"))).rows()
}

fn column<'a>(rows: &'a [common::Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| &*row[name]).collect()
}

fn numbers(rows: &[common::Row], name: &str) -> Vec<f64> {
    rows.iter().map(|row| common::number(row, name)).collect()
}

#[track_caller]
fn assert_all_near(found: &[f64], expected: &[f64], within: f64) {
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= within);
    assert!(is_near && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

/// A roster in which each unit wins in proportion to its strength for each point.
const DUEL: &str = r#"
    table units from "units.csv"
    param a = "Peasant" in rows(units)
    param b = "Peasant" in rows(units)
    fn power(unit) = units[unit, "Strength"] / units[unit, "Cost"]
    output won = happens(power(a) / (power(a) + power(b)))
"#;
const UNITS: &str = "Unit,Strength,Cost,Shoe Size,Kind\nPeasant,1,10,7,foot\nGuard,2,10,8,foot\nKnight,3,10,9,horse\nGiant,6,10,30,foot\n";

/// A folder that holds `duel.rule` and `units.csv`.
fn with_duel() -> common::Sandbox {
    let sandbox = common::Sandbox::new();
    sandbox.write("duel.rule", DUEL).write("units.csv", UNITS);
    sandbox
}
