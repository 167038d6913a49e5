//! An answer for a sweep of several cells: one quantity's range, its ends, and what moves it most.

use oddsmith_model::words::counted;
use oddsmith_model::{
    ChartSpec, Estimate, Grid, Kind, Subject, SweepResults, Unit, Value, View, estimate::Z,
};

use super::{figure, of_subject};
use crate::voice::{Voice, capitalised, quoted, some_names};
use crate::{captions, numbers};

/// So many cells, and so many of an output's values, are looked at to choose one to tell of.
const SAMPLED_CELLS: usize = 500;
const SAMPLED_VALUES: usize = 40;
/// Exact figures that differ by less than this share are equal.
const ROUNDING: f64 = 1e-9;

/// A number that each cell has.
#[derive(Clone)]
enum Quantity {
    Whole(Subject),
    /// The chance of one value of the output at this position.
    Outcome(usize, Value),
}

/// A cell's value, and how far luck may have moved it when so many cells are looked at.
#[derive(Clone, Copy)]
struct Point {
    value: f64,
    doubt: f64,
}

impl Point {
    fn is_level_with(self, other: Self) -> bool {
        let rounding = ROUNDING * self.value.abs().max(other.value.abs());
        (self.value - other.value).abs() <= self.doubt + other.doubt + rounding
    }
}

pub fn sentences(results: &SweepResults, charts: &[ChartSpec]) -> String {
    let Some(quantity) = Quantity::choose(results, charts) else {
        return "No trial records anything.".into();
    };
    let (grid, name) = (&results.design.grid, quantity.name(results));
    let widening = (2.0 * (40.0 * grid.len() as f64).ln()).sqrt() / Z;
    let point = |cell: usize| {
        let estimate = numbers::best(&quantity.estimate(results, cell)?);
        Some(Point { value: estimate.value?, doubt: widening * estimate.margin().unwrap_or(0.0) })
    };
    let points: Vec<Option<Point>> = (0..grid.len()).map(point).collect();
    let valued = || points.iter().enumerate().filter_map(|(cell, point)| Some((cell, (*point)?)));
    let order = |a: &(usize, Point), b: &(usize, Point)| a.1.value.total_cmp(&b.1.value);
    let (Some(low), Some(high)) = (valued().min_by(order), valued().max_by(order)) else {
        return format!("{name} has no value with any of these settings.");
    };
    let written = |cell| quantity.figure(results, cell);
    if low.1.is_level_with(high.1) {
        return match low.1.doubt + high.1.doubt {
            0.0 => format!("{name} is {}, whatever these settings are.", written(high.0)),
            _ => format!(
                "{name} runs only from {} to {}: these trials cannot tell the settings apart.",
                written(low.0),
                written(high.0)
            ),
        };
    }
    let end = |(cell, point): (usize, Point)| {
        let level = valued().filter(|(_, other)| other.is_level_with(point));
        let (count, is_exact) =
            level.fold((0, true), |(count, all), (_, it)| (count + 1, all && it.doubt == 0.0));
        let others = counted(count - 1, "other setting");
        match (Voice::Spoken.cell(grid, cell), count, is_exact) {
            (place, 1, _) => place,
            (place, _, true) => format!("{place} (level with {others})"),
            (place, ..) => format!("{place} (too close to call against {others})"),
        }
    };
    let range = format!("{name} runs from {} to {}.", written(low.0), written(high.0));
    let ends = format!("It is highest {}, and lowest {}.", end(high), end(low));
    [range, ends].into_iter().chain(strongest(grid, &points)).collect::<Vec<_>>().join(" ")
}

