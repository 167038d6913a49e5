//! How much a chart can show before it is unreadable or slow, and the error for more.

use std::collections::HashSet;
use std::fmt;

use super::model::{Axis, AxisValues, Panel, Plot, Series};

pub const MAX_PANELS: usize = 48;
/// Series or outcomes, each of which needs a colour.
pub const MAX_COLOURS: usize = 40;
/// Rows or columns that each need a label.
pub const MAX_LABELS: usize = 200;
/// Numbers along one side of a heatmap, where only some are labelled.
pub const MAX_HEATMAP_SIDE: usize = 1_000;
/// Heatmap cells, bar segments or dots over all panels: each is an element of the SVG.
pub const MAX_SHAPES: usize = 50_000;
/// Points on numeric axes over all series and panels. They are thinned to what pixels can show.
pub const MAX_POINTS: usize = 1_000_000;
/// The SVG's area in pixels. Each takes 16 bytes in the PNG's bitmap, so that is at most 192 MB.
/// resvg also holds every shape and the outline of every letter, which can add 100 MB or more.
pub const MAX_AREA: f64 = 12e6;

/// Why a chart could not be drawn.
#[derive(Debug)]
pub struct ChartError(String);

impl ChartError {
    /// The drawing or encoding library failed.
    pub(crate) fn of_output(cause: impl fmt::Display) -> Self {
        Self(format!("the chart could not be drawn: {cause}"))
    }
}

impl fmt::Display for ChartError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

const FEWER_OF_EITHER: &str = "show fewer values or fewer panels";

type Checked = Result<(), ChartError>;

pub fn check_data(plot: &Plot) -> Checked {
    let rows = |count| at_most(MAX_LABELS, count, "rows", "show fewer rows");
    match plot {
        Plot::Heatmap(plot) => {
            let cells = side(&plot.x, MAX_HEATMAP_SIDE)? * side(&plot.y, MAX_HEATMAP_SIDE)?;
            shapes(cells * panels(&plot.panels)?, "cells")
        }
        Plot::Lines(plot) => series(&plot.x, &plot.panels),
        Plot::Distribution(plot) => series(&plot.x, &plot.panels),
        Plot::StackedBars(plot) => {
            let columns = plot.x.as_ref().map_or(Ok(1), |x| side(x, MAX_LABELS))?;
            let bars = columns * side(&plot.y, MAX_LABELS)? * panels(&plot.panels)?;
            let outcomes = plot.outcomes.labels.len();
            at_most(MAX_COLOURS, outcomes, "outcomes", "merge some, or draw a distribution")?;
            shapes(bars * outcomes.max(1), "bar segments")
        }
        Plot::ChoiceMap(plot) => {
            let cells = side(&plot.x, MAX_HEATMAP_SIDE)? * side(&plot.y, MAX_HEATMAP_SIDE)?;
            at_most(MAX_COLOURS, plot.options.labels.len(), "options", "offer fewer")?;
            shapes(cells * panels(&plot.panels)?, "cells")
        }
        Plot::Tornado(plot) => rows(plot.rows.len()),
        Plot::Difference(plot) => rows(plot.rows.len()),
        Plot::Pairs(plot) => rows(plot.rows.len()),
        Plot::Gauge(plot) => rows(plot.rows.len()),
    }
}

pub fn check_area(width: f64, height: f64) -> Checked {
    if width * height > MAX_AREA {
        return Err(ChartError(format!(
            "the chart would be {width} by {height} pixels, too large to draw; {FEWER_OF_EITHER}"
        )));
    }
    Ok(())
}

fn at_most(limit: usize, count: usize, things: &str, advice: &str) -> Checked {
    if count > limit {
        return Err(ChartError(format!(
            "the chart would have {count} {things}, and at most {limit} can be drawn; {advice}"
        )));
    }
    Ok(())
}

fn panels<T>(panels: &[Panel<T>]) -> Result<usize, ChartError> {
    let advice = "split it by fewer values, or hold a parameter fixed";
    at_most(MAX_PANELS, panels.len(), "panels", advice)?;
    Ok(panels.len())
}

/// The length of an axis that may have up to `most_numbers` values if they are numbers.
fn side(axis: &Axis, most_numbers: usize) -> Result<usize, ChartError> {
    let (count, limit) = match &axis.values {
        AxisValues::Numbers(numbers, _) => (numbers.len(), most_numbers),
        AxisValues::Categories(labels) => (labels.len(), MAX_LABELS),
    };
    at_most(limit, count, "values on one axis", "show fewer values")?;
    Ok(count)
}

fn shapes(count: usize, things: &str) -> Checked {
    at_most(MAX_SHAPES, count, things, FEWER_OF_EITHER)
}

fn series(x: &Axis, all: &[Panel<Vec<Series>>]) -> Checked {
    panels(all)?;
    let each = || all.iter().flat_map(|panel| &panel.data);
    let names: HashSet<_> = each().map(|series| &series.name).collect();
    let advice = "overlay fewer, or draw a heatmap";
    at_most(MAX_COLOURS, names.len(), "series", advice)?;
    let points = side(x, MAX_POINTS)?.saturating_mul(each().count());
    match x.values {
        AxisValues::Numbers(..) => at_most(MAX_POINTS, points, "points", FEWER_OF_EITHER),
        AxisValues::Categories(_) => shapes(points, "points"),
    }
}
