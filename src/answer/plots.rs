//! What the studies' charts share.

use super::wording;
use crate::chart::{self, Chart, Plot};
use crate::figure::captions;
use crate::rule::Measure;
use crate::stats::Estimate;
use crate::study::{Aim, Difference};
use crate::sweep::Grid;

pub fn chart_of(title: &str, subtitle: String, basis: &[String], plot: Plot) -> Chart {
    let footer = basis.iter().map(|line| format!("{}.", line.replace('`', ""))).collect();
    Chart { title: title.replace('`', ""), subtitle, footer, plot }
}

pub fn quantity(measure: &Measure) -> chart::Measure {
    let unit = if measure.is_chance() { chart::Unit::Chance } else { chart::Unit::Number };
    chart::Measure { name: captions::measure_title(measure), unit }
}

pub fn one_panel<T>(data: T) -> Vec<chart::Panel<T>> {
    vec![chart::Panel { title: String::new(), data }]
}

fn whiskers(estimate: &Estimate) -> Option<chart::Interval> {
    estimate.interval.map(|(low, high)| chart::Interval { low, high })
}

pub fn bar(label: String, found: &Difference) -> chart::Change {
    chart::Change {
        label,
        difference: found.difference.value,
        interval: whiskers(&found.difference),
    }
}

pub fn point(estimate: &Estimate) -> Option<chart::Point> {
    let exact = estimate.exact.filter(|_| estimate.interval.is_some());
    Some(chart::Point { estimate: estimate.value?, interval: whiskers(estimate), exact })
}

/// A measure in a few named cells, beside the bounds that it should keep.
pub fn against_bounds(
    measure: &Measure,
    aim: Aim,
    grid: &Grid,
    cells: &[(usize, Estimate)],
) -> Plot {
    let aim =
        if let Aim::Between(low, high) = aim { Some(chart::Interval { low, high }) } else { None };
    let rows =
        cells.iter().map(|(cell, estimate)| (wording::cell_label(grid, *cell), point(estimate)));
    Plot::Gauge(chart::Gauge { measure: quantity(measure), aim, rows: rows.collect() })
}
