//! Measures, differences and cells in words.

use oddsmith_model::studies::{Aim, Difference};
use oddsmith_model::{Estimate, Grid, MeasureInfo};

use crate::captions;
use crate::numbers::{self, NumberStyle};

/// The exact value if there is one, and else the simulated one with its margin.
pub fn value(measure: &MeasureInfo, estimate: &Estimate) -> [String; 2] {
    numbers::measure_and_margin(measure, &numbers::best(estimate))
}

pub fn with_margin(measure: &MeasureInfo, estimate: &Estimate) -> String {
    value(measure, estimate).join(" ").trim_end().to_owned()
}

/// A difference with its sign, and its margin. That of two chances is in percentage points.
pub fn change(measure: &MeasureInfo, found: &Difference) -> [String; 2] {
    let (style, difference) =
        (NumberStyle::of_difference(measure.unit), numbers::best(&found.difference));
    let sign = if difference.value.is_some_and(|value| value > 0.0) { "+" } else { "" };
    [format!("{sign}{}", style.value(&difference)), style.margin(&difference)]
}

pub fn change_phrase(measure: &MeasureInfo, found: &Difference) -> String {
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
pub fn aim(measure: &MeasureInfo, aim: Aim) -> String {
    let (scale, sign) = (measure.unit.scale(), measure.unit.suffix(false));
    aim.phrase(|bound| format!("{}{sign}", (bound * scale) as f32))
}

pub fn cell_label(grid: &Grid, cell: usize) -> String {
    captions::joined(captions::of_cell(grid, cell))
}

/// A subtitle that goes on to give what the labels of the cells leave out.
pub fn with_held(subtitle: &str, grid: &Grid) -> String {
    let fixed = (0..grid.dimensions.len()).filter(|at| grid.dimensions[*at].values.len() == 1);
    captions::joined([subtitle.to_owned(), captions::held(grid, fixed.map(|at| (at, 0)))])
}

/// A side's share of a game, and its margin. Nobody balances to more than a tenth of a per cent.
pub fn score(share: &Estimate) -> [String; 2] {
    const TENTH: f64 = 0.001;
    let Some(value) = share.value else { return ["-".into(), String::new()] };
    let margin = share.margin().unwrap_or(0.0);
    if margin == 0.0 && !(TENTH..1.0 - TENTH).contains(&value) {
        return [numbers::PER_CENT.exact(value), String::new()];
    }
    let reach = margin.max(2.0 * TENTH);
    let rounded = Estimate::simulated(Some(value), Some((value - reach, value + reach)));
    let shown = match margin {
        0.0 => String::new(),
        ..=TENTH => "±0.1%".into(),
        _ => numbers::PER_CENT.margin(share),
    };
    [numbers::PER_CENT.value(&rounded), shown]
}

pub fn score_phrase(share: &Estimate) -> String {
    score(share).join(" ").trim_end().to_owned()
}

/// To whole per cent, where only what is exactly 0 or 100% looks it.
pub fn roughly(share: f64) -> String {
    match share * 100.0 {
        0.0 => "0%".into(),
        ..0.5 => "<1%".into(),
        per_cent if per_cent >= 99.5 && share < 1.0 => ">99%".into(),
        per_cent => format!("{per_cent:.0}%"),
    }
}