/// Of several parameters, the one along which the value ranges furthest, on average.
fn strongest(grid: &Grid, points: &[Option<Point>]) -> Option<String> {
    let swing = |dimension: usize| {
        let size = |it: &oddsmith_model::Dimension| it.values.len();
        let stride: usize = grid.dimensions[dimension + 1..].iter().map(size).product();
        let length = size(&grid.dimensions[dimension]);
        let starts = (0..points.len()).filter(|cell| (cell / stride).is_multiple_of(length));
        let (mut sum, mut lines) = (Point { value: 0.0, doubt: 0.0 }, 0.0);
        for start in starts {
            let line = (0..length).filter_map(|step| points[start + step * stride]);
            let order = |a: &Point, b: &Point| a.value.total_cmp(&b.value);
            if let (Some(low), Some(high), 2) =
                (line.clone().min_by(order), line.clone().max_by(order), line.take(2).count())
            {
                (sum.value, sum.doubt) =
                    (sum.value + high.value - low.value, sum.doubt + high.doubt + low.doubt);
                lines += 1.0;
            }
        }
        (lines > 0.0)
            .then(|| (dimension, Point { value: sum.value / lines, doubt: sum.doubt / lines }))
    };
    // A parameter that `require` never lets move alone cannot be ranked.
    let swings: Vec<(usize, Point)> =
        grid.varying().into_iter().map(swing).collect::<Option<_>>()?;
    let (_, most) = swings
        .iter()
        .max_by(|a, b| a.1.value.total_cmp(&b.1.value))
        .filter(|_| swings.len() > 1)?;
    let level = swings.iter().filter(|(_, swing)| swing.is_level_with(*most));
    let names: Vec<_> =
        level.map(|(at, _)| Voice::Spoken.name(grid, &grid.dimensions[*at].name)).collect();
    Some(match &names[..] {
        [only] => format!("Over these values, {only} moves it most."),
        _ => {
            format!("Over these values, {} move it about equally.", some_names(&names, usize::MAX))
        }
    })
}

impl Quantity {
    /// What the first chart of a number shows, or the first number, or the outcome that varies most.
    fn choose(results: &SweepResults, charts: &[ChartSpec]) -> Option<Self> {
        let design = &results.design;
        let charted =
            charts.iter().find(|chart| chart.kind.shows_numbers()).map(|chart| chart.subjects[0]);
        let leads_with_label = design.measures.is_empty()
            && design.recorded().next().is_some_and(|it| matches!(it.kind, Kind::Label(_)));
        let first_number = Subject::all_of(design).first().copied().filter(|_| !leads_with_label);
        if let Some(subject) = charted.or(first_number) {
            return Some(Self::Whole(subject));
        }
        design.recorded().next()?;
        let cells = || results.cells.indices().step_by(design.grid.len() / SAMPLED_CELLS + 1);
        let first = cells()
            .filter_map(|cell| results.distribution(cell, 0))
            .find(|it| !it.outcomes.is_empty())?;
        let outcomes =
            first.outcomes.iter().take(SAMPLED_VALUES).map(|it| Self::Outcome(0, it.value.clone()));
        let range = |quantity: &Self| {
            let values = || cells().filter_map(|cell| quantity.estimate(results, cell)?.best());
            (values().fold(0.0, f64::max) - values().fold(1.0, f64::min)) as f32
        };
        outcomes.map(|it| (range(&it), it)).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, it)| it)
    }

    fn estimate(&self, results: &SweepResults, cell: usize) -> Option<Estimate> {
        match self {
            Self::Whole(subject) => Some(subject.estimate(&*results.cells.get(cell)?)),
            Self::Outcome(output, value) => {
                let all = results.distribution(cell, *output)?;
                Some(all.chance(&all.outcome(value, View::Exactly)))
            }
        }
    }

    fn figure(&self, results: &SweepResults, cell: usize) -> String {
        let estimate = self.estimate(results, cell).unwrap_or_default();
        match self {
            Self::Whole(subject) => of_subject(results, *subject, &estimate),
            Self::Outcome(..) => {
                figure(numbers::chance(&numbers::best(&estimate)), &estimate, Unit::Chance)
            }
        }
    }

    /// To start a sentence with.
    fn name(&self, results: &SweepResults) -> String {
        let design = &results.design;
        let (position, what) = match *self {
            Self::Whole(Subject::Measure(at)) => {
                return capitalised(&Voice::Spoken.measure(&design.measures[at]));
            }
            Self::Whole(subject) if subject.unit(design) == Unit::Chance => {
                (subject.position(), "The chance of a yes to".to_owned())
            }
            Self::Whole(subject) => (subject.position(), "The average of".to_owned()),
            Self::Outcome(at, ref value) => {
                (at, format!("The chance of {} in", quoted(&captions::spoken(value))))
            }
        };
        let output = design.output(position);
        let when = output.when.as_ref().map_or(String::new(), |when| format!(", when `{when}`,"));
        format!("{what} {}{when}", Voice::Spoken.name(&design.grid, &output.name))
    }
}
