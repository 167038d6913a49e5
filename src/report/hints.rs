//! What a pointer on a value is told: where it is, the value, and its interval.

use crate::base::words;
use crate::chart::{self, Address, Interval, Plot};
use crate::figure::{Fact, Subject, captions};
use crate::stats::{Estimate, View};
use crate::sweep::Sweep;
use crate::terminal::numbers::{self, Unit};
use crate::terminal::subject_value;

/// `95% interval 24.9% to 25.1%; exact 25%`.
pub fn certainty(estimate: &Estimate, unit: Unit) -> String {
    // Each end gets one digit more than the value, so that the two differ.
    let reach = estimate.margin().unwrap_or(0.0) / 10.0;
    let end = |end| {
        unit.value(&Estimate {
            value: Some(end),
            interval: Some((end - reach, end + reach)),
            exact: None,
        })
    };
    let interval =
        estimate.interval.map(|(low, high)| format!("95% interval {} to {}", end(low), end(high)));
    match (interval, estimate.exact, estimate.value) {
        (None, Some(exact), Some(value)) if exact == value => "exact".into(),
        (None, None, Some(_)) => "no interval can be given".into(),
        (None, None, None) => "no value".into(),
        (interval, exact, _) => {
            let exact = exact.map(|exact| format!("exact {}", unit.exact(exact)));
            interval.into_iter().chain(exact).collect::<Vec<_>>().join("; ")
        }
    }
}

pub fn unit_of(sweep: &Sweep, subject: Subject) -> Unit {
    if subject.is_chance(sweep) { Unit::PerCent } else { Unit::Plain }
}

fn hint(place: &str, what: &str, value: &str, certainty: &str) -> String {
    let lines = [place, &format!("{what}: {value}"), certainty];
    lines
        .into_iter()
        .filter(|line| !line.is_empty())
        .map(words::printable)
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn of_fact(sweep: &Sweep, Fact { cell, subject, outcome, estimate }: &Fact) -> String {
    let (what, value, unit) = match outcome {
        None => (
            captions::quantity(sweep, *subject).name,
            subject_value(sweep, *subject, estimate),
            unit_of(sweep, *subject),
        ),
        Some((view, value)) => {
            let relation = match view {
                View::Exactly => '=',
                View::AtLeast => '≥',
                View::AtMost => '≤',
            };
            (
                format!("{} {relation} {value}", subject.name(sweep)),
                numbers::chance(estimate),
                Unit::PerCent,
            )
        }
    };
    hint(&sweep.grid.settings(*cell), &what, &value, &certainty(estimate, unit))
}

/// For a study's chart, of which nothing is known but what it draws.
pub fn of_plot(plot: &Plot, Address { panel, row, column, .. }: Address) -> Option<String> {
    let unit = |measure: &chart::Measure| {
        if measure.unit == chart::Unit::Chance { Unit::PerCent } else { Unit::Plain }
    };
    let told = |place: &str, measure: &chart::Measure, value, interval: Option<Interval>| {
        let estimate = Estimate {
            value: Some(value),
            interval: interval.map(|ends| (ends.low, ends.high)),
            exact: None,
        };
        let certainty = interval.map(|_| certainty(&estimate, unit(measure))).unwrap_or_default();
        hint(place, &measure.name, &unit(measure).value(&estimate), &certainty)
    };
    match plot {
        Plot::Difference(plot) => {
            let change = plot.panels.get(panel)?.data.get(row)?;
            Some(told(&change.label, &plot.measure, change.difference?, change.interval))
        }
        Plot::Lines(plot) => {
            let series = plot.panels.get(panel)?.data.get(row)?;
            let point = (*series.values.get(column)?)?;
            Some(told(&series.name, &plot.measure, point.estimate, point.interval))
        }
        Plot::Gauge(plot) => {
            let (label, point) = plot.rows.get(row)?;
            point.map(|point| told(label, &plot.measure, point.estimate, point.interval))
        }
        // The others print their values, and hold no intervals.
        _ => None,
    }
}
