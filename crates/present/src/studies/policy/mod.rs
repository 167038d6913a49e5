//! A policy: what best play is worth, and each choice in words, as a map and as a table.

mod map;
mod shape;
mod words;

use oddsmith_model::studies::{CellPolicy, ChoicePolicy, PolicyAnswer, StudyResults};
use oddsmith_model::words::{counted, thousands};
use oddsmith_model::{Chooser, Estimate, Unit, Value};

use super::context::Context;
use super::wording;
use crate::document::{Block, Document, Listing};
use crate::numbers::NumberStyle;
use crate::voice::{AT_DEFAULTS, Voice};
use crate::{captions, method};
use shape::Shape;

/// Of more situations, only those that are visited most are shown.
const MOST_ROWS: usize = 40;
const MOST_CHOICES: usize = 12;

pub fn arrange(found: &PolicyAnswer, study: &StudyResults, voice: Voice) -> Document<'static> {
    let context = Context::new(study, &found.design, "What is the best play?".into())
        .found_by(&found.design, &method::of_policy(study.found.settings, study.found.trials));
    let grid = &found.design.grid;
    let nearest = grid.index(&grid.default_coordinates());
    let shown = found.cells.iter().find(|it| it.cell == nearest).unwrap_or(&found.cells[0]);
    let place = if found.cells.len() > 1 {
        voice.cell(grid, shown.cell)
    } else {
        voice.baseline(grid, shown.cell)
    };
    let place = if place == AT_DEFAULTS { String::new() } else { format!(", {place}") };
    let mut findings = vec![worth(found, shown, &place, voice)];
    findings.extend(check(found, &shown.followed));
    let mut blocks = Vec::new();
    if found.cells.len() > 1 {
        blocks.extend([Block::Table(all_cells(found, voice)), Block::Gap]);
    }
    let choices = &shown.policy.choices;
    for (index, choice) in choices.iter().take(MOST_CHOICES).enumerate() {
        let shape = Shape::of(choice);
        let summary = words::summary(choice, shape.as_ref(), voice);
        findings.extend(summary.map(|summary| format!("{}: {summary}.", subject(choice))));
        let cell = wording::with_held(&wording::cell_label(grid, shown.cell), grid);
        let mut own = context.clone();
        if index > 0 {
            own.name = format!("{}-choice-{}", own.name, index + 1);
        }
        let map = map::chart(choice, shape.as_ref(), (&own, cell), found.design.measures[0].unit);
        if map.is_none() && voice == Voice::Spoken && choice.best.values.len() > 1 {
            findings.push(format!("{} has too many sides to it for a map.", subject(choice)));
        }
        blocks.extend(map);
        let rows = most_visited(choice);
        let which = match rows.len() < choice.situations() {
            true => format!(
                "the {} that are visited most{}, of {}",
                rows.len(),
                if choice.margins.contains(&None) && choice.margins[rows[0]].is_some() {
                    " and leave a choice"
                } else {
                    ""
                },
                thousands(choice.situations())
            ),
            false => counted(rows.len(), "situation"),
        };
        blocks.push(Block::Prose(format!("{}{place}: {which}", subject(choice))));
        blocks.extend([Block::Table(situations(found, choice, &rows, voice)), Block::Gap]);
    }
    let is_whole = found.cells.len() == 1
        && choices.len() <= MOST_CHOICES
        && choices.iter().all(|choice| choice.situations() <= MOST_ROWS);
    let key = "`margin` is what the best option gains over the next best, and `visits` how often a trial gets there.";
    let rest = match (is_whole, voice) {
        (true, _) => "",
        (false, Voice::Typed) => " `--format csv` gives every situation.",
        (false, Voice::Spoken) => " The CSV file has every situation.",
    };
    blocks.push(Block::Prose(format!("{key}{rest}")));
    context.document(study, findings, blocks)
}

fn subject(choice: &ChoicePolicy) -> String {
    let whose = if choice.by == Chooser::Opponent { "The opponent's" } else { "The" };
    match choice.name.starts_with("line ") {
        true => format!("{whose} choice on {}", choice.name),
        false => format!("{whose} choice `{}`", choice.name),
    }
}

fn option(value: &Value, voice: Voice) -> String {
    if voice == Voice::Spoken { captions::spoken(value) } else { value.to_string() }
}

