//! A ranking of a roster, and its matrix.

use oddsmith_chart::{Address, Axis, AxisValues, Chart, Colouring, Heatmap, Panel, Plot, Quantity};
use oddsmith_model::studies::{MatchupsAnswer, Standing, StudyResults, matrix_name};
use oddsmith_model::{Estimate, Unit};

use super::context::Context;
use super::matchups_findings::{findings, is_unsettled};
use super::wording::{self, roughly, score};
use crate::document::{Block, Document, Listing, Section};
use crate::voice::{Voice, some_names};
use crate::{captions, hints};

const SCORE: &str = "Score";

pub fn arrange(found: &MatchupsAnswer, study: &StudyResults, voice: Voice) -> Document<'static> {
    let context = Context::new(
        study,
        &found.design,
        "Which choices are too strong, and which too weak?".into(),
    );
    let sides = 0..if found.is_symmetric { 1 } else { 2 };
    let tables = sides.flat_map(|side| [Block::Gap, Block::Table(ranking(found, side))]).skip(1);
    let blocks = tables.chain([heatmap(found, &context)]).collect();
    let mut document = context.document(study, findings(found, voice), blocks);
    let (name, title) = (matrix_name(&study.name), "Every pairing".into());
    document.sections.push(Section { name, title, blocks: matrix(found), ..Section::default() });
    document
}

fn ranking(found: &MatchupsAnswer, side: usize) -> Listing {
    let table =
        Listing::default().left(if found.is_symmetric { "choice" } else { found.side_name(side) });
    let table = table.right("score").left("").right("beats").right("too close").right("fielded");
    let mut table = table.left("").left("dominated by");
    for standing in found.of_side(side) {
        let [value, margin] = score(&standing.score);
        let range = standing.fielded.filter(is_unsettled).map(|it| it.range);
        table.add([
            standing.name.clone(),
            value,
            margin,
            standing.beats.to_string(),
            Some(standing.too_close)
                .filter(|it| *it > 0)
                .map_or(String::new(), |it| it.to_string()),
            standing.fielded.map_or(String::new(), |it| roughly(it.share)),
            range.map_or(String::new(), |(low, high)| {
                format!("({} to {})", roughly(low), roughly(high))
            }),
            some_names(&standing.dominated_by, 3),
        ]);
    }
    table
}

fn subtitle(found: &MatchupsAnswer) -> String {
    let seatings = if found.is_symmetric { ", over both seatings" } else { "" };
    let subtitle = format!("The share of the choice on the left{seatings}");
    wording::with_held(&subtitle, &found.design.grid)
}

fn pairing(found: &MatchupsAnswer, own: &Standing, other: &Standing) -> Option<Estimate> {
    let is_mirror = found.is_symmetric && own.position == other.position;
    found.pairings[own.position][other.position].filter(|_| !is_mirror)
}

fn matrix(found: &MatchupsAnswer) -> Vec<Block<'static>> {
    let mut table = Listing::default().left("").all_right(found.of_side(1).map(|it| &it.name));
    for own in found.of_side(0) {
        let figure =
            |other| pairing(found, own, other).map_or("-".into(), |it| score(&it)[0].clone());
        table.add([own.name.clone()].into_iter().chain(found.of_side(1).map(figure)));
    }
    vec![Block::Prose(subtitle(found)), Block::Table(table)]
}

/// The first side's scores stand in a last column, and what the second's leave in a last row.
fn heatmap(found: &MatchupsAnswer, context: &Context) -> Block<'static> {
    let cell = |own: &Standing, other: &Standing| {
        Some((format!("{} against {}", own.name, other.name), pairing(found, own, other)?))
    };
    let row = |own: &Standing| {
        let score = Some((format!("{} against all", own.name), own.score));
        found.of_side(1).map(|other| cell(own, other)).chain([score]).collect()
    };
    let mut cells: Vec<Vec<Option<(String, Estimate)>>> = found.of_side(0).map(row).collect();
    if !found.is_symmetric {
        let conceded = |other: &Standing| {
            let Estimate { value, interval, .. } = other.score;
            let rest = Estimate::simulated(
                value.map(|it| 1.0 - it),
                interval.map(|(a, b)| (1.0 - b, 1.0 - a)),
            );
            Some((
                format!("All against {}", other.name),
                rest.with_exact(other.score.exact.map(|it| 1.0 - it)),
            ))
        };
        cells.push(
            found
                .of_side(1)
                .map(conceded)
                .chain([Some(("All against all".into(), found.first_side))])
                .collect(),
        );
    }
    let axis = |side: usize, margin: Option<&str>| {
        let (grid, names) = (&found.design.grid, found.of_side(side).map(|it| it.name.clone()));
        let name = match (found.is_symmetric, side) {
            (true, 0) => String::new(),
            (true, _) => "Opponent".into(),
            _ => captions::dimension_title(grid, &grid.dimensions[found.sides[side]]),
        };
        Axis {
            name,
            values: AxisValues::Categories(names.chain(margin.map(str::to_owned)).collect()),
        }
    };
    let values = cells.iter().map(|row| row.iter().map(|cell| cell.as_ref()?.1.value).collect());
    let plot = Plot::Heatmap(Heatmap {
        x: axis(1, Some(SCORE)),
        y: axis(0, (!found.is_symmetric).then_some("Mean")),
        measure: Quantity { name: "Share of the game".into(), unit: Unit::Chance },
        colouring: Colouring::Around(0.5),
        margins: [true, !found.is_symmetric],
        panels: Panel::lone(values.collect()),
    });
    let mut block = context.chart(subtitle(found), plot, None);
    if let Block::Chart(figure) = &mut block {
        figure.chart.basis.insert(0, format!("The share is {}.", found.design.measures[0].formula));
        figure.hint = Box::new(move |_: &Chart, Address { row, column, .. }| {
            let (place, estimate) = cells.get(row)?.get(column)?.as_ref()?;
            Some(hints::of_share(place, estimate))
        });
    }
    block
}
