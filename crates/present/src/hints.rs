//! What a pointer on a value is told: where it is, the value, and its interval.

use oddsmith_chart::{Address, Chart, DifferenceBars, Gauge, Plot, Quantity};
use oddsmith_model::{Design, Estimate, Subject, Unit, Value, View, words};

use crate::captions;
use crate::numbers::{self, NumberStyle};

/// `95% interval 24.9% to 25.1%; exact 25%`.
pub fn certainty(estimate: &Estimate, unit: Unit) -> String {
    // Each end gets one digit more than the value, so that the two differ.
    let reach = estimate.margin().unwrap_or(0.0) / 10.0;
    let style = NumberStyle::of(unit);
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
        (interval, exact, _) => {
            let exact = exact.map(|exact| format!("exact {}", style.exact(exact)));
            interval.into_iter().chain(exact).collect::<Vec<_>>().join("; ")
        }
    }
}

fn hint(place: &str, what: &str, value: &str, certainty: &str) -> String {
    let lines = [place, &format!("{what}: {value}"), certainty];
    let lines = lines.into_iter().filter(|line| !line.is_empty());
    lines.map(words::printable).collect::<Vec<_>>().join("\n")
}

/// A measure or an output as one number, in the cell with this index in the grid.
pub fn of_subject(design: &Design, cell: usize, subject: Subject, estimate: &Estimate) -> String {
    let Quantity { name, unit } = captions::quantity(design, subject);
    let value = numbers::subject(design, subject, estimate).to_string();
    hint(&design.grid.settings(cell), &name, &value, &certainty(estimate, unit))
}

/// The chance of one value of an output.
pub fn of_outcome(
    design: &Design,
    cell: usize,
    output: Subject,
    (view, value): (View, &Value),
    estimate: &Estimate,
) -> String {
    let what = format!("{} {} {value}", output.name(design), captions::relation(view));
    let chance = numbers::chance(estimate).to_string();
    hint(&design.grid.settings(cell), &what, &chance, &certainty(estimate, Unit::Chance))
}

/// A side's share of a game.
pub fn of_share(place: &str, share: &Estimate) -> String {
    hint(place, "Share", &numbers::PER_CENT.value(share), &certainty(share, Unit::Chance))
}

/// For a study's chart, of which nothing is known but what it draws.
pub fn of_plot(chart: &Chart, Address { panel, row, column, .. }: Address) -> Option<String> {
    let told = |place: &str, measure: &Quantity, estimate: &Estimate| {
        let estimate = estimate.value.map(|_| estimate.with_exact(None))?;
        let certainty = estimate.interval.map(|_| certainty(&estimate, measure.unit));
        let value = NumberStyle::of(measure.unit).value(&estimate);
        Some(hint(place, &measure.name, &value, &certainty.unwrap_or_default()))
    };
    match &chart.plot {
        Plot::Difference(DifferenceBars { measure, rows })
        | Plot::Gauge(Gauge { measure, rows, .. }) => {
            rows.get(row).and_then(|(label, found)| told(label, measure, found))
        }
        Plot::Pairs(plot) => {
            let (label, pair) = plot.rows.get(row)?;
            let side = |(name, found): (&String, &Estimate)| {
                told("", &Quantity { name: name.clone(), ..plot.measure }, found)
            };
            let sides = plot.names.iter().zip(pair).filter_map(side);
            Some([words::printable(label)].into_iter().chain(sides).collect::<Vec<_>>().join("\n"))
        }
        Plot::Lines(plot) => {
            let series = plot.panels.get(panel)?.data.get(row)?;
            told(&series.name, &plot.measure, series.values.get(column)?.as_ref()?)
        }
        // The others print their values, and hold no intervals.
        _ => None,
    }
}
