//! A comparison.

use oddsmith_chart::{Colouring, Heatmap, Plot, Quantity};
use oddsmith_model::studies::{CompareAnswer, ComparisonRow, StudyResults};
use oddsmith_model::words::{counted, thousands};
use oddsmith_model::{ChartKind, Grid, MeasureInfo, Unit};

use super::compared_sides::{self, MOST_BARS};
use super::context::Context;
use super::plots::{change_in, differences};
use super::wording;
use crate::captions;
use crate::document::{Block, Document, Listing};
use crate::numbers::PLAIN;
use crate::sweep::curves::on_tails;
use crate::voice::{AT_DEFAULTS, Voice, capitalised};

pub fn arrange(found: &CompareAnswer, study: &StudyResults, voice: Voice) -> Document<'static> {
    let grid = &found.design.grid;
    let change =
        found.changes.iter().map(|it| change(grid, it, voice)).collect::<Vec<_>>().join(", ");
    let [before, after] = compared_sides::names(found, ["before", "after"]);
    let title = match found.names {
        [Some(_), Some(_)] => format!("{before} against {after}"),
        _ => format!("What changes with {change}"),
    };
    let context = Context::new(study, &found.design, title);
    let table = Listing::of_cells(grid).of_names("measure").right(&before).right(&after);
    let mut table = table.right("difference").left("").left("");
    for (ComparisonRow { cell, found, .. }, measure) in measured_rows(found) {
        let ([before, _], [after, _]) =
            (wording::value(measure, &found.before), wording::value(measure, &found.after));
        let [change, margin] = wording::change(measure, found);
        let figures = [measure.name.clone(), before, after, change, margin, wording::remark(found)];
        table.add(grid.named_values(*cell).chain(figures));
    }
    let mut of_sides = context.clone();
    of_sides.name += "-sides";
    let subtitle = wording::with_held(
        &captions::without_backticks(&format!("{} and {after}: {change}", capitalised(&before))),
        grid,
    );
    let sides = compared_sides::plots(found).into_iter().map(|plot| {
        let remark = matches!(plot, Plot::Distribution(_)).then(|| on_tails("axis"));
        of_sides.chart(subtitle.clone(), plot, remark)
    });
    let [_, after] = compared_sides::names(found, ["", "After"]);
    let subtitle = wording::with_held(
        &captions::without_backticks(&format!("{after} minus {before}: {change}")),
        grid,
    );
    let charts = plots(found).into_iter().map(|plot| context.chart(subtitle.clone(), plot, None));
    let blocks = [Block::Table(table)].into_iter().chain(sides).chain(charts).collect();
    context.document(study, findings(found, voice), blocks)
}

/// `a=1`, `a+=1` or another rule's name.
fn change(grid: &Grid, typed: &str, voice: Voice) -> String {
    let shifted = |(sign, way): (&str, &str)| {
        let (name, amount) = typed.split_once(sign).filter(|_| voice == Voice::Spoken)?;
        Some(format!("{} {way} by {}", voice.name(grid, name.trim()), amount.trim()))
    };
    let shift = [("+=", "raised"), ("-=", "lowered")].into_iter().find_map(shifted);
    shift.unwrap_or_else(|| voice.settings(grid, typed))
}

fn measured_rows(
    found: &CompareAnswer,
) -> impl Iterator<Item = (&ComparisonRow, &MeasureInfo)> + Clone {
    found.rows.iter().zip(found.design.measures.iter().cycle())
}

fn findings(found: &CompareAnswer, voice: Voice) -> Vec<String> {
    let rows = &found.rows;
    if rows.iter().all(|row| wording::is_nothing(&row.found)) {
        let doubts = rows.iter().filter_map(|row| row.found.difference.bounds);
        return vec![match doubts.map(|(low, high)| high.max(-low)).reduce(f64::max) {
            Some(most) => {
                format!("The change makes no difference, to within {}.", PLAIN.rounded_up(most))
            }
            None => "The change makes no difference at all.".into(),
        }];
    }

    let mut findings = Vec::new();
    // Chances and means cannot be ranked against each other.
    for (unit, kind) in [(Unit::Chance, "chance"), (Unit::Number, "number")] {
        let clear = measured_rows(found)
            .filter(|(row, measure)| measure.unit == unit && wording::is_clear(&row.found));
        let Some((row, measure)) =
            clear.min_by(|a, b| b.0.found.size().total_cmp(&a.0.found.size()))
        else {
            continue;
        };
        let place =
            Some(voice.cell(&found.design.grid, row.cell)).filter(|place| place != AT_DEFAULTS);
        let place = place.map_or(String::new(), |place| format!(" {place}"));
        let (name, change) =
            (voice.measure(measure), voice.amount(wording::change_phrase(measure, &row.found)));
        findings.push(match rows.len() {
            1 if let [Some(before), Some(after)] = &found.names => {
                let [old, new] = [&row.found.before, &row.found.after].map(|it| wording::with_margin(measure, it));
                format!("{name} goes from {old} ({before}) to {new} ({after}){place}, a change of {change}.")
            }
            1 => format!("{name} changes by {change}{place}."),
            _ => {
                format!("The largest change in a {kind} is {change}, in {name}{place}.")
            }
        });
    }
    let noisy = rows.iter().filter(|row| row.found.is_within_noise()).count();
    let share = match (noisy, rows.len()) {
        (0, _) => return findings,
        (_, 1) => "The difference is".into(),
        (1, all) => format!("1 of {} is", counted(all, "difference")),
        (noisy, all) => format!("{} of {} are", thousands(noisy), counted(all, "difference")),
    };
    findings.push(format!(
        "{share} within the noise: these trials cannot tell before from after there."
    ));
    findings
}

fn plots(found: &CompareAnswer) -> Vec<Plot> {
    let (grid, measures) = (&found.design.grid, &found.design.measures);
    if grid.len() == 1 {
        let of_unit = |(unit, name): (Unit, &str)| {
            let rows = measured_rows(found).filter(|(_, measure)| measure.unit == unit);
            let bars = rows.map(|(row, measure)| (captions::measure_title(measure), &row.found));
            bars.clone().next().map(|_| differences(Quantity { name: name.into(), unit }, bars))
        };
        let units = [(Unit::Chance, "Change in chance"), (Unit::Number, "Change")];
        return units.into_iter().filter_map(of_unit).collect();
    }
    let plot = |(position, measure): (usize, &MeasureInfo)| {
        let (rows, measure) =
            (found.rows.iter().skip(position).step_by(measures.len()), change_in(measure));
        if grid.len() <= MOST_BARS {
            let bars = rows.map(|row| (wording::cell_label(grid, row.cell), &row.found));
            return differences(measure, bars);
        }
        let mut changes = vec![None; grid.len()];
        rows.for_each(|row| changes[row.cell] = Some(row.found.difference));
        let slice = compared_sides::slice(found, position);
        if slice.spec.kind == ChartKind::Lines {
            let series = |panel| slice.series(slice.cells(panel, |cell| changes[cell]));
            return Plot::Lines(slice.lines(measure, series));
        }
        Plot::Heatmap(Heatmap {
            colouring: Colouring::Signed,
            ..slice.heatmap(measure, |cell| changes[cell]?.value)
        })
    };
    measures.iter().enumerate().map(plot).collect()
}
