//! Charts that fit a sweep's shape.

use super::{ChartKind, Figure, Subject};
use crate::base::Value;
use crate::rule::Kind;
use crate::stats::View;
use crate::sweep::Sweep;

const MOST_SERIES: usize = 6;
const MOST_PANELS: usize = 12;
const MOST_BARS: usize = 40;
const MOST_BARS_ACROSS: usize = 14;
const MOST_HEATMAP_SIDE: usize = 200;
/// Panels are not added to a chart that would then show more cells than this.
const MOST_PANELLED_CELLS: usize = 3_000;

/// One or two charts for each measure, and for each output unless there are measures to go by.
pub fn choose(sweep: &Sweep, view: View) -> Vec<Figure> {
    let dimensions = &sweep.grid.dimensions;
    let size = |dimension: usize| dimensions[dimension].values.len();
    // Numbers make the best axes, and of those the longest.
    let mut varying: Vec<usize> =
        (0..dimensions.len()).filter(|dimension| size(*dimension) > 1).collect();
    varying.sort_by_key(|&dimension| {
        (
            !matches!(dimensions[dimension].values[0], Value::Number(_)),
            std::cmp::Reverse(size(dimension)),
        )
    });
    let with_panels = |mut figure: Figure| {
        let unused = varying
            .iter()
            .copied()
            .filter(|dimension| figure.shown().all(|shown| shown != *dimension));
        let room =
            MOST_PANELS.min(MOST_PANELLED_CELLS / figure.shown().map(size).product::<usize>());
        figure.panels = unused.filter(|dimension| size(*dimension) <= room).take(1).collect();
        figure
    };
    let number = |subject| {
        let (x, second) = (Some(*varying.first()?), varying.get(1).copied());
        Some(with_panels(match second {
            Some(y) if size(y) > MOST_SERIES && size(varying[0]) <= MOST_HEATMAP_SIDE => {
                Figure { x, y: second, ..Figure::new(ChartKind::Heatmap, subject) }
            }
            _ => Figure {
                x,
                series: second.filter(|series| size(*series) <= MOST_SERIES),
                ..Figure::new(ChartKind::Lines, subject)
            },
        }))
    };
    let shares = |subject| {
        let fitting: Vec<usize> =
            varying.iter().copied().filter(|dimension| size(*dimension) <= MOST_BARS).collect();
        with_panels(match fitting[..] {
            [y, x, ..] if size(x) <= MOST_BARS_ACROSS => {
                Figure { x: Some(x), y: Some(y), ..Figure::new(ChartKind::Grid, subject) }
            }
            _ => Figure { y: fitting.first().copied(), ..Figure::new(ChartKind::Bars, subject) },
        })
    };
    let distribution = |subject| {
        let series = varying.iter().copied().find(|dimension| size(*dimension) <= MOST_SERIES);
        Figure { series, view, ..Figure::new(ChartKind::Distribution, subject) }
    };

    let mut figures: Vec<Figure> =
        (0..sweep.measures.len()).filter_map(|measure| number(Subject::Measure(measure))).collect();
    let has_measures = !figures.is_empty();
    for position in 0..sweep.outputs().len() {
        let subject = Subject::Output(position);
        match sweep.recorded(position).kind {
            Kind::Number => figures.extend(
                number(subject)
                    .filter(|_| !has_measures)
                    .into_iter()
                    .chain([distribution(subject)]),
            ),
            _ if varying.is_empty() => figures.push(distribution(subject)),
            Kind::Truth => figures.extend(number(subject).filter(|_| !has_measures)),
            Kind::Label(_) => figures.push(shares(subject)),
        }
    }
    figures
}
