//! An answer for a sweep of several cells: one quantity's range, its ends, and what moves it most.

use oddsmith_model::estimate::Z;
use oddsmith_model::words::counted;
use oddsmith_model::{ChartSpec, Dimension, Grid, SweepResults};

use super::quantity::Quantity;
use crate::numbers;
use crate::voice::{Voice, capitalised, some_names};

/// Exact figures that differ by less than this share are equal.
const ROUNDING: f64 = 1e-9;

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

/// How far the value ranges along one parameter, on average.
struct Swing {
    dimension: usize,
    /// `None` if no two cells with a value differ in it alone.
    size: Option<Point>,
    is_idle: bool,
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
    let gaps = results.cells.indices().count() - valued().count();
    let (least, most) = (quantity.figure(results, low.0), quantity.figure(results, high.0));
    let said = match (
        low.1.is_level_with(high.1),
        low.1.value == high.1.value || low.1.doubt + high.1.doubt == 0.0,
    ) {
        _ if valued().count() == 1 => {
            vec![format!("{name} is {most} {}.", Voice::Spoken.cell(grid, high.0))]
        }
        (true, true) if gaps > 0 => vec![format!("{name} is {most} wherever it has a value.")],
        (true, true) => vec![format!("{name} is {most}, whatever these settings are.")],
        (true, false) => vec![format!(
            "{name} runs only from {least} to {most}: these trials cannot tell the settings apart."
        )],
        (false, _) => {
            let swings: Vec<Swing> =
                grid.varying().into_iter().map(|it| swing(grid, &points, it)).collect();
            let [top, bottom] = [high, low].map(|it| end(grid, &points, &swings, it));
            let range = format!(
                "{name} runs from {least} to {most}. It is highest {top}, and lowest {bottom}."
            );
            [range].into_iter().chain(influences(grid, &swings)).collect()
        }
    };
    let gaps =
        (gaps > 0).then(|| format!("It has no value with {}.", counted(gaps, "other setting")));
    said.into_iter().chain(gaps).collect::<Vec<_>>().join(" ")
}

/// Where one end of the range lies. Parameters that make no difference go unsaid.
fn end(
    grid: &Grid,
    points: &[Option<Point>],
    swings: &[Swing],
    (cell, point): (usize, Point),
) -> String {
    let idle = || swings.iter().filter(|swing| swing.is_idle).map(|swing| swing.dimension);
    let own = grid.coordinates(cell);
    let is_other =
        |other: usize| other != cell && idle().all(|at| grid.coordinates(other)[at] == own[at]);
    let level = (0..points.len())
        .filter_map(|other| points[other].filter(|it| it.is_level_with(point) && is_other(other)));
    let (count, is_exact) =
        level.fold((0, point.doubt == 0.0), |(count, all), it| (count + 1, all && it.doubt == 0.0));
    let unsaid: Vec<usize> = idle().map(|at| grid.dimensions[at].param).collect();
    match (Voice::cell_without(grid, cell, &unsaid), counted(count, "other setting")) {
        (place, _) if count == 0 => place,
        (place, others) if is_exact => format!("{place} (level with {others})"),
        (place, others) => format!("{place} (too close to call against {others})"),
    }
}

fn swing(grid: &Grid, points: &[Option<Point>], dimension: usize) -> Swing {
    let size = |it: &Dimension| it.values.len();
    let stride: usize = grid.dimensions[dimension + 1..].iter().map(size).product();
    let length = size(&grid.dimensions[dimension]);
    let (mut sum, mut lines, mut is_idle) = (Point { value: 0.0, doubt: 0.0 }, 0.0, true);
    for start in (0..points.len()).filter(|cell| (cell / stride).is_multiple_of(length)) {
        let line = (0..length).filter_map(|step| points[start + step * stride]);
        let order = |a: &Point, b: &Point| a.value.total_cmp(&b.value);
        let count = line.clone().count();
        is_idle &= count == 0 || count == length;
        if let (Some(low), Some(high), 2..) =
            (line.clone().min_by(order), line.max_by(order), count)
        {
            (sum.value, sum.doubt) =
                (sum.value + high.value - low.value, sum.doubt + high.doubt + low.doubt);
            is_idle &= high.value - low.value <= ROUNDING * high.value.abs();
            lines += 1.0;
        }
    }
    let size = (lines > 0.0).then(|| Point { value: sum.value / lines, doubt: sum.doubt / lines });
    Swing { dimension, size, is_idle: is_idle && lines > 0.0 }
}

/// Which of several parameters moves it most, and which do not move it at all.
fn influences(grid: &Grid, swings: &[Swing]) -> Vec<String> {
    let names = |some: &[&Swing]| {
        let name =
            |swing: &&Swing| Voice::Spoken.name(grid, &grid.dimensions[swing.dimension].name);
        some_names(&some.iter().map(name).collect::<Vec<_>>(), usize::MAX)
    };
    let (idle, moving): (Vec<&Swing>, Vec<&Swing>) = swings.iter().partition(|swing| swing.is_idle);
    let sizes: Option<Vec<Point>> = moving.iter().map(|swing| swing.size).collect();
    let most = sizes
        .filter(|all| all.len() > 1)
        .and_then(|all| all.into_iter().max_by(|a, b| a.value.total_cmp(&b.value)));
    let strongest = most.map(|most| {
        let level: Vec<&Swing> = moving
            .iter()
            .copied()
            .filter(|it| it.size.is_some_and(|it| it.is_level_with(most)))
            .collect();
        match level.len() {
            1 => format!("Over these values, {} moves it most.", names(&level)),
            _ if most.doubt == 0.0 => {
                format!("Over these values, {} move it equally.", names(&level))
            }
            _ => "These trials cannot tell which parameter moves it most.".into(),
        }
    });
    let makes = if idle.len() == 1 { "makes" } else { "make" };
    let idle = (!idle.is_empty())
        .then(|| capitalised(&format!("{} {makes} no difference to it here.", names(&idle))));
    strongest.into_iter().chain(idle).collect()
}
