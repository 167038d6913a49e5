//! Measures, differences and cells in words.

use crate::rule::Measure;
use crate::stats::Estimate;
use crate::study::{Aim, Difference};
use crate::sweep::Grid;
use crate::terminal::numbers::{self, Unit};

fn unit(measure: &Measure) -> Unit {
    if measure.is_chance() { Unit::PerCent } else { Unit::Plain }
}

/// The exact value if there is one, and else the simulated one.
pub fn value(measure: &Measure, estimate: &Estimate) -> String {
    match estimate.exact {
        Some(exact) => unit(measure).exact(exact),
        None if measure.is_chance() && measure.terms.len() == 1 => numbers::chance(estimate),
        None => unit(measure).value(estimate),
    }
}

/// `±0.09%`, unless the value is exact or is itself a bound.
pub fn margin(measure: &Measure, estimate: &Estimate) -> String {
    let is_bound = value(measure, estimate).starts_with(char::is_alphabetic);
    if estimate.exact.is_some() || is_bound {
        String::new()
    } else {
        unit(measure).margin(estimate)
    }
}

pub fn with_margin(measure: &Measure, estimate: &Estimate) -> String {
    format!("{} {}", value(measure, estimate), margin(measure, estimate)).trim_end().to_owned()
}

/// A difference with its sign, and its margin. That of two chances is in percentage points.
pub fn change(measure: &Measure, found: &Difference) -> [String; 2] {
    let (unit, difference) = (unit(measure), &found.difference);
    let size = difference.exact.map_or_else(|| unit.value(difference), |exact| unit.exact(exact));
    let sign = if difference.best().is_some_and(|best| best > 0.0) { "+" } else { "" };
    let margin = if difference.exact.is_some() { String::new() } else { unit.margin(difference) };
    [format!("{sign}{size}"), margin].map(|text| text.replace('%', " pp"))
}

pub fn change_phrase(measure: &Measure, found: &Difference) -> String {
    change(measure, found).join(" ").trim_end().to_owned()
}

pub fn is_nothing(found: &Difference) -> bool {
    found.difference.best() == Some(0.0) && !found.is_within_noise()
}

pub fn is_clear(found: &Difference) -> bool {
    found.difference.best().is_some_and(|change| change != 0.0) && !found.is_within_noise()
}

pub fn remark(found: &Difference) -> String {
    match found {
        _ if found.is_within_noise() => "within the noise".into(),
        _ if is_nothing(found) => "no change".into(),
        _ => String::new(),
    }
}

/// The bounds are given in full, as a rounded one would make a verdict look wrong.
pub fn aim(measure: &Measure, aim: Aim) -> String {
    let (scale, sign) = if measure.is_chance() { (100.0, "%") } else { (1.0, "") };
    aim.phrase(|bound| format!("{}{sign}", (bound * scale) as f32))
}

pub fn cell_name(settings: &str) -> &str {
    if settings.is_empty() { "the defaults" } else { settings }
}

/// The start of a cell's row in a table of cells.
pub fn cell_values(grid: &Grid, cell: usize) -> impl Iterator<Item = String> {
    grid.named.iter().map(move |param| grid.value(cell, *param).to_string())
}

/// The values that tell a cell from the grid's others, or else those that all its cells share.
fn settings(grid: &Grid, cell: usize, varied: bool) -> String {
    let places = grid.dimensions.iter().zip(grid.coordinates(cell));
    let own = places.filter(|(dimension, _)| (dimension.values.len() > 1) == varied);
    let own =
        own.map(|(dimension, place)| format!("{}={}", dimension.name, dimension.values[place]));
    own.collect::<Vec<_>>().join(" ")
}

pub fn cell_label(grid: &Grid, cell: usize) -> String {
    settings(grid, cell, true)
}

/// A subtitle that goes on to give what the labels of the cells leave out.
pub fn with_held(subtitle: &str, grid: &Grid) -> String {
    match settings(grid, 0, false) {
        held if held.is_empty() => subtitle.to_owned(),
        held => format!("{subtitle}, at {held}"),
    }
}
