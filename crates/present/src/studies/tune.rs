//! The settings that a search chose.

use oddsmith_model::studies::{Aim, Reach, StudyResults, TuneAnswer};
use oddsmith_model::words::{counted, thousands};

use super::context::Context;
use super::plots::against_bounds;
use super::wording;
use crate::document::{Block, Document, Listing};
use crate::voice::Voice;

const CHARTED: usize = 10;

pub fn arrange(found: &TuneAnswer, study: &StudyResults, voice: Voice) -> Document<'static> {
    let (grid, measures) = (&found.design.grid, &found.design.measures);
    let aims = measures.iter().zip(&found.aims);
    let wishes = aims.clone().map(|(measure, aim)| {
        format!("{} {}", voice.measure(measure).replace('`', ""), wording::aim(measure, *aim))
    });
    let title = format!("Settings that make {}", wishes.collect::<Vec<_>>().join(" and "));
    let context = Context::new(study, &found.design, title);
    let mut table = measures
        .iter()
        .fold(Listing::of_cells(grid), |table, measure| table.measure(&measure.name).left(""));
    for setting in &found.best {
        let figures = measures.iter().zip(&setting.estimates);
        let figures = figures.flat_map(|(measure, estimate)| wording::value(measure, estimate));
        table.add(grid.named_values(setting.cell).chain(figures));
    }
    let charts = aims.enumerate().map(|(position, (measure, aim))| {
        let best =
            found.best.iter().take(CHARTED).map(|best| (best.cell, best.estimates[position]));
        let subtitle = wording::with_held("The best settings, from the top", grid);
        context.chart(subtitle, against_bounds(measure, *aim, grid, best), None)
    });
    let blocks = [Block::Table(table)].into_iter().chain(charts).collect();
    context.document(study, vec![verdict(found, voice), extent(found)], blocks)
}

fn verdict(found: &TuneAnswer, voice: Voice) -> String {
    let first = &found.best[0];
    let figures = found.design.measures.iter().zip(&first.estimates).map(|(measure, estimate)| {
        format!("{} is {}", voice.measure(measure), wording::with_margin(measure, estimate))
    });
    let place = match voice {
        Voice::Typed => first.settings.clone(),
        Voice::Spoken => format!("the one {}", voice.cell(&found.design.grid, first.cell)),
    };
    let best = format!("{place}, where {}", figures.collect::<Vec<_>>().join(" and "));
    let target = if found.aims.len() == 1 { "the target" } else { "the set of targets" };
    let target = found
        .within
        .iter()
        .fold(target.to_owned(), |target, near| format!("{target} (to within {near})"));
    let is_open = found.aims.iter().all(|aim| !matches!(aim, Aim::Between(..)));
    match found.reach {
        Reach::Met if is_open => format!("The best found is {best}."),
        Reach::Met => format!("The best setting meets {target}: {best}."),
        Reach::TooClose if first_is_near(found) => {
            format!("The best setting is within the noise of {target}: {best}.")
        }
        Reach::TooClose => format!(
            "Too close to call: the dice cannot tell if any setting meets {target}. The nearest is {best}."
        ),
        Reach::Straddled => format!("No setting hits {target} exactly. The nearest is {best}."),
        Reach::Unreachable => {
            format!("With these values {target} is unreachable. The nearest is {best}.")
        }
        _ => {
            format!("No setting that was tried meets {target}. The nearest is {best}.")
        }
    }
}

fn first_is_near(found: &TuneAnswer) -> bool {
    let mut estimates = found.aims.iter().zip(&found.best[0].estimates);
    estimates.all(|(aim, estimate)| {
        estimate.interval.is_some_and(|interval| aim.least_miss(interval) == 0.0)
    })
}

fn extent(found: &TuneAnswer) -> String {
    let cells = found.design.grid.len();
    let allowed = counted(found.allowed, "cell");
    if found.allowed == cells {
        return format!("The search was complete: {allowed} tried.");
    }
    if found.tried == cells {
        let cells = thousands(cells);
        return format!(
            "The search was complete: {allowed} tried, all that the rule allows of {cells}."
        );
    }
    format!(
        "The search was partial: it tried {} of {}, and a better one may be among the rest.",
        thousands(found.tried),
        counted(cells, "cell")
    )
}
