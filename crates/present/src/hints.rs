//! What a pointer on a value is told: where it is, the value, and its interval.

use oddsmith_chart::{
    Address, Axis, AxisValues, Chart, Colouring, DifferenceBars, Gauge, Plot, Quantity, SwingEnd,
};
use oddsmith_model::{Design, Estimate, Subject, Unit, Value, View, words};

use crate::captions;
use crate::numbers::{self, NumberStyle};

/// What is to be said beside the best figure: `exact; simulated 25.1%, 95% interval 24.9% to 25.2%`.
pub fn certainty(estimate: &Estimate, unit: Unit) -> String {
    certainty_in(estimate, NumberStyle::of(unit))
}

fn certainty_in(estimate: &Estimate, style: NumberStyle) -> String {
    // Each end gets one digit more than the value, so that the two differ.
    let reach = estimate.margin().unwrap_or(0.0) / 10.0;
    let end = |end| style.value(&Estimate::simulated(Some(end), Some((end - reach, end + reach))));
    let interval =
        estimate.interval.map(|(low, high)| format!("95% interval {} to {}", end(low), end(high)));
    let interval = match estimate.is_doubtful() {
        true => interval.map(|interval| interval + ", unless rare values move it"),
        false => interval,
    };
    match (interval, estimate.exact, estimate.value) {
        (None, exact, _) if let Some((low, high)) = estimate.bounds => match exact {
            Some(exact) => {
                format!("exact to within {}", style.rounded_up((exact - low).max(high - exact)))
            }
            None => format!("only known to lie from {} to {}", end(low), end(high)),
        },
        (None, Some(exact), Some(value)) if exact == value => "exact".into(),
        (None, None, Some(_)) => "no interval can be given".into(),
        (None, None, None) => "no value".into(),
        (Some(interval), Some(_), _) => {
            format!("exact; simulated {}, {interval}", style.value(estimate))
        }
        (interval, ..) => interval.unwrap_or("exact".into()),
    }
}

fn hint(place: &[String], what: &str, value: &str, certainty: &str) -> String {
    let figure = format!("{what}: {value}");
    let lines = place.iter().map(String::as_str).chain([&*figure, certainty]);
    lines.filter(|line| !line.is_empty()).map(words::printable).collect::<Vec<_>>().join("\n")
}

/// A measure or an output as one number, in the cell with this index in the grid.
pub fn of_subject(design: &Design, cell: usize, subject: Subject, estimate: &Estimate) -> String {
    let Quantity { name, unit } = captions::quantity(design, subject);
    let value = numbers::subject(design, subject, &numbers::best(estimate)).to_string();
    hint(&captions::of_cell(&design.grid, cell), &name, &value, &certainty(estimate, unit))
}

/// The chance of one value of an output.
pub fn of_outcome(
    design: &Design,
    cell: usize,
    (view, value): (View, &Value),
    estimate: &Estimate,
) -> String {
    let what = match view {
        View::Exactly => format!("Chance of {}", captions::spoken(value)),
        _ => format!("Chance of {} {value}", captions::relation(view)),
    };
    let chance = numbers::chance(&numbers::best(estimate)).to_string();
    hint(&captions::of_cell(&design.grid, cell), &what, &chance, &certainty(estimate, Unit::Chance))
}

/// A side's share of a game.
pub fn of_share(place: &str, share: &Estimate) -> String {
    hint(
        &[place.into()],
        "Share",
        &numbers::PER_CENT.value(&numbers::best(share)),
        &certainty(share, Unit::Chance),
    )
}

/// One figure of a study's chart. One without an interval or an exact value stands alone.
fn told(
    place: &str,
    measure: &Quantity,
    estimate: &Estimate,
    style: NumberStyle,
) -> Option<String> {
    estimate.best()?;
    let is_qualified = estimate.interval.is_some() || estimate.exact.is_some();
    let certainty = if is_qualified { certainty_in(estimate, style) } else { String::new() };
    Some(hint(&[place.into()], &measure.name, &style.value(&numbers::best(estimate)), &certainty))
}

/// For a study's chart, of which nothing is known but what it draws.
pub fn of_plot(chart: &Chart, Address { panel, row, column, .. }: Address) -> Option<String> {
    let plainly = |place: &str, measure: &Quantity, estimate: &Estimate| {
        told(place, measure, estimate, NumberStyle::of(measure.unit))
    };
    let under = |label: &str, lines: Vec<String>| {
        [vec![words::printable(label)], lines].concat().join("\n")
    };
    match &chart.plot {
        Plot::Difference(DifferenceBars { measure, rows }) => {
            let (label, found) = rows.get(row)?;
            told(label, measure, found, NumberStyle::of_difference(measure.unit))
        }
        // Its figure brings hints of its own.
        Plot::ChoiceMap(_) => None,
        Plot::Gauge(Gauge { measure, rows, .. }) => {
            rows.get(row).and_then(|(label, found)| plainly(label, measure, found))
        }
        Plot::Pairs(plot) => {
            let (label, pair) = plot.rows.get(row)?;
            let side = |(name, found): (&String, &Estimate)| {
                plainly("", &Quantity { name: name.clone(), ..plot.measure }, found)
            };
            Some(under(label, plot.names.iter().zip(pair).filter_map(side).collect()))
        }
        Plot::Tornado(plot) => {
            let swing = plot.rows.get(row)?;
            let end = |end: &SwingEnd| {
                let name = if end.caption.is_empty() {
                    plot.measure.name.clone()
                } else {
                    format!("At {}", end.caption)
                };
                plainly("", &Quantity { name, ..plot.measure }, &end.value)
            };
            Some(under(&swing.label, swing.low.iter().chain(&swing.high).filter_map(end).collect()))
        }
        Plot::Lines(plot) => {
            let series = plot.panels.get(panel)?.data.get(row)?;
            let place = captions::joined([series.name.clone(), along(&plot.x, column)?]);
            plainly(&place, &plot.measure, series.values.get(column)?.as_ref()?)
        }
        // These hold no intervals, so their figures are given roughly.
        Plot::Heatmap(plot) => {
            let value = (*plot.panels.get(panel)?.data.get(row)?.get(column)?)?;
            let place =
                [plot.panels[panel].title.clone(), along(&plot.y, row)?, along(&plot.x, column)?];
            Some(hint(
                &place,
                &plot.measure.name,
                &roughly(value, plot.measure.unit, plot.colouring == Colouring::Signed),
                "",
            ))
        }
        Plot::Distribution(plot) => {
            let series = plot.panels.get(panel)?.data.get(row)?;
            let chance = roughly((*series.values.get(column)?)?.value?, Unit::Chance, false);
            Some(hint(&[along(&plot.x, column)?], &series.name, &chance, ""))
        }
        Plot::StackedBars(_) => None,
    }
}

fn roughly(value: f64, unit: Unit, is_difference: bool) -> String {
    let style =
        if is_difference { NumberStyle::of_difference(unit) } else { NumberStyle::of(unit) };
    let reach = value.abs() / 100.0;
    format!(
        "about {}",
        style.value(&Estimate::simulated(Some(value), Some((value - reach, value + reach))))
    )
}

/// One place on an axis.
fn along(axis: &Axis, position: usize) -> Option<String> {
    let value = match &axis.values {
        AxisValues::Numbers(numbers, unit) => {
            format!("{}{}", (numbers.get(position)? * unit.scale()) as f32, unit.suffix(false))
        }
        AxisValues::Categories(labels) => labels.get(position)?.clone(),
    };
    Some(if axis.name.is_empty() { value } else { format!("{}: {value}", axis.name) })
}
