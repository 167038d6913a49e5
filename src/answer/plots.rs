//! What the studies' charts share.

use super::wording;
use crate::chart::{self, Chart, Plot};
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
    chart::Measure { name: measure.name.clone(), unit }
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
    let values = cells.iter().map(|(_, estimate)| point(estimate)).collect();
    let mut series = vec![chart::Series { name: "Measured".into(), values }];
    let bounds = match aim {
        Aim::Between(low, high) if low == high => vec![("Target", low)],
        Aim::Between(low, high) => vec![("At least", low), ("At most", high)],
        _ => Vec::new(),
    };
    for (name, bound) in bounds.into_iter().filter(|(_, bound)| bound.is_finite()) {
        let values = vec![point(&Estimate::solved(Some(bound))); cells.len()];
        series.push(chart::Series { name: name.into(), values });
    }
    let labels = cells.iter().map(|(cell, _)| wording::cell_label(grid, *cell)).collect();
    Plot::Lines(chart::Lines {
        x: chart::Axis { name: String::new(), values: chart::AxisValues::Categories(labels) },
        measure: quantity(measure),
        legend_title: String::new(),
        panels: one_panel(series),
    })
}
