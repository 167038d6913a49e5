//! The settings that a search chose.

use super::columns::{estimate_columns, texts};
use super::plots::{against_bounds, chart_of};
use super::{Answer, Heading, basis, wording};
use crate::base::words::{counted, thousands};
use crate::figure::Section;
use crate::rule::Measure;
use crate::study::{Aim, Reach, Tune, Tuning};
use crate::sweep::Options;
use crate::table::Table;
use crate::terminal::TextTable;

const CHARTED: usize = 10;

pub fn tune(study: &Tune, found: &Tuning, options: &Options, heading: &Heading) -> Answer {
    let (grid, measures) = (&study.sweep.grid, &study.sweep.measures);
    let aims = measures.iter().zip(&study.aims);
    let wishes = aims
        .clone()
        .map(|(measure, aim)| format!("{} {}", measure.name, wording::aim(measure, *aim)));
    let wishes = wishes.collect::<Vec<_>>().join(" and ");
    let title = heading.title.clone().unwrap_or_else(|| format!("Settings that make {wishes}"));
    let mut notes = basis(&study.sweep, options, found.trials);

    let mut text = measures
        .iter()
        .fold(TextTable::of_cells(grid), |text, measure| text.right(&measure.name).left(""));
    for setting in &found.best {
        let figures = measures.iter().zip(&setting.estimates).flat_map(|(measure, estimate)| {
            [wording::value(measure, estimate), wording::margin(measure, estimate)]
        });
        text.add(wording::cell_values(grid, setting.cell).chain(figures));
    }
    let cells: Vec<usize> =
        found.best.iter().flat_map(|setting| vec![setting.cell; measures.len()]).collect();
    let mut columns = vec![(
        "measure",
        texts(measures.iter().cycle().take(cells.len()).map(|measure| &measure.name)),
    )];
    columns.extend(estimate_columns(
        found.best.iter().flat_map(|setting| setting.estimates.iter().copied()),
    ));
    let charts = aims.enumerate().map(|(position, (measure, aim))| {
        let best = found
            .best
            .iter()
            .take(CHARTED)
            .map(|setting| (setting.cell, setting.estimates[position]));
        let plot = against_bounds(measure, *aim, grid, &best.collect::<Vec<_>>());
        chart_of(&title, wording::with_held("The best settings, from the top", grid), &notes, plot)
    });
    let section = Section {
        name: heading.name.clone(),
        findings: vec![verdict(study, found), extent(found)],
        table: Table::of_cells(grid, &cells, columns),
        charts: charts.collect(),
        title,
    };
    if found
        .best
        .iter()
        .flat_map(|setting| &setting.estimates)
        .any(|estimate| estimate.exact.is_none())
    {
        notes.push("The order is the search's; the figures are from fresh dice, so close ones may look out of order".into());
    }
    let is_misread =
        |(measure, aim): (&Measure, &Aim)| measure.is_chance() && aim.least_miss((-1.0, 1.0)) > 0.0;
    if measures.iter().zip(&study.aims).any(is_misread) {
        notes.push("A chance runs from 0 to 1: for per cent, write the target as in `50%`".into());
    }
    if found.skipped > 0 {
        let cells = counted(found.skipped, "cell");
        notes.push(format!(
            "Skipped {cells} that the rule does not allow, or where a measure has no value"
        ));
    }
    Answer { sections: vec![section], text: text.to_string(), notes }
}

fn verdict(study: &Tune, found: &Tuning) -> String {
    let first = &found.best[0];
    let figures = study.sweep.measures.iter().zip(&first.estimates).map(|(measure, estimate)| {
        format!("`{}` is {}", measure.name, wording::with_margin(measure, estimate))
    });
    let best = format!("{}, where {}", first.settings, figures.collect::<Vec<_>>().join(" and "));
    let target = if study.aims.len() == 1 { "the target" } else { "the set of targets" };
    let target = study
        .within
        .iter()
        .fold(target.to_owned(), |target, (near, _)| format!("{target} (to within {near})"));
    let is_open = study.aims.iter().all(|aim| !matches!(aim, Aim::Between(..)));
    match found.reach {
        Reach::Met if is_open => format!("The best found is {best}."),
        Reach::Met => format!("The best setting meets {target}: {best}."),
        Reach::TooClose if first_is_near(study, found) => {
            format!("The best setting is within the noise of {target}: {best}.")
        }
        Reach::TooClose => format!(
            "Too close to call: the dice cannot tell if any setting meets {target}. The nearest is {best}."
        ),
        Reach::Straddled => format!("No setting hits {target} exactly. The nearest is {best}."),
        Reach::Unreachable => {
            format!("With these values {target} is unreachable. The nearest is {best}.")
        }
        Reach::NotFound => {
            format!("No setting that was tried meets {target}. The nearest is {best}.")
        }
    }
}

fn first_is_near(study: &Tune, found: &Tuning) -> bool {
    let mut estimates = study.aims.iter().zip(&found.best[0].estimates);
    estimates.all(|(aim, estimate)| {
        estimate.interval.is_some_and(|interval| aim.least_miss(interval) == 0.0)
    })
}

fn extent(found: &Tuning) -> String {
    if found.tried == found.cells {
        return format!("The search was complete: {} tried.", counted(found.cells, "cell"));
    }
    format!(
        "The search was partial: it tried {} of {}, and a better one may be among the rest.",
        thousands(found.tried),
        counted(found.cells, "cell")
    )
}
