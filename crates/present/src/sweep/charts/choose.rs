//! Charts that fit a sweep's shape.

use oddsmith_model::{ChartKind, ChartSpec, Design, Kind, Subject, Value, View};

use crate::sweep::grids;

const MOST_SERIES: usize = 6;
const MOST_PANELS: usize = 12;
const MOST_BARS: usize = 40;
const MOST_BARS_ACROSS: usize = 14;
const MOST_HEATMAP_SIDE: usize = 200;
/// Panels are not added to a chart that would then show more cells than this.
const MOST_PANELLED_CELLS: usize = 3_000;

/// One or two charts for each measure, and for each output unless there are measures to go by.
pub fn choose(design: &Design, view: View) -> Vec<ChartSpec> {
    let dimensions = &design.grid.dimensions;
    let size = |dimension: usize| dimensions[dimension].values.len();
    // Numbers make the best axes, and of those the longest.
    let mut varying = design.grid.varying();
    let is_number = |dimension: usize| matches!(dimensions[dimension].values[0], Value::Number(_));
    varying.sort_by_key(|&dimension| std::cmp::Reverse((is_number(dimension), size(dimension))));
    let with_panels = |mut spec: ChartSpec| {
        let room = MOST_PANELS.min(MOST_PANELLED_CELLS / spec.shown().map(size).product::<usize>());
        let fits =
            |along: &usize| size(*along) <= room && spec.shown().all(|shown| shown != *along);
        spec.panels = Vec::from_iter(varying.iter().copied().find(fits));
        spec
    };
    let table = |kind, subject, pair| {
        let [y, x] = grids::oriented(&design.grid, pair).map(Some);
        ChartSpec { x, y, ..ChartSpec::new(kind, subject) }
    };
    let number = |subject| {
        let (x, second) = (Some(*varying.first()?), varying.get(1).copied());
        Some(with_panels(match second {
            Some(y)
                if (size(y) > MOST_SERIES || !is_number(varying[0]))
                    && size(varying[0]) <= MOST_HEATMAP_SIDE =>
            {
                table(ChartKind::Heatmap, subject, [varying[0], y])
            }
            _ => ChartSpec {
                x,
                series: second.filter(|series| size(*series) <= MOST_SERIES),
                ..ChartSpec::new(ChartKind::Lines, subject)
            },
        }))
    };
    let shares = |subject| {
        let fitting: Vec<usize> =
            varying.iter().copied().filter(|dimension| size(*dimension) <= MOST_BARS).collect();
        with_panels(match fitting[..] {
            [a, b, ..] if size(a).min(size(b)) <= MOST_BARS_ACROSS => {
                table(ChartKind::Grid, subject, [a, b])
            }
            _ => ChartSpec {
                y: fitting.first().copied(),
                ..ChartSpec::new(ChartKind::Bars, subject)
            },
        })
    };
    let distribution = |subject| {
        let series = varying.iter().copied().find(|dimension| size(*dimension) <= MOST_SERIES);
        ChartSpec { series, view, ..ChartSpec::new(ChartKind::Distribution, subject) }
    };

    let mut specs: Vec<ChartSpec> = (0..design.measures.len())
        .filter_map(|measure| number(Subject::Measure(measure)))
        .collect();
    let has_measures = !specs.is_empty();
    for position in 0..design.outputs.len() {
        let subject = Subject::Output(position);
        let as_number = number(subject).filter(|_| !has_measures);
        match design.output(position).kind {
            Kind::Number => specs.extend(as_number.into_iter().chain([distribution(subject)])),
            _ if varying.is_empty() => specs.push(distribution(subject)),
            Kind::Truth => specs.extend(as_number),
            Kind::Label(_) | Kind::List(_) => specs.push(shares(subject)),
        }
    }
    specs
}