/// To seven digits, or as many as its error leaves.
fn solved_value(found: &PolicyAnswer, cell: &CellPolicy) -> String {
    let unit = found.design.measures[0].unit;
    let (value, error) = (cell.policy.value * unit.scale(), cell.policy.error * unit.scale());
    let step = (value.abs() * 1e-7).max(error);
    if value.abs() <= error || value.abs() < 1e-4 {
        return NumberStyle::of(unit).exact(if value.abs() <= error {
            0.0
        } else {
            cell.policy.value
        });
    }
    let digits = format!("{value:.0$}", (-step.log10()).floor().max(0.0) as usize);
    let digits = if digits.contains('.') {
        digits.trim_end_matches('0').trim_end_matches('.')
    } else {
        &digits
    };
    format!("{digits}{}", unit.suffix(false))
}

fn worth(found: &PolicyAnswer, cell: &CellPolicy, place: &str, voice: Voice) -> String {
    let (aim, value) = (voice.name(&found.design.grid, &found.aim), solved_value(found, cell));
    let figure = match found.design.measures[0].unit {
        Unit::Chance => format!("the chance of {aim} is {value}"),
        Unit::Number => format!("{aim} averages {value}"),
    };
    let sides = Chooser::BOTH.map(|by| cell.policy.choices.iter().any(|choice| choice.by == by));
    let who = match sides {
        [true, true] => " on both sides",
        [false, true] => " by the opponent",
        _ => "",
    };
    let bound = match (voice, cell.policy.error) {
        (Voice::Spoken, ..1e-7) | (_, 0.0) => String::new(),
        (_, error) => format!(
            " It is solved to within {:e}.",
            10_f64.powi(error.log10().ceil() as i32) as f32
        ),
    };
    format!("With best play{who}{place}, {figure}.{bound}")
}

fn check(found: &PolicyAnswer, followed: &Estimate) -> Option<String> {
    let simulated = followed.with_exact(None);
    let figure = wording::with_margin(&found.design.measures[0], &simulated);
    followed.interval.map(|_| format!("As a check, trials that follow this policy give {figure}."))
}

fn all_cells(found: &PolicyAnswer, voice: Voice) -> Listing {
    let grid = &found.design.grid;
    let mut table = Listing::of_cells(grid).right("best play").right("check").left("policy");
    table.wraps = true;
    for cell in &found.cells {
        let said = |param: &usize| {
            voice.value(grid, &grid.rule.params[*param].name, grid.value(cell.cell, *param))
        };
        let simulated = cell.followed.with_exact(None);
        let checked = wording::with_margin(&found.design.measures[0], &simulated);
        let policy = match &cell.policy.choices[..] {
            [only] => words::brief(only, voice).unwrap_or_default(),
            _ => String::new(),
        };
        table.add(grid.named.iter().map(said).chain([solved_value(found, cell), checked, policy]));
    }
    if table.rows.iter().all(|row| row[row.len() - 1].is_empty()) {
        table.columns.pop();
        table.rows.iter_mut().for_each(|row| _ = row.pop());
    }
    table
}

/// In the order of the variables.
fn most_visited(choice: &ChoicePolicy) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..choice.situations()).collect();
    let visits = |row: &usize| choice.visits[*row].unwrap_or(0.0);
    if rows.len() > MOST_ROWS && choice.margins.iter().any(Option::is_some) {
        rows.retain(|row| choice.margins[*row].is_some());
    }
    if rows.len() > MOST_ROWS {
        rows.select_nth_unstable_by(MOST_ROWS, |a, b| {
            visits(b).total_cmp(&visits(a)).then(a.cmp(b))
        });
        rows.truncate(MOST_ROWS);
        rows.sort_unstable();
    }
    rows
}

fn margin(choice: &ChoicePolicy, row: usize, unit: Unit) -> String {
    match choice.margins[row] {
        None => "no other".into(),
        Some(0.0) => "tie".into(),
        Some(margin) => NumberStyle::of_difference(unit).exact(margin),
    }
}

fn visits(choice: &ChoicePolicy, row: usize) -> String {
    choice.visits[row].map_or("-".into(), |visits| NumberStyle::of(Unit::Number).exact(visits))
}

fn situations(
    found: &PolicyAnswer,
    choice: &ChoicePolicy,
    rows: &[usize],
    voice: Voice,
) -> Listing {
    let columns = || choice.variables.iter().chain([&choice.best]);
    let mut table = Listing::default();
    table.columns.extend(columns().map(|column| (column.name.clone(), column.is_numeric())));
    let (mut table, unit) = (table.right("margin").right("visits"), found.design.measures[0].unit);
    for &row in rows {
        let values = columns().map(|column| option(column.value(row), voice));
        table.add(values.chain([margin(choice, row, unit), visits(choice, row)]));
    }
    table
}
