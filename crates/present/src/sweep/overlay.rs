//! The distributions of a few rolls side by side: a row for each value, and a column for each roll.

use std::borrow::Cow;

use oddsmith_model::{Distribution, SweepResults};

use super::curves::without_tails;
use super::distributions::{OneOutput, bar, values_of, view_of};
use super::summaries::deviation;
use crate::document::{Block, Document, Listing};
use crate::numbers::PLAIN;

/// The bars of one row share so many characters.
const ROOM_FOR_BARS: usize = 48;
const MOST_COLUMNS: usize = 8;

/// Of the first output, unless there are too many cells.
pub fn overlay(results: &SweepResults, out_of: Option<u64>) -> Option<Document<'static>> {
    let (grid, output) = (&results.design.grid, results.design.recorded().next()?);
    let view = view_of(&output.kind, results.settings.view);
    let shown = OneOutput { results, position: 0, view, out_of };
    let cells = results.cells.indices().filter(|_| grid.len() <= MOST_COLUMNS);
    let cells: Vec<(usize, Cow<'_, Distribution>)> =
        cells.filter_map(|it| Some((it, results.distribution(it, 0)?))).collect();
    let viewed: Vec<Cow<'_, Distribution>> = cells.iter().map(|(_, it)| it.viewed(view)).collect();
    let all = || cells.iter().map(|(_, it)| Cow::Borrowed(&**it));
    let every = values_of(&output.kind, viewed.iter().map(|it| Cow::Borrowed(&**it)));
    let values = without_tails(&every, all);
    let chance =
        |it: &Distribution, value| it.chance(&it.outcome(value, view)).best().unwrap_or(0.0);
    let longest = viewed
        .iter()
        .flat_map(|it| values.iter().map(|value| chance(it, value)))
        .reduce(f64::max)?;
    let heading = |cell: usize| {
        let others = grid.settings(cell).split_once('=').map(|(_, rest)| rest.to_owned());
        others.unwrap_or_default()
    };
    let mut table = cells.iter().fold(Listing::default().right("value"), |table, (cell, _)| {
        table.right(&heading(*cell)).left("")
    });
    for value in values {
        let figures = viewed.iter().flat_map(|it| {
            let length = chance(it, value) / longest * (ROOM_FOR_BARS / cells.len()) as f64;
            [shown.chance(it, &it.outcome(value, view)), bar(length)]
        });
        table.add([shown.value_heading(value)].into_iter().chain(figures));
    }
    if let Some(summaries) =
        cells.iter().map(|(_, it)| it.summary.as_deref()).collect::<Option<Vec<_>>>()
    {
        let means = summaries.iter().flat_map(|it| [PLAIN.value(&it.mean), PLAIN.margin(&it.mean)]);
        table.add(["mean".to_owned()].into_iter().chain(means));
        let deviations = summaries.iter().flat_map(|it| [deviation(it), String::new()]);
        table.add(["deviation".to_owned()].into_iter().chain(deviations));
    }
    let tails =
        (values.len() < every.len()).then(|| Block::Prose(super::curves::on_tails("table") + "."));
    Some(Document::of([Block::Table(table)].into_iter().chain(tails).collect()))
}
